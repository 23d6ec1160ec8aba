import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from .options import Encoding, Model, NameLists


def tag(
    text: Annotated[
        str | None, typer.Argument(help="Without it or --input, standard input.")
    ] = None,
    inputs: Annotated[
        list[Path] | None,
        typer.Option("--input", help="A file or folder: text or JSON Lines, plain or compressed."),
    ] = None,
    model: Model = "tr",
    format: Annotated[
        str | None,
        typer.Option(help="text, jsonl or conll. By default text, or jsonl for --output."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="A file, or a folder for resumable jobs.")
    ] = None,
    text_field: Annotated[str, typer.Option(help="The field of a JSON record to tag.")] = "text",
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="A record ends at a blank line, not at every line.")
    ] = False,
    names: NameLists = None,
    threshold: Annotated[
        float | None, typer.Option(min=0, max=1, help="The least confidence to keep.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, help="Processes on this machine.")] = 1,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask scheduler.")] = None,
    encoding: Encoding = "utf-8-sig",
) -> None:
    """Find the names in text."""
    from ..jobs.records import format_for
    from ..jobs.run import tag_files, tag_text
    from ..jobs.worker import Job

    if inputs and text is not None:
        raise InputError("Give TEXT or --input, not both.")
    if scheduler and not inputs:
        raise InputError("--scheduler tags files. Give --input.")
    colour = output is None and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    job = Job(
        model,
        format or format_for(output),
        text_field,
        paragraphs,
        encoding,
        tuple(names or ()),
        threshold,
        colour,
    )
    if inputs:
        tag_files(inputs, output, job, workers, scheduler)
    else:
        tag_text(text, output, job, workers)
