import pytest

from spacy_morphner.errors import InputError
from spacy_morphner.workflow.project import Project


def project(arguments=""):
    return Project.from_arguments(arguments.split())


def test_other_corpora_share_nothing_with_the_sample():
    sample, named, own = project(), project("corpus=wiki"), project("train=a.conll lang=tr")
    assert len({sample.output, named.output, own.output}) == 3
    assert sample.raw_text and not named.raw_text and not own.raw_text


def test_only_the_thesis_on_czech_changes_the_clusters():
    assert project("corpus=cnec config=configs/thesis.cfg").overrides[1].endswith("=[256]")
    assert not project("corpus=cnec").overrides
    assert not project("corpus=wiki config=thesis").overrides


def test_a_source_is_a_folder_or_a_mirror():
    assert project("corpus=wiki source=here").url == ""
    assert project("corpus=wiki source=here").sources["dev"].match("here/dev.conll")
    assert project("corpus=wiki source=http://127.0.0.1/a").url == "http://127.0.0.1/a"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("corpus=wikki", "No corpus is called"),
        ("corpus=data/a.conll", "cannot name"),
        ("corpus=wiki train=a", "own splits"),
        ("corpus=wiki lang=cs", "is in tr"),
        ("corpus=milliyet", "not downloaded"),
        ("train=a", "vars.lang"),
        ("source=a", "Name it"),
        ("raw=a vectors=b", "not both"),
        ("seed=x", "whole number"),
    ],
)
def test_variables_that_do_not_fit_together_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        project(arguments)
