import pytest

from spacy_morphner.errors import InputError

CLEAN = "Ece\tB-PER\nTan\tI-PER\nVan'a\tB-LOC\ngitti\tO\n\nKars\tB-LOC\nsoğuk\tO\n"
NAMES = [("Ece Tan", "PER"), ("Van'a", "LOC"), ("Kars", "LOC")]
SAVED = {
    "clean": CLEAN,
    "byte order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "spaces": CLEAN.replace("\t", "   "),
    "tabs and spaces": CLEAN.replace("\t", " ", 2),
    "trailing blanks": CLEAN.replace("\n", " \t\n"),
    "indented": CLEAN.replace("Kars", "  Kars"),
    "blank lines": "\n\n" + CLEAN.replace("\n\n", "\n\n\n\n") + "\n\n",
    "no final newline": CLEAN.rstrip(),
    "docstart": "-DOCSTART- -X- -X- O\n\n" + CLEAN,
    "bare docstart": "-DOCSTART-\n" + CLEAN,
    "comments": "# id = 1\n#note\n# todo\n# sent_id\t1\n" + CLEAN,
    "header": "Token\tTag\n" + CLEAN,
    "header and more columns": "word\tner\tnote\n" + CLEAN.replace("\tO\n", "\tO\tseen\n"),
    "chunks": CLEAN.replace("\t", " NN B-NP "),
    "quoted": "\n".join('"{}"\t"{}"'.format(*r.split("\t")) if r else r for r in CLEAN.split("\n")),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, content):
    (doc,) = read(content)
    assert [sentence.text for sentence in doc.sents] == ["Ece Tan Van'a gitti", "Kars soğuk"]
    assert [(entity.text, entity.label_) for entity in doc.ents] == NAMES
    assert doc.has_annotation("ENT_IOB", require_complete=True)
    assert doc.has_annotation("SENT_START", require_complete=True)


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER I-LOC O",
        "B-PER E-PER S-LOC O",
        "B-PER L-PER U-LOC O",
        "B_PER I_PER B_LOC O",
        "PER_B PER_I LOC_B O",
        "PER-B PER-I LOC-B O",
        "PER PER LOC O",
    ],
)
def test_every_scheme_gives_the_same_spans(names, tags):
    rows = zip(["Ece", "Tan", "Van'a", "gitti"], tags.split(), strict=True)
    assert names("# note\n" + "\n".join(map(" ".join, rows))) == NAMES[:2]


def test_a_bare_label_among_prefixed_tags_is_refused(read):
    with pytest.raises(InputError, match=r"corpus.txt:6: 'LOC' is not a tag.*--skip-bad"):
        read(CLEAN.replace("Kars\tB-LOC", "Kars\tLOC"))


@pytest.mark.parametrize("token", ["#", "#Van", '"', "New York", "New\u00a0York"])
def test_awkward_tokens_stay_tokens(names, token):
    assert names(CLEAN.replace("Kars", token))[-1] == (token, "LOC")


def test_a_title_is_not_taken_for_a_bare_label(read):
    with pytest.raises(InputError, match=":1: 'Etiket' is not a tag"):
        read("Kelime\tEtiket\nVan\tLOC\nuzak\tO\n")


def test_a_hash_is_a_token_between_spaces_too(read):
    assert read("# O\nVan B-LOC\n")[0].text == "# Van "


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Tan", "no tag"), ("\tI-PER", "no token"), ("Tan\tI-", "not a tag"), ("a O b O", "4 col")],
)
def test_a_bad_row_is_refused_or_its_sentence_skipped(read, names, caplog, row, cause):
    content = CLEAN.replace("Tan\tI-PER", row)
    with pytest.raises(InputError, match=f"corpus.txt:2: .*{cause}"):
        read(content)
    assert names(content, skip_bad=True) == NAMES[2:]
    assert "skipped: 1" in caplog.text


def test_conllu_plus_names_its_columns(names):
    head = "# global.columns = LEMMA FORM CONLL:NER CHUNK\n"
    assert names(head + "Pécs\tPécsen\tB-LOC\tB-X\nél\tél\tO\tO\n") == [("Pécsen", "LOC")]


def test_universal_ner_keeps_documents_and_spacing(read):
    sentence = "# newdoc id = a\n# text = V Nitre.\n1\tV\tO\tO\t-\n2\tNitre\tB-LOC\tB-GPE\tx\n"
    docs = read((sentence + "3\t.\tO\tO\t-\n\n") * 2)
    assert [(doc.text, doc.ents[0].label_) for doc in docs] == [("V Nitre.", "LOC")] * 2


def test_conllu_has_its_tags_in_misc_and_its_ranges_are_no_tokens(read):
    rows = [("1-2", "abys", "_"), ("1", "aby", "_"), ("2", "Brno", "NE=B-LOC|SpaceAfter=No")]
    (doc,) = read("\n".join(f"{i}\t{w}" + "\t_" * 7 + f"\t{m}" for i, w, m in rows), "a.conllu")
    assert [(token.text, token.ent_type_) for token in doc] == [("aby", ""), ("Brno", "LOC")]


def test_two_tag_columns_need_a_choice(read, names):
    content = "Van\tB-LOC\tB-ORG\ngüzel\tO\tO\n"
    with pytest.raises(InputError, match=r"columns 2 and 3 .* --tag-column"):
        read(content)
    assert names(content, tag_column=3) == [("Van", "ORG")]


def test_a_dash_leaves_a_token_unannotated(read):
    assert [token.ent_iob_ for token in read("Van\tB-LOC\nEce\t-\nve\tO\n")[0]] == ["B", "", "O"]


@pytest.mark.parametrize("separator", [",", ";", ", "])
def test_other_separators_are_refused_by_cause(read, separator):
    with pytest.raises(InputError, match="tab"):
        read(CLEAN.replace("\t", separator))


@pytest.mark.parametrize("content", ["Van\tNOUN\ngüzel\tADJ\nçok\tadv\n", "Van\t5\ngüzel\t0\n"])
def test_columns_without_tags_are_refused(read, content):
    with pytest.raises(InputError, match="no column holds tags"):
        read(content, "corpus.conll")
