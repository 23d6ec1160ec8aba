"""A damaged file gives documents or an InputError. MORPHNER_FUZZ sets the files per format."""

import os
import random
import zlib

import pytest

from spacy_morphner.corpus import ReadOptions, make_example, read_corpus, write_corpus
from spacy_morphner.errors import InputError
from spacy_morphner.scoring.scorers import score_conll, score_word

ROUNDS = int(os.environ.get("MORPHNER_FUZZ", "60"))
SEEDS = {
    "a.conll": "Word\tTag\n-DOCSTART-\tO\n\nEce\tB-PER\nTan\tI-PER\n#\tO\n\nVan'a\tU-LOC\nve\t-\n",
    "a.conllup": "# global.columns = ID FORM NER\n# text = Van.\n1\tVan\tB-LOC\n2\t.\tO\n",
    "a.txt": "[PER Ece Tan ] [ 1 ] [ORG [LOC Van ] Spor ] 'a\nO da [LOC Muş]'ta, evet.\n",
    "a.muc": '<DOC>\n<p><ENAMEX TYPE="PER">Ece &amp;\nTan</ENAMEX>\'ı &#35; gördü.</p></DOC>\n',
    "b.txt": "<if Sklárna <gu Teplice>> a <P<pf Eva> <ps Malá>> .\n",
    "a.jsonl": '{"text": "Ece  Van\'a", "spans": [{"start": 0, "end": 3, "label": "P"}], '
    '"tokens": [[0, 3], [5, 10]], "sents": [[0, 3], [5, 10]], "unannotated": [[4, 6]]}\n'
    '{"text": "Ece Tan Muş\'ta", "label": [[0, 7, "P"], [4, 11, "L"]]}\n',
    "c.ann": "T1\tPER 0 3;4 7\tEce Tan\nT2\tLOC 8 11\tVan\nR1\tIn Arg1:T1 Arg2:T2\n",
    "a.spacy": "",
}
PIECES = [
    *(bytes([byte]) for byte in b"\t\n\r \0\xff\"'#[]<>{}-_=,;019O"),
    *(text.encode() for text in ("\u00a0", "\u2028", "\ufeff", "null", "1e9", "&#0;", "I-", "²")),
]


def mutate(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), data[other : other + 20]])
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 1, 4, 30]) :]
    return data


@pytest.mark.parametrize("name", SEEDS)
def test_a_mutated_file_gives_a_result_or_an_input_error(tmp_path, turkish, read, name):
    rng, path, seed = random.Random(name), tmp_path / name, SEEDS[name].encode()
    (tmp_path / "c.txt").write_text("Ece\nTan Van'a gitti")
    if name == "a.spacy":
        write_corpus(read(SEEDS["b.txt"]), path)
        # Damage under the compression, whose checksum would catch nearly all of it.
        seed = zlib.decompress(path.read_bytes())
    outcomes = set()
    for _ in range(ROUNDS):
        data = mutate(seed, rng)
        path.write_bytes(zlib.compress(data) if name == "a.spacy" else data)
        options = ReadOptions(skip_bad=rng.random() < 0.3, cut_tokens=rng.random() < 0.3)
        try:
            docs = read_corpus(path, turkish, options)
        except InputError as error:
            assert name in str(error)
            outcomes.add("refused")
            continue
        outcomes.add("read")
        examples = [make_example(turkish, doc) for doc in docs]
        assert score_conll(examples)["ents_r"] in (0, None)
        assert score_word(examples)["word_r"] in (0, None)
        write_corpus(docs, tmp_path / f"out.{rng.choice(['muc', 'jsonl', 'spacy'])}")
    assert outcomes == {"read", "refused"}
