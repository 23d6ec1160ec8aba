import random

import pytest
from seqeval.metrics import f1_score, precision_score, recall_score
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_morphner.corpus import NESTED
from spacy_morphner.errors import InputError
from spacy_morphner.scoring.scorers import score_conll, score_muc, score_structured, score_word
from spacy_morphner.tokenizer import blank

VOCAB = blank("tr").vocab


def doc(text, *entities, default="outside"):
    made = Doc(VOCAB, words=text.split("|" if "|" in text else None))
    made.set_ents([Span(made, *entity) for entity in entities], default=default)
    return made


@pytest.fixture
def five_errors():
    """A spurious name, a missed one, a wrong label, a wrong span, both wrong, and one hit."""
    text = "Dün Ece , Ali Can Tan ile Mavi Kuş Yayınları için Yeni Foça ve Tekel gezdi"
    gold = doc(text, (1, 2, "PER"), (3, 6, "PER"), (7, 10, "ORG"), (11, 13, "LOC"), (14, 15, "ORG"))
    found = doc(text, (0, 1, "LOC"), (3, 6, "ORG"), (8, 9, "ORG"), (10, 13, "PER"), (14, 15, "ORG"))
    return [Example(found, gold)]


def test_muc_gives_partial_credit_where_conll_gives_none(five_errors):
    assert score_conll(five_errors)["ents_f"] == pytest.approx(0.2)
    scores = score_muc(five_errors)
    assert [scores[f"muc_{k}"] for k in ("p", "r", "f", "type_f", "text_f")] == pytest.approx(
        [0.4] * 5
    )
    assert scores["muc_text_per_type"]["PER"] == {"p": 0, "r": 0.5, "f": 0}


def test_words_count_one_by_one(five_errors):
    scores = score_word(five_errors)
    assert (scores["word_p"], scores["word_r"]) == pytest.approx((2 / 9, 2 / 10))


def test_muc_credits_a_gold_entity_once_and_prefers_its_label():
    gold = doc("a b c", (0, 3, "ORG"))
    scores = score_muc([Example(doc("a b c", (0, 1, "LOC"), (1, 2, "ORG"), (2, 3, "ORG")), gold)])
    assert (scores["muc_type_p"], scores["muc_type_r"]) == pytest.approx((1 / 3, 1))


def test_the_structured_tasks_count_nested_entities():
    gold = doc("Sklárna Teplice Eva Brno", (0, 2, "if"), (2, 3, "pf"), (3, 4, "gu"))
    gold.spans[NESTED] = [*gold.ents, Span(gold, 1, 2, "gu")]
    found = doc("Sklárna Teplice Eva Brno", (0, 2, "if"), (2, 3, "ps"), (3, 4, "io"))
    scores = score_structured([Example(found, gold)])
    recalls = [scores[f"structured_{task}_r"] for task in ("span", "supertype", "type")]
    assert recalls == [3 / 4, 2 / 4, 1 / 4]


def random_doc(rng, length):
    entities, at = [], rng.randrange(2)
    while (end := at + rng.randint(1, 2)) <= length:
        entities.append((at, end, rng.choice("AB")))
        at = end + rng.randrange(3)
    return doc("w " * length, *entities)


@pytest.mark.parametrize("seed", range(20))
def test_conll_agrees_with_spacy_and_seqeval(seed):
    rng = random.Random(seed)
    examples = [Example(random_doc(rng, n), random_doc(rng, n)) for n in range(1, 20)]
    ours, theirs = score_conll(examples), get_ner_prf(examples)
    per_type = ours.pop("ents_per_type")
    assert per_type == {k: pytest.approx(row) for k, row in theirs.pop("ents_per_type").items()}
    assert ours == pytest.approx(theirs)
    tags = [
        [[f"{t.ent_iob_}-{t.ent_type_}".rstrip("-") for t in getattr(eg, side)] for eg in examples]
        for side in ("reference", "predicted")
    ]
    expected = [score(*tags) for score in (precision_score, recall_score, f1_score)]
    assert list(ours.values()) == pytest.approx(expected)


SPELLINGS = [
    ("Dün Van'da kaldı", 2),
    ("Dün Van 'da kaldı", 2),
    ("Dün Van 'da kaldı", 3),
    ("Dün Van ' da kaldı", 4),
    ("Dün|Van|'da|\n|kaldı", 4),
]


@pytest.mark.parametrize("gold", SPELLINGS)
@pytest.mark.parametrize("found", SPELLINGS)
def test_an_ending_may_be_in_or_out_attached_or_split(gold, found):
    examples = [Example(*(doc(text, (1, end, "LOC")) for text, end in (found, gold)))]
    assert score_conll(examples)["ents_f"] == score_word(examples)["word_f"] == 1


def test_the_tail_of_a_name_is_no_ending():
    example = Example(doc("O 'Neill", (0, 1, "PER")), doc("O'Neill", (0, 1, "PER")))
    assert score_conll([example])["ents_f"] == 0


def test_a_prediction_on_unannotated_tokens_is_not_wrong():
    gold = doc("Ece Van ve", (0, 1, "PER"))
    gold.set_ents([], missing=[gold[1:2]], default="unmodified")
    found = doc("Ece Van ve", (0, 1, "PER"), (1, 2, "LOC"), (2, 3, "LOC"))
    assert score_conll([Example(found, gold)])["ents_p"] == 1 / 2


def test_predictions_can_come_from_spans():
    found = doc("Ece Van", (1, 2, "PER"))
    found.spans["mine"] = [Span(found, 0, 1, "PER")]
    examples = [Example(found, doc("Ece Van", (0, 1, "PER")))]
    assert score_conll(examples, spans_key="mine", labels=["PER"])["ents_f"] == 1
    assert score_conll(examples, spans_key=None)["ents_f"] == 0


def test_there_is_no_score_without_entities():
    assert score_conll([Example(doc(""), doc(""))])["ents_f"] is None


def test_different_texts_are_refused():
    with pytest.raises(InputError, match="differ after 3 characters"):
        score_conll([Example(doc("Ece Van"), doc("Ece Muş"))])
