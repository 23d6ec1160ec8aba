import gzip
import json

import pytest
from typer.testing import CliRunner

from spacy_morphner.cli import app
from spacy_morphner.errors import InputError


def names(*arguments):
    command = ["names", *map(str, arguments), "--lang", "tr"]
    return CliRunner().invoke(app, command, catch_exceptions=False)


def test_a_measure_ranks_compressed_text(tmp_path):
    path = tmp_path / "raw.txt.gz"
    path.write_bytes(gzip.compress("Van Gölü\nvan gölü\nbir gün\n".encode()))
    result = names(path, "--measure", "jp", "--min-count", 1, "--top", 1, "--json")
    assert json.loads(result.stdout) == [{"text": "van gölü", "count": 2, "score": 2 / 6}]


def test_the_table_lists_the_samples_names(sample):
    assert "Cemal Özkaya" in names(sample / "raw.txt").stdout


@pytest.mark.parametrize("options", [[], ["--measure", "pmi"]])
@pytest.mark.parametrize("text", ["", "Selin Aydın\n"])
def test_too_little_text_gives_an_empty_result_and_a_message(tmp_path, text, options):
    (tmp_path / "raw.txt").write_text(text, encoding="utf-8")
    result = names(tmp_path / "raw.txt", "--json", *options)
    assert (result.exit_code, json.loads(result.stdout)) == (0, [])
    assert "No names" in result.stderr


def test_a_model_labels_the_patterns_that_the_extension_asks_for(tmp_path, sample, model_dir):
    names(sample / "raw.txt", "--model", model_dir, "--output", tmp_path / "names.jsonl")
    patterns = map(json.loads, (tmp_path / "names.jsonl").read_text("utf-8").splitlines())
    assert {"label": "PER", "pattern": "Cemal Özkaya'nın", "id": "Cemal Özkaya"} in patterns


def test_the_input_is_not_overwritten(tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("Selin")
    with pytest.raises(InputError, match="also an input"):
        names(path, "--output", path)
    assert path.read_text() == "Selin"
