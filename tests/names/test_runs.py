from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.names.runs import count_runs


def spelled(runs):
    kinds = runs.inside, runs.opening, runs.numbered
    return [{runs.lexicon.spell(run): n for run, n in kind.items()} for kind in kinds]


def test_runs_end_at_punctuation_and_endings():
    text = "Dün Prof. Selin Aydın, Van Gölü'nde Ali ile Can 3 gün kaldı. Sonra döndü"
    assert spelled(count_runs([text], "tr")) == [
        {"Van Gölü'nde": 1, "Selin Aydın": 1, "Ali ile Can": 1},
        {"Dün": 1, "Sonra": 1},
        {"Ali ile Can": 1},
    ]


def test_a_headline_in_capitals_is_no_run_but_an_acronym_is():
    inside, opening, _ = spelled(count_runs(["YAĞIŞ BEKLENİYOR", "yine ABD Senatosu"], "tr"))
    assert (inside, opening) == ({"ABD Senatosu": 1}, {})


@given(st.lists(st.lists(st.sampled_from(["Ali", "Can'a", "ve", "geldi", ".", "7", "ABD"]))))
def test_counts_do_not_depend_on_the_block_size(sentences):
    lines = list(map(" ".join, sentences))
    small, large = count_runs(lines, "tr", block_size=1), count_runs(lines, "tr")
    assert spelled(small) == spelled(large)
    assert (small.lower, small.capitalised) == (large.lower, large.capitalised)
