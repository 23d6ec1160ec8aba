import pytest

from spacy_morphner.corpus import NESTED, hold_out, make_example, make_raw_example
from spacy_morphner.errors import InputError


@pytest.mark.parametrize("group", [1, 7, 100])
def test_the_last_tenth_of_the_sentences_is_held_out(read, group):
    train, dev = hold_out(read("".join(f"[A s{i} [B x ] ] y\n" for i in range(30)), group=group))
    assert [s[0].text for doc in train for s in doc.sents] == [f"s{i}" for i in range(27)]
    assert [e.text for doc in dev for e in doc.ents] == ["s27 x", "s28 x", "s29 x"]
    assert sum(len(doc.spans[NESTED]) for doc in dev) == 6
    assert all(doc.has_annotation("SENT_START", require_complete=True) for doc in train + dev)


def test_unsegmented_documents_are_held_out_whole(read):
    line = '{"text": "Geldi. Gitti.", "spans": []}\n'
    assert [len(part) for part in hold_out(read(line * 3))] == [2, 1]
    with pytest.raises(InputError, match="--dev"):
        hold_out(read(line))


def test_an_example_has_gold_tokens_and_sentences_but_no_entities(read, turkish):
    (doc,) = read("[LOC Van]'a git\nKal")
    predicted = make_example(turkish, doc).predicted
    assert predicted.text == "Van'a git Kal"
    assert [token.is_sent_start for token in predicted] == [True, False, False, True]
    assert not predicted.has_annotation("ENT_IOB")


def test_a_raw_example_is_the_text_as_people_write_it(read, turkish):
    predicted = make_raw_example(turkish, read("[LOC Van ] 'a git\nKal")[0]).predicted
    assert [token.text for token in predicted] == ["Van'a", "git", "Kal"]
    assert not predicted.has_annotation("SENT_START")
