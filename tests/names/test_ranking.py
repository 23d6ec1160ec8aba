import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_morphner.errors import InputError
from spacy_morphner.names import rank_names


def counts(text, lang="tr", **options):
    return {name.text: name.count for name in rank_names(text, lang, min_count=1, **options)}


def test_inflected_forms_count_together():
    text = "dün Selin Aydın geldi\nbunu Selin Aydın'a verdi\nSelin Aydın’ın evi"
    (name,) = rank_names(text, "tr")
    assert (name.text, name.count) == ("Selin Aydın", 3)
    assert set(name.forms) == {"Selin Aydın", "Selin Aydın'a", "Selin Aydın’ın"}


def test_forms_count_together_where_every_word_inflects():
    text = "psal Karel Čapek\nkniha Karla Čapka\ndopis Karlu Čapkovi\nřekl Karel Čapek"
    assert counts(text, "cs") == {"Karel Čapek": 4}


def test_a_long_name_is_found_whole():
    text = "bugün Türkiye Büyük Millet Meclisi açıldı\nyine Türkiye Büyük Millet Meclisi'nde"
    assert counts(text) == {"Türkiye Büyük Millet Meclisi": 2}


def test_the_first_word_of_a_sentence_is_dropped_only_if_it_is_no_part_of_the_name():
    text = "Dün Deniz Akın geldi\nDeniz Akın gitti\nama dün deniz soğuktu, dedi Deniz Akın"
    assert counts(text) == {"Deniz Akın": 3}


def test_a_short_word_joins_a_name_but_not_a_list():
    text = "yine Tarım ve Orman Bakanlığı açıkladı\nyine Ali Koray ve Ece Tunç geldi\n" * 2
    assert counts(text) == {"Tarım ve Orman Bakanlığı": 2, "Ali Koray": 2, "Ece Tunç": 2}


def test_titles_are_cut_off():
    text = """dün Vali Selin Aydın geldi
    sonra Vali Murat Erdinç konuştu
    bunu Selin Aydın, Murat Erdinç'e söyledi
    eski vali yerine Vali Ece Tunç baktı"""
    assert counts(text) == {"Selin Aydın": 2, "Murat Erdinç": 2, "Ece Tunç": 1}


def test_ordinary_words_with_capitals_rank_below_a_rarer_name():
    text = "bkz Son Haber\n" * 4 + "son gelen haber\n" * 9 + "dedi Selin Aydın\n" * 3
    assert list(counts(text)) == ["Selin Aydın", "Son Haber"]


def test_lengths_can_be_chosen():
    text = "dün İzmir'de, Selin Aydın, Türk Dil Kurumu için konuştu"
    assert list(counts(text, min_words=1, max_words=1)) == ["İzmir"]
    assert list(counts(text, min_words=3)) == ["Türk Dil Kurumu"]


@pytest.mark.parametrize(
    "options",
    [{"measure": "dice"}, {"measure": "fk", "min_words": 3}, {"max_words": 1}, {"top": 0}],
)
def test_impossible_options_are_refused(options):
    with pytest.raises(InputError):
        rank_names(["Selin Aydın"], "tr", **options)


PIECES = ["Ali", "Can", "can", "ve", "ABD", "'de", "’", "F.", "-", ".", "3", "\0", "\u0307", "ʼ"]


@given(st.lists(st.sampled_from([*PIECES, " ", " ", " ", "\n"]), max_size=60).map("".join))
def test_any_text_gives_distinct_names_in_order(text):
    names = rank_names(text, "tr", min_count=1, min_words=1)
    assert len({name.text for name in names}) == len(names)
    assert all(name.text[0].isupper() and 0 <= name.score < math.inf for name in names)
    assert [name.score for name in names] == sorted((name.score for name in names), reverse=True)
