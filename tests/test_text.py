import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.text import bare, fold, lower, normalise, strip_diacritics, upper


@pytest.mark.parametrize(
    ("lang", "expected"), [("tr", "ığdır izmir"), ("az", "ığdır izmir"), ("cs", "iğdir izmir")]
)
def test_capital_i_folds_by_language(lang, expected):
    assert fold("IĞDIR İZMİR", lang) == expected


def test_upper_case_keeps_turkish_dots():
    assert upper("iğdır", "tr") == "İĞDIR"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("İzmir'de", "İzmir"),
        ("Kayseri’ye", "Kayseri"),
        ("İZMİR'DEKİLER", "İZMİR"),
        ("Almanya 'nın", "Almanya"),
        ("Sean O'Neill'in", "Sean O'Neill"),
        ("O'Neill", "O'Neill"),
        ("O'NEILL", "O'NEILL"),
        ("Kur'an", "Kur'an"),
        ("Kur'an'ı", "Kur'an"),
        ("1990'da", "1990"),
        ("McDonald's", "McDonald's"),
        ("Jeanne d'Arc", "Jeanne d'Arc"),
        (unicodedata.normalize("NFD", "Gül'ün"), unicodedata.normalize("NFD", "Gül")),
    ],
)
def test_bare_drops_only_an_ending(name, expected):
    assert bare(name, "tr") == expected


def test_a_language_without_endings_keeps_its_apostrophes():
    assert bare("Мар'яна", "uk") == "Мар'яна"


@given(st.text(), st.sampled_from(["tr", "cs"]))
def test_forms_keep_their_length(text, lang):
    composed = normalise(text)
    assert len(lower(composed, lang)) == len(strip_diacritics(composed)) == len(composed)
