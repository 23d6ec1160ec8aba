"""Input files as blocks of records, and tagged records as text."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import typer
from spacy.tokens import Doc, Span

from ..errors import InputError
from ..files import uncompressed
from ..text import bare

EXTENSIONS = {"text": ".txt", "jsonl": ".jsonl", "conll": ".conll"}
_BLOCK_CHARACTERS = 200_000
_COLOURS = ("blue", "green", "magenta", "yellow", "cyan", "red")
# In a terminal, these would be commands rather than text.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SURROGATE = re.compile(r"\\u[dD]")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Block(NamedTuple):
    place: str
    is_json: bool
    records: list[tuple[int, str]]
    """Each with the number of its first line."""


def holds_json(path: Path) -> bool:
    return uncompressed(path).suffix.lower() in (".jsonl", ".ndjson")


def format_for(output: Path | None) -> str:
    by_extension = {extension: name for name, extension in EXTENSIONS.items()}
    return by_extension.get(uncompressed(output).suffix, "jsonl") if output else "text"


def blocks(
    lines: Iterable[str], place: str, is_json: bool, paragraphs: bool, size: int = _BLOCK_CHARACTERS
) -> Iterator[Block]:
    """A record is a line that is not blank, or with `paragraphs` a run of such lines."""
    records: Iterable[tuple[int, str]] = enumerate(lines, 1)
    if paragraphs and not is_json:
        runs = (list(run) for _, run in groupby(records, lambda record: record[1].isspace()))
        records = ((run[0][0], "".join(line for _, line in run)) for run in runs)
    block, length = [], 0
    for number, text in records:
        if text.strip():
            block.append((number, text.removesuffix("\n")))
            length += len(text)
            if length >= size:
                yield Block(place, is_json, block)
                block, length = [], 0
    if block:
        yield Block(place, is_json, block)


def parse(block: Block, field: str, max_length: int) -> list[dict[str, Any]]:
    records = []
    for number, line in block.records:
        try:
            record = json.loads(line) if block.is_json else {field: line}
            if not isinstance(record, dict) or not isinstance(record.get(field), str):
                raise ValueError(f'it has no string "{field}"; name its field with --text-field')
            if len(record[field]) > max_length:
                raise ValueError(f"its text is longer than {max_length:,} characters")
            # Half of a surrogate pair is valid JSON, but is no text that could be written.
            (_encode(record) if block.is_json and _SURROGATE.search(line) else line).encode()
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"{block.place}:{number}: bad record ({error}). Mend or remove it."
            ) from None
        records.append(record)
    return records


def describe_entities(
    entities: Iterable[Span], text: str, lang: str, rated: bool
) -> list[dict[str, Any]]:
    """JSON for entities, with offsets in characters (code points)."""
    described = []
    for entity in entities:
        start, end = entity.start_char, entity.end_char
        name = text[start:end]
        described.append(
            {
                "start": start,
                "end": end,
                "label": entity.label_,
                "text": name,
                "bare_text": bare(name, lang),
            }
        )
        if rated:
            described[-1]["confidence"] = entity._.confidence
    return described


def as_jsonl(record: dict[str, Any], entities: list[dict[str, Any]]) -> str:
    record["ents"] = entities
    return _encode(record) + "\n"


def as_text(text: str, entities: list[dict[str, Any]], labels: list[str] | None) -> str:
    """`[PER Selin Aydın] geldi`. Given `labels`, it is for a terminal, with a colour for each."""
    if labels is not None:
        text = _CONTROL.sub("\ufffd", text)
    parts, done = [], 0
    for entity in entities:
        marked = f"[{entity['label']} {text[entity['start'] : entity['end']]}]"
        if labels is not None and entity["label"] in labels:
            marked = typer.style(
                marked, fg=_COLOURS[labels.index(entity["label"]) % len(_COLOURS)], bold=True
            )
        parts += [text[done : entity["start"]], marked]
        done = entity["end"]
    return "".join(parts) + text[done:] + "\n"


def as_conll(doc: Doc, entities: Iterable[Span]) -> str:
    """A token and its BIO tag on each line, and a blank line after the record."""
    tags = ["O"] * len(doc)
    for entity in entities:
        tags[entity.start : entity.end] = [f"B-{entity.label_}"] + [f"I-{entity.label_}"] * (
            len(entity) - 1
        )
    return (
        "".join(
            f"{token.text}\t{tag}\n"
            for token, tag in zip(doc, tags, strict=True)
            if not token.text.isspace()
        )
        + "\n"
    )
