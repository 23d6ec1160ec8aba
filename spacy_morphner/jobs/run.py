"""`morphner tag` as a function."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..files import list_files, stream_lines
from .cluster import tag_on_cluster
from .folders import plan, tag_file
from .records import Block, blocks
from .streams import file_blocks, tagging, write
from .worker import Job


def tag_text(text: str | None, output: Path | None, job: Job, workers: int = 1) -> None:
    """Tag one text, or without one the lines of standard input."""
    if text is not None:
        stream: Iterable[Block] = [Block("TEXT", False, [(1, text)])]
    else:
        lines = stream_lines(sys.stdin.buffer, "standard input", job.encoding)
        options = {"size": 1} if sys.stdin.isatty() else {}
        stream = blocks(lines, "standard input", False, job.paragraphs, **options)
    _tag_stream(stream, output, job, workers)


def tag_files(
    inputs: Sequence[Path],
    output: Path | None,
    job: Job,
    workers: int = 1,
    scheduler: str | None = None,
) -> None:
    """Tag files and folders into one file or standard output, or else file by file into a
    folder."""
    several = len(inputs) > 1 or inputs[0].is_dir()
    if output is None or not (output.is_dir() or (not output.suffix and (several or scheduler))):
        if scheduler:
            raise InputError("--scheduler writes a file for each input. Give --output a folder.")
        files = list_files(inputs)
        if output and output.exists() and any(map(output.samefile, files)):
            raise InputError(f"{output} is also an input. Choose another --output.")
        _tag_stream(file_blocks(files, job), output, job, workers)
        return
    tasks = plan(inputs, output, job)
    if scheduler:
        model = str(Path(job.model).resolve()) if Path(job.model).exists() else job.model
        job = replace(job, model=model, names=tuple(path.resolve() for path in job.names))
        for _ in tqdm(tag_on_cluster(tasks, job, scheduler), "Tagging", len(tasks), unit="file"):
            pass
    elif tasks:
        with tagging(job, workers) as tag:
            for task in tqdm(tasks, "Tagging", unit="file", delay=1):
                tag_file(task, job, lambda stream: tag(_with_progress(stream)))


def _with_progress(stream: Iterable[Block], shown: bool = True) -> Iterator[Block]:
    with tqdm(unit=" records", unit_scale=True, delay=2, leave=False, disable=not shown) as bar:
        for block in stream:
            yield block
            bar.update(len(block.records))


def _tag_stream(stream: Iterable[Block], output: Path | None, job: Job, workers: int) -> None:
    with tagging(job, workers) as tag:
        results = tag(_with_progress(stream, shown=bool(output) or not sys.stdout.isatty()))
        if output:
            write(results, output)
            return
        for result in results:
            sys.stdout.buffer.write(result)
            sys.stdout.buffer.flush()
