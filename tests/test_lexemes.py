import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.attrs import LIKE_NUM

from spacy_morphner.tokenizer import blank

LANGUAGES = ["tr", "az", "cs", "sk", "pl", "fi", "hu", "el", "ru"]
GETTERS = {
    lang: [nlp.vocab.lex_attr_getters for nlp in (spacy.blank(lang), blank(lang))]
    for lang in LANGUAGES
}
WORDS = (
    st.text(min_size=1)
    | st.text("aBİıǅ中", min_size=1)
    | st.text("12²,./-inc{}", min_size=1)
    | st.sampled_from(["a@b.co", "a.com", "http://a", "''", "«", "❮", "₺", "…", "a" * 100, "Ve"])
)


def attributes(getters, word):
    return {key: get(word) for key, get in getters.items()}


@given(WORDS)
def test_every_attribute_is_as_spacy_computes_it(word):
    for stock, quick in GETTERS.values():
        assert attributes(quick, word) == attributes(stock, word)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_words_for_numbers_are_as_spacy_finds_them(lang):
    stock, quick = (getters[LIKE_NUM] for getters in GETTERS[lang])
    lists = [value for value in stock.__globals__.values() if isinstance(value, list | set)]
    for word in {"x", "3inci", *(word for words in lists for word in words)}:
        for form in (word, word.title(), word.upper(), word + "inci"):
            assert quick(form) == stock(form)


def test_a_stop_word_added_later_counts():
    nlp = blank("tr")
    nlp.Defaults.stop_words.add("zzyzx")
    try:
        assert nlp.vocab["Zzyzx"].is_stop
    finally:
        nlp.Defaults.stop_words.remove("zzyzx")


def test_a_pickled_pipeline_keeps_its_attributes_and_special_cases():
    nlp = blank("tr")
    nlp.tokenizer.add_special_case("naber", [{"ORTH": "na"}, {"ORTH": "ber"}])
    doc = pickle.loads(pickle.dumps(nlp))("naber ve Yedi")
    assert [(t.text, t.is_stop, t.like_num, t.lang_) for t in doc] == [
        (t.text, t.is_stop, t.like_num, t.lang_) for t in nlp("naber ve Yedi")
    ]
    assert [token.text for token in doc] == ["na", "ber", "ve", "Yedi"]
