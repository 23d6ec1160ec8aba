import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.tokenizer import blank

STOCK, QUICK = (nlp.vocab.lex_attr_getters for nlp in (spacy.blank("tr"), blank("tr")))
WORDS = (
    st.text(min_size=1)
    | st.text("aBİıǅ中", min_size=1)
    | st.sampled_from(["a@b.co", "a.com", "''", "«", "❮", "₺", "a" * 100])
)


@given(WORDS)
def test_every_attribute_is_as_spacy_computes_it(word):
    assert {key: get(word) for key, get in QUICK.items()} == {
        key: get(word) for key, get in STOCK.items()
    }
