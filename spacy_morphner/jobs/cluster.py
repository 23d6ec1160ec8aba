"""Tagging files on a Dask cluster whose workers see the same files and model."""

import threading
import uuid
from collections.abc import Iterator, Sequence

from ..errors import InputError
from .folders import Task, tag_file
from .streams import resident_worker
from .worker import Job

_LOADING = threading.Lock()


def _run(task: Task, job: Job, run: str) -> None:
    with _LOADING:  # A Dask worker has threads, and they share one model.
        worker = resident_worker(job, run)
    tag_file(task, job, lambda stream: map(worker.tag, stream))


def tag_on_cluster(tasks: Sequence[Task], job: Job, scheduler: str) -> Iterator[None]:
    """Yield once for each finished file. Dask reruns the files of a worker that dies."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise InputError("--scheduler needs an extra: pip install '.[cluster]'.") from error
    run = uuid.uuid4().hex
    with Client(scheduler) as client:
        for future in as_completed(client.map(_run, tasks, job=job, run=run, pure=False)):
            yield future.result()
