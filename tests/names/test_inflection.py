import pytest

from spacy_morphner.names.inflection import group_forms


@pytest.mark.parametrize(
    ("lang", "first", "second", "same"),
    [
        ("cs", "karel čapek", "karlu čapkovi", True),
        ("cs", "božena němcová", "boženy němcové", True),
        ("cs", "petr novák", "petr novotný", False),
        ("hu", "kovács anna", "kovács annának", True),
        ("hu", "kovács anna", "kovács andrea", False),
        ("tr", "sağlık bakanlığı", "sağlık bakanlığına", True),
        ("tr", "sağlık bakanı", "sağlık bakanlığı", False),
        ("tr", "ali kaya", "aliye kaya", False),
        ("tr", "ali", "aliye", False),
    ],
)
def test_forms_are_grouped_and_other_names_are_not(lang, first, second, same):
    groups = group_forms([tuple(first.split()), tuple(second.split())], lang, lang == "tr")
    assert len(groups) == (1 if same else 2)


def test_a_change_of_stem_is_learned_from_other_names():
    stems = ["virta", "korho", "mäki", "nieme", "lahti"]
    names = [("aino", stem + ending) for stem in stems for ending in ("nen", "sen")]
    assert len(group_forms(names[:2], "fi", False)) == 2
    assert len(group_forms(names, "fi", False)) == 5
