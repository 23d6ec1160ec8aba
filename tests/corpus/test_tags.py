from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from spacy_morphner.corpus.tags import parse_tags, to_entities

TAGS = ["O", *(f"{position}-{label}" for position in "BIES" for label in ("PER", "LOC"))]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(TAGS), max_size=12))
def test_any_tag_sequence_is_read_as_conlleval_reads_it(tags):
    known = parse_tags(TAGS, bare=False)
    expected = [(start, last + 1, label) for label, start, last in get_entities(tags)]
    assert to_entities([known[tag] for tag in tags]) == expected
