"""The published corpora and raw text that benchmarks run on, and what is cached from them.

Every benchmark takes DATA, laid out as in docs/accuracy.md, and WORK, a folder for what it makes.
"""

import tarfile
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from spacy_morphner.corpus import ReadOptions, make_example, read_corpus
from spacy_morphner.training import read_splits, train_pipeline
from spacy_morphner.vectors.learn import learn_vectors

ENCODER = "FacebookAI/xlm-roberta-base"
# One sentence of nerkor has an invalid tag.
OPTIONS = ReadOptions(skip_bad=True)


@dataclass(frozen=True)
class Corpus:
    lang: str
    train: str
    dev: str | None
    test: str


CORPORA = {
    "milliyet": Corpus("tr", "tr/milliyet/reyyan.train.txt", None, "tr/milliyet/reyyan.test.txt"),
    "cnec": Corpus("cs", *(f"cs/cnec-1.1/{split}.conll" for split in ("train", "dtest", "etest"))),
    "wiki": Corpus("tr", *(f"tr/wiki-ner/{split}.conll" for split in ("train", "dev", "test"))),
    "nerkor": Corpus("hu", *(f"nerkor/{split}" for split in ("train", "devel", "test"))),
    "turku": Corpus("fi", *(f"fi/turku/{split}.tsv" for split in ("train", "dev", "test"))),
    "snk": Corpus("sk", *(f"sk/uner/sk_snk-ud-{split}.iob2" for split in ("train", "dev", "test"))),
}


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path

    def path(self, name: str) -> Path:
        if not name.startswith("nerkor"):
            return self.data / name
        if not (self.work / "nerkor").exists():
            with tarfile.open(self.data / "hu/nerkor.tar.xz") as archive:
                archive.extractall(self.work, filter="data")
        return self.work / name

    def paths(self, name: str) -> tuple[Path, Path | None]:
        corpus = CORPORA[name]
        return self.path(corpus.train), self.path(corpus.dev) if corpus.dev else None

    def splits(self, name: str, nlp: Language) -> tuple[list[Doc], list[Doc]]:
        return read_splits(nlp, *self.paths(name), OPTIONS)

    def test(self, name: str, nlp: Language) -> list[Doc]:
        return read_corpus(self.path(CORPORA[name].test), nlp, OPTIONS)

    def vectors(self, lang: str, subwords: bool = True) -> str:
        """Skip-gram on the language's raw text, if there is any, joined with XLM-R's subwords."""
        if lang == "fi":
            return "fi_core_news_lg"
        folder = self.work / "vectors" / (f"{lang}-subwords" if subwords else lang)
        if not folder.exists():
            raw = sorted((self.data / lang).glob("raw/*"))
            learn_vectors(raw, lang, folder, encoder=ENCODER if subwords else None)
        return str(folder)

    def model(self, name: str, seed: int = 0, subwords: bool = True) -> Path:
        folder = self.work / "models" / f"{name}{'-subwords' * subwords}-{seed}"
        if not folder.exists():
            lang, (train, dev) = CORPORA[name].lang, self.paths(name)
            train_pipeline(
                train, lang, folder, dev, self.vectors(lang, subwords), seed=seed, options=OPTIONS
            )
        return folder


def f1(nlp: Language, docs: list[Doc]) -> float:
    """CoNLL F1 in per cent, on gold tokens and sentences."""
    from spacy_morphner.scoring.scorers import score_conll

    examples = [make_example(nlp, doc) for doc in docs]
    list(nlp.pipe(example.predicted for example in examples))
    return 100 * (score_conll(examples)["ents_f"] or 0)


def sentences(docs: list[Doc]) -> list[Doc]:
    """Each sentence as a document."""
    return [
        sentence.as_doc(array_head=head, array=array)
        for doc in docs
        for head in [doc._get_array_attrs()]
        for array in [doc.to_array(head)]
        for sentence in doc.sents
    ]
