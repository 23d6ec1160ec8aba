import json

import pytest

from spacy_morphner.errors import InputError

TEXT = "Ece  dün İzmir'de kaldı."


def record(*spans, **fields):
    return json.dumps({"text": TEXT, "label": spans, **fields}) + "\n"


@pytest.mark.parametrize(
    "fields",
    [
        {"spans": [{"start": 9, "end": 17, "label": "LOC", "text": "İzmir'de"}]},
        {"ents": [{"start": 9, "end": 14, "label": "LOC"}]},
        {"entities": [{"start_offset": 8, "end_offset": 18, "label": "LOC"}]},
        {"labels": [[9, 14, "LOC"], [9.0, 17.0, "LOC"]]},
    ],
)
def test_each_tools_export_gives_the_same_document(read, fields):
    (doc,) = read(json.dumps({"text": TEXT, **fields}))
    assert doc.text == TEXT
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("İzmir'de", "LOC")]
    assert not doc.has_annotation("SENT_START")
    assert not doc.spans


def test_an_entity_that_cuts_a_token_is_reported_and_never_outside(read, caplog):
    (doc,) = read(record([0, 3, "PER"], [9, 12, "LOC"]))
    assert [token.text for token in doc if token.ent_iob == 0] == ["İzmir'de"]
    assert [entity.text for entity in doc.ents] == ["Ece"]
    assert "corpus.txt:1: 'İzm' (LOC)" in caplog.text


def test_tokens_can_be_cut_to_fit(names):
    assert names(record([10, 12, "LOC"]), cut_tokens=True) == [("zm", "LOC")]


def test_an_entity_that_crosses_another_is_reported_and_never_outside(read, caplog):
    (doc,) = read(record([0, 8, "A"], [5, 17, "B"]))
    assert [token.text for token in doc if token.ent_iob == 0] == ["İzmir'de"]
    assert "cross another" in caplog.text


def test_rejected_tasks_are_left_out(names):
    content = record([0, 3, "LOC"], answer="reject") + record([0, 3, "PER"], answer="accept")
    assert names(content) == [("Ece", "PER")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a"', "not JSON"),
        ("[" * 100_000, "JSON"),
        ('{"spans": []}', '"text" is missing'),
        ('{"text": "\\ud800"}', "surrogate"),
        (record([0, 99, "PER"]), "mark nothing"),
        (record([0, 3]), '"label" is missing'),
        (record("sport"), "no whole-number offsets"),
        (record({"start": 1, "end": 4, "label": "PER", "text": "Ece"}), "not 'Ece'"),
    ],
    ids=range(8),
)
def test_a_bad_record_is_refused_with_its_line(read, line, cause):
    with pytest.raises(InputError, match=f"a.jsonl:2: .*{cause}"):
        read(record([0, 3, "PER"]) + line, "a.jsonl")


def test_entities_under_an_unknown_key_are_not_taken_for_none(read):
    with pytest.raises(InputError, match="no record lists entities"):
        read('{"text": "Ece", "mentions": [[0, 3, "PER"]]}')
