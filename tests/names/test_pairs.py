import math
from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.names.pairs import MEASURES, count_pairs

FOLDED = {"Irmak": "ırmak", "ırmak": "ırmak", "İpek": "ipek", "ipek": "ipek", "su": "su", "a": "a"}
texts = st.lists(st.lists(st.sampled_from([*FOLDED, ",", "(", "12"]), max_size=12), max_size=8)


def plain_ranking(sentences, measure, min_count):
    """The formulas as printed, in exact fractions, and without the logarithm."""
    n = sum(map(len, sentences))
    words = Counter(FOLDED.get(token) for sentence in sentences for token in sentence)
    pairs = Counter(p for s in sentences for p in pairwise(map(FOLDED.get, s)) if all(p))
    rows = []
    for (x, y), fxy in pairs.items():
        fx, fy = words[x], words[y]
        px, py, pxy = Fraction(fx, n), Fraction(fy, n), Fraction(fxy, n)
        value = {
            "pmi": pxy / (px * py),
            "md": pxy**2 / (px * py) * pxy,
            "fk": Fraction(fxy, fx + fy - 2 * fxy) if fx + fy > 2 * fxy else math.inf,
            "jp": pxy,
            "pm": (fx - fxy) ** 2 + (fy - fxy) ** 2,
        }[measure]
        if fxy >= min_count:
            rows.append((value if measure == "pm" else -value, -fxy, f"{x} {y}", value))
    scale = math.log if measure in ("pmi", "md") else float
    return [(text, -count, pytest.approx(scale(value))) for _, count, text, value in sorted(rows)]


@pytest.mark.parametrize("measure", MEASURES)
@given(texts, st.integers(1, 3), st.none() | st.integers(1, 5), st.sampled_from([1, 7, 1000]))
def test_ranking_follows_the_formulas(measure, sentences, min_count, top, block_size):
    pairs = count_pairs(map(" ".join, sentences), "tr", block_size)
    found = [(name.text, name.count, name.score) for name in pairs.rank(measure, min_count, top)]
    assert found == plain_ranking(sentences, measure, min_count)[:top]


def test_pairs_cross_no_punctuation_line_number_or_ending():
    lines = ["Ali, Veli geldi. Yarın 3 gün\n", "Van Gölü'nde kaldı\n", "Tuz Gölü 'ne gitti\n"]
    assert dict(count_pairs(lines, "tr").items()) == {"veli geldi": 1, "van gölü": 1, "tuz gölü": 1}


def test_case_and_decomposed_letters_are_folded():
    lines = ["IĞDIR İLİ", "Iğdır ili", "Ig\u0306dır I\u0307li"]
    assert dict(count_pairs(lines, "tr").items()) == {"ığdır ili": 3}


def test_a_subset_keeps_its_scores():
    pairs = count_pairs(["a b c", "a b", "b c d"], "xx")
    kept = [name for name in pairs.rank("pmi") if name.text != "b c"]
    assert pairs.only(["a b", "c d"]).rank("pmi") == kept
