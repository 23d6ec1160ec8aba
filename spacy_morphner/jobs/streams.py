"""Records through one or more processes, in order, and into a file."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..files import atomic_file, read_lines
from .records import Block, blocks, holds_json
from .worker import Job, Worker

TagBlocks = Callable[[Iterable[Block]], Iterator[str]]


@lru_cache(maxsize=1)
def resident_worker(job: Job, run: str = "") -> Worker:
    """The one worker of a helper process. `run` tells jobs apart in a process that outlives
    them."""
    return Worker(job)


def _tag_in_process(job: Job, block: Block) -> str:
    return resident_worker(job).tag(block)


@contextmanager
def tagging(job: Job, workers: int = 1) -> Iterator[TagBlocks]:
    """A function from blocks of records to their output."""
    if workers == 1:
        worker = Worker(job)
        yield lambda stream: map(worker.tag, stream)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:

        def tag(stream: Iterable[Block]) -> Iterator[str]:
            # `Executor.map` would read all the input before giving any output.
            pending: deque[Future[str]] = deque()
            for block in stream:
                pending.append(pool.submit(_tag_in_process, job, block))
                if len(pending) > 4 * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

        yield tag


def file_blocks(paths: Sequence[Path], job: Job) -> Iterator[Block]:
    for path in paths:
        yield from blocks(
            read_lines(path, job.encoding), str(path), holds_json(path), job.paragraphs
        )


def write(output: Iterable[str], path: Path) -> None:
    """Write the whole output, compressed if the name says so, or else leave `path` as it was."""
    import smart_open

    with (
        atomic_file(path) as partial,
        smart_open.open(partial.absolute(), "w", encoding="utf-8", newline="") as file,
    ):
        file.writelines(output)
