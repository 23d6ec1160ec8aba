import pytest

from spacy_morphner.workflow.stamps import run_if_changed


@pytest.fixture
def run(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a").write_text("a")
    output = tmp_path / "out"

    def run(setting=0, action=lambda: output.write_text("made"), force=False):
        inputs = [tmp_path / "in"]
        return run_if_changed(tmp_path / "stamp", action, [setting], inputs, [output], force)

    assert run()
    return run


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: (folder / "in/a").write_text("b"),
        lambda folder: (folder / "in/b").write_text(""),
        lambda folder: (folder / "in/a").rename(folder / "in/a.jsonl"),
        lambda folder: (folder / "out").write_text("edited"),
        lambda folder: (folder / "out").unlink(),
    ],
)
def test_a_changed_file_reruns_the_step_once(run, tmp_path, change):
    assert not run()
    change(tmp_path)
    assert run()
    assert not run()


def test_a_changed_setting_or_force_reruns_the_step(run):
    assert [run(1), run(1), run(1, force=True)] == [True, False, True]


def test_a_step_that_failed_is_not_skipped(run):
    with pytest.raises(ZeroDivisionError):
        run(1, action=lambda: 1 / 0)
    assert run(1)
