"""The plugin as spaCy's own commands see it."""

import json
import subprocess
import sys

import pytest
import spacy
from spacy.cli import app
from spacy.tokens import DocBin
from typer.testing import CliRunner

from spacy_morphner.corpus import read_corpus, write_corpus
from spacy_morphner.settings import config_path
from spacy_morphner.tokenizer import blank

TEXT = "Dün Selin Aydın Ankara'ya gitti."


def run(*args):
    result = CliRunner().invoke(app, list(map(str, args)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def names(folder):
    return [entity.text for entity in spacy.load(folder)(TEXT).ents]


@pytest.fixture(scope="module")
def paths(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    for split in ("train", "dev"):
        docs = read_corpus(sample / f"{split}.txt", blank("tr"))
        write_corpus(
            [sentence.as_doc() for doc in docs for sentence in doc.sents], folder / f"{split}.spacy"
        )
    return "--paths.train", folder / "train.spacy", "--paths.dev", folder / "dev.spacy"


def write_config(folder, **changes):
    spacy.util.load_config(config_path("default")).merge(changes).to_disk(folder / "base.cfg")
    run("init", "fill-config", folder / "base.cfg", folder / "config.cfg")
    return folder / "config.cfg"


def test_entry_points_need_no_import_and_nothing_heavy_is_loaded():
    program = (
        "import sys, spacy; spacy.blank('en');"
        "assert not {'numba', 'gensim', 'faiss'} & set(sys.modules);"
        "[spacy.registry.get('scorers', f'spacy_morphner.{m}_scorer.v1')()"
        " for m in ('conll', 'muc', 'structured', 'word')];"
        "print(spacy.blank('tr').add_pipe('morph_ner').name)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "morph_ner\n"


@pytest.mark.parametrize("name", ["default", "thesis"])
def test_the_configs_are_valid(name, paths):
    assert "Config is valid" in run("debug", "config", config_path(name), *paths)


def test_spacy_train_reads_any_corpus_and_calibrates(sample, vectors_dir, tmp_path):
    corpora = "--paths.train", sample / "train.txt", "--paths.dev", sample / "dev.txt"
    run(
        "train",
        config_path("default"),
        *corpora,
        "--paths.vectors",
        vectors_dir,
        "-o",
        tmp_path,
        "--training.max_epochs",
        8,
    )
    assert names(tmp_path / "model-best") == ["Selin Aydın", "Ankara'ya"]
    assert (
        json.loads((tmp_path / "model-best/morph_ner/model.json").read_bytes())["calibration"][1]
        != 0
    )


def test_small_streamed_batches_beside_a_neural_component(paths, tmp_path):
    reader = {"@readers": "spacy.Corpus.v1"}
    config = write_config(
        tmp_path,
        nlp={"pipeline": ["senter", "morph_ner"]},
        components={"senter": {"factory": "senter"}},
        corpora={
            "train": reader | {"path": "${paths.train}"},
            "dev": reader | {"path": "${paths.dev}"},
        },
        training={
            "max_epochs": -1,
            "max_steps": 100,
            "eval_frequency": 50,
            "batcher": {"size": 16},
            "annotating_components": ["morph_ner"],
        },
    )
    run("train", config, *paths, "-o", tmp_path)
    assert spacy.load(tmp_path / "model-best").meta["performance"]["ents_f"] > 0.4


@pytest.mark.filterwarnings("ignore:.*W113")
@pytest.mark.parametrize("frozen", [[], ["morph_ner"]])
def test_a_sourced_component_resumes_or_stays_frozen(paths, model_dir, tmp_path, frozen):
    config = spacy.util.load_config(config_path("default"))
    config["components"]["morph_ner"] = {"source": str(model_dir)}
    config["training"].update(max_epochs=2, frozen_components=frozen, annotating_components=frozen)
    config.to_disk(tmp_path / "config.cfg")
    run("train", tmp_path / "config.cfg", *paths, "-o", tmp_path)
    run("assemble", tmp_path / "config.cfg", tmp_path / "assembled")
    for folder, unchanged in (
        (tmp_path / "model-last", bool(frozen)),
        (tmp_path / "assembled", True),
    ):
        assert names(folder) == ["Selin Aydın", "Ankara'ya"]
        arrays = [(path / "morph_ner/arrays.npz").read_bytes() for path in (folder, model_dir)]
        assert (arrays[0] == arrays[1]) == unchanged


def test_init_labels(paths, tmp_path):
    run("init", "labels", config_path("default"), tmp_path, *paths)
    assert json.loads((tmp_path / "morph_ner.json").read_text()) == ["LOC", "ORG", "PER"]


def test_evaluate_benchmark_and_apply(paths, model_dir, tmp_path):
    run("evaluate", model_dir, paths[-1], "--output", tmp_path / "scores.json")
    assert json.loads((tmp_path / "scores.json").read_text())["ents_f"] > 0.5
    assert "words/s" in run(
        "benchmark",
        "speed",
        model_dir,
        paths[-1],
        "--batches",
        30,
        "--warmup",
        1,
        "--batch-size",
        4,
    )
    (tmp_path / "in.txt").write_text(TEXT, "utf-8")
    run("apply", model_dir, tmp_path / "in.txt", tmp_path / "out.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(blank("tr").vocab)
    assert len(doc.ents) == 2


def test_a_package_requires_the_plugin(model_dir, tmp_path):
    run("package", model_dir, tmp_path, "--build", "none")
    meta = json.loads(next(tmp_path.glob("*/meta.json")).read_bytes())
    assert any(
        requirement.startswith(("spacy_morphner", "spacy-morphner"))
        for requirement in meta["requirements"]
    )
