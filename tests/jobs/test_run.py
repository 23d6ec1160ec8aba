import gzip
import json
import multiprocessing
import os
import signal
import threading
import time

import pytest
import spacy

from spacy_morphner.errors import InputError
from spacy_morphner.jobs import worker
from spacy_morphner.jobs.records import Block, as_text
from spacy_morphner.jobs.run import tag_files, tag_text
from spacy_morphner.jobs.streams import tagging
from spacy_morphner.jobs.worker import Job

TEXT = "😀 Selin Aydın dün Ankara'ya gitti."


@pytest.fixture
def job(model_dir):
    return Job(str(model_dir))


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def write_records(path, count):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(json.dumps({"id": n, "text": f"{TEXT} {n}"}) + "\n" for n in range(count))
    )


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "😀 [PER Selin Aydın] dün [LOC Ankara'ya] gitti.\n"),
        (
            "conll",
            "😀\tO\nSelin\tB-PER\nAydın\tI-PER\ndün\tO\nAnkara'ya\tB-LOC\ngitti\tO\n.\tO\n\n",
        ),
    ],
)
def test_formats(model_dir, tmp_path, format, expected):
    tag_text(TEXT, tmp_path / "out", Job(str(model_dir), format))
    assert (tmp_path / "out").read_text("utf-8") == expected


def test_a_terminal_gets_colours_but_none_of_the_texts_own_escapes():
    shown = as_text("\x1b[2J Van", [{"start": 5, "end": 8, "label": "LOC"}], ["LOC"])
    assert shown.startswith("\ufffd[2J \x1b[") and "[LOC Van]" in shown


@pytest.mark.parametrize("workers", [1, 2])
def test_records_keep_their_fields_and_order(job, tmp_path, workers, monkeypatch):
    monkeypatch.setattr(worker, "_MAX_WORDS", 8000)
    write_records(tmp_path / "in.jsonl", 9000)
    tag_files([tmp_path / "in.jsonl"], tmp_path / "out.jsonl", job, workers)
    found = records(tmp_path / "out.jsonl")
    assert [record["id"] for record in found] == list(range(9000))
    assert found[-1]["ents"][1] == {
        "start": 18,
        "end": 27,
        "label": "LOC",
        "text": "Ankara'ya",
        "bare_text": "Ankara",
    }


@pytest.fixture
def ruled_job(model_dir, tmp_path):
    nlp = spacy.load(model_dir)
    patterns = [{"label": "CODE", "pattern": f"kod{n}"} for n in range(500)]
    nlp.add_pipe("entity_ruler", first=True).add_patterns(patterns)
    nlp.to_disk(tmp_path / "ruled")
    return Job(str(tmp_path / "ruled"), "text")


def test_several_workers_run_other_components_too(ruled_job, tmp_path):
    tag_text("Dün kod7 ile Ankara'ya gitti.", tmp_path / "out", ruled_job, workers=2)
    assert (tmp_path / "out").read_text("utf-8") == "Dün [CODE kod7] ile [LOC Ankara'ya] gitti.\n"


def test_a_killed_worker_is_reported(job):
    others = set(multiprocessing.active_children())
    blocks = [Block("", False, [(1, TEXT)])] * 1000
    with pytest.raises(InputError, match="worker was killed"), tagging(job, 2) as tag:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        list(tag(blocks))


def test_only_new_words_make_a_worker_load_its_pipeline_again(ruled_job, monkeypatch):
    monkeypatch.setattr(worker, "_MAX_WORDS_WITH_OTHERS", 100)
    tagger = worker.Worker(ruled_job)
    first = tagger.nlp
    tagger.tag(Block("", False, [(1, " ".join(map(str, range(200))))]))
    assert tagger.nlp is first
    assert tagger.tag(Block("", False, [(1, "kod7")])) == b"[CODE kod7]\n"
    assert tagger.nlp is not first


def test_paragraphs_join_wrapped_lines(model_dir, tmp_path):
    (tmp_path / "in.txt").write_text("Dün Selin\nAydın geldi.\n \n\nSon.\n", "utf-8")
    tag_files([tmp_path / "in.txt"], tmp_path / "out.jsonl", Job(str(model_dir), paragraphs=True))
    assert [record["text"] for record in records(tmp_path / "out.jsonl")] == [
        "Dün Selin\nAydın geldi.",
        "Son.",
    ]


@pytest.mark.parametrize(
    "line",
    ["{oops", "[1]", '{"body": "x"}', '{"text": 5}', '{"text": "\\ud800"}', "[" * 100_000],
    ids=range(6),
)
def test_a_bad_record_is_placed_and_loses_nothing(job, tmp_path, line):
    (tmp_path / "in.jsonl").write_text('{"text": "a"}\n\n' + line)
    (tmp_path / "out.jsonl").write_text("earlier")
    with pytest.raises(InputError, match=r"in\.jsonl:3: bad record"):
        tag_files([tmp_path / "in.jsonl"], tmp_path / "out.jsonl", job)
    assert (tmp_path / "out.jsonl").read_text() == "earlier"


def test_a_folder_resumes_and_redoes_only_what_changed(job, tmp_path):
    source, out = tmp_path / "in", tmp_path / "in" / "tagged"
    write_records(source / "a.jsonl", 3)
    (source / "a.txt.gz").write_bytes(gzip.compress(TEXT.encode()))
    (source / "sub").mkdir()
    (source / "sub" / "b.jsonl").write_text("{oops")
    with pytest.raises(InputError):
        tag_files([source], out, job)
    assert not (out / "sub" / "b.jsonl").exists()
    done = (out / "a.jsonl.jsonl").stat().st_ino
    write_records(source / "sub" / "b.jsonl", 2)
    tag_files([source], out, job)
    counts = {
        str(path.relative_to(out)): len(records(path))
        for path in out.rglob("*.jsonl")
        if ".morphner" not in path.parts
    }
    assert counts == {"a.jsonl.jsonl": 3, "a.txt.gz.jsonl": 1, "sub/b.jsonl": 2}
    assert (out / "a.jsonl.jsonl").stat().st_ino == done
    tag_files([source], out, Job(job.model, threshold=1.0))
    assert records(out / "a.jsonl.jsonl")[0]["ents"] == []


def test_no_input_or_other_file_is_overwritten(job, tmp_path):
    write_records(tmp_path / "a.jsonl", 1)
    for output in (tmp_path, tmp_path / "a.jsonl"):
        with pytest.raises(InputError, match="another --output"):
            tag_files([tmp_path], output, job)
    assert "ents" not in records(tmp_path / "a.jsonl")[0]


def test_a_cluster_finishes_though_a_worker_is_killed(job, tmp_path):
    from distributed import Client, LocalCluster

    for n in range(6):
        write_records(tmp_path / "in" / f"{n}.jsonl", 8000)
    out, killed = tmp_path / "out", []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        with Client(cluster) as client:
            pids = list(client.run(os.getpid).values())

        def kill_midway():
            deadline = time.monotonic() + 120
            while not list(out.glob("*.jsonl")) and time.monotonic() < deadline:
                time.sleep(0.01)
            killed.append(len(list(out.glob("*.jsonl"))))
            os.kill(pids[0], signal.SIGKILL)

        killer = threading.Thread(target=kill_midway)
        killer.start()
        tag_files([tmp_path / "in"], out, job, scheduler=cluster.scheduler_address)
        killer.join()
    assert 0 < killed[0] < 6
    for n in range(6):
        assert [record["id"] for record in records(out / f"{n}.jsonl")] == list(range(8000))
