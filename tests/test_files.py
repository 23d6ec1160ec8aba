import gzip

import pytest

from spacy_morphner import files
from spacy_morphner.errors import InputError


def test_compression_bom_and_line_ends_make_no_difference(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\ufeffİş\r\ngüç".encode()))
    assert list(files.read_lines(tmp_path / "a.txt.gz")) == ["İş\n", "güç"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "İş".encode("cp1254"), "a.txt.*--encoding"),
        ("a.gz", gzip.compress(b"abc" * 100)[:-9], "a.gz: cannot be read"),
        ("a.txt", b"ok\n" + b"x" * (files.MAX_LINE_LENGTH + 1), "a.txt:2: the line is longer"),
    ],
    ids=["encoding", "truncated", "long"],
)
def test_an_unreadable_file_is_named(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=message):
        list(files.read_lines(tmp_path / name))


def test_a_new_folder_keeps_the_users_other_files(tmp_path):
    (tmp_path / "out" / "notes").mkdir(parents=True)
    (tmp_path / "out" / "notes" / "mine").write_text("mine")
    (tmp_path / "out" / "model").write_text("old")
    with files.atomic_folder(tmp_path / "out") as folder:
        (folder / "model").write_text("new")
    assert (tmp_path / "out" / "model").read_text() == "new"
    assert (tmp_path / "out" / "notes" / "mine").read_text() == "mine"
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_an_interruption_leaves_earlier_outputs(tmp_path):
    (tmp_path / "model").write_text("old")
    with pytest.raises(KeyboardInterrupt), files.atomic_folder(tmp_path) as folder:
        (folder / "model").write_text("half")
        raise KeyboardInterrupt
    with pytest.raises(KeyboardInterrupt), files.atomic_file(tmp_path / "model") as path:
        path.write_text("half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("model", "old")]


def test_the_working_folder_can_be_the_output(tmp_path, monkeypatch):
    from pathlib import Path

    monkeypatch.chdir(tmp_path)
    with files.atomic_folder(Path()) as folder:
        (folder / "model").write_text("new")
    assert Path("model").read_text() == "new"
