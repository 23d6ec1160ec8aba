"""Entities and sentences, into and out of a `Doc`."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from spacy.attrs import ENT_IOB, ENT_TYPE, SENT_START
from spacy.tokens import Doc, Span

from .passages import Entity

NESTED = "nested"
"""The key in `doc.spans` of all the entities of a document in which some overlap."""
_MISSING, _INSIDE, _OUTSIDE, _BEGIN = range(4)


def outermost(entities: Iterable[Entity]) -> tuple[list[Entity], list[Entity]]:
    """The entities inside no other, and those left out for crossing the end of one of them.

    Of two with the same extent, the first listed is the outer.
    """
    kept: list[Entity] = []
    crossing = []
    for entity in sorted(entities, key=lambda e: (e.start, -e.end)):
        if not kept or entity.start >= kept[-1].end:
            kept.append(entity)
        elif entity.end > kept[-1].end:
            crossing.append(entity)
    return kept, crossing


def set_entities(doc: Doc, entities: list[Entity], unknown: Iterable[tuple[int, int]]) -> None:
    """Make the outermost entities `doc.ents`, and all other tokens but the unknown ones O."""
    flat, crossing = outermost(entities)
    depth = np.zeros(len(doc) + 1, np.int64)
    for start, end in (*unknown, *((e.start, e.end) for e in crossing)):
        depth[start] += 1
        depth[end] -= 1
    values: Any = np.zeros((len(doc), 2), np.uint64)
    values[:, 0] = np.where(depth.cumsum()[:-1] > 0, _MISSING, _OUTSIDE)
    for start, end, label in flat:
        values[start:end] = _INSIDE, doc.vocab.strings.add(label)
        values[start, 0] = _BEGIN
    doc.from_array([ENT_IOB, ENT_TYPE], values)
    doc.spans.pop(NESTED, None)
    if len(flat) < len(entities):
        doc.spans[NESTED] = [Span(doc, *entity) for entity in entities]


def as_entities(spans: Iterable[Span]) -> list[Entity]:
    """Spans as entities, without the whitespace tokens at their edges."""
    entities = []
    for span in spans:
        doc, start, end = span.doc, span.start, span.end
        while start < end and doc[start].is_space:
            start += 1
        while start < end and doc[end - 1].is_space:
            end -= 1
        if start < end:
            entities.append(Entity(start, end, span.label_))
    return entities


def flat_entities(doc: Doc) -> list[Entity]:
    return as_entities(doc.ents)


def all_entities(doc: Doc) -> list[Entity]:
    """Nested entities too."""
    return list(dict.fromkeys(flat_entities(doc) + as_entities(doc.spans.get(NESTED, ()))))


def unknown_stretches(doc: Doc) -> list[tuple[int, int]]:
    """Each run of tokens that are not annotated."""
    missing = doc.to_array(ENT_IOB) == _MISSING
    edges = np.flatnonzero(np.diff(missing, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def set_sentences(doc: Doc, starts: list[int]) -> None:
    values: Any = np.full(len(doc), -1, np.int64)
    values[[0, *starts]] = 1
    doc.from_array([SENT_START], values.view(np.uint64).reshape(-1, 1))


def has_sentences(doc: Doc) -> bool:
    return doc.has_annotation("SENT_START")


def sentence_bounds(doc: Doc) -> list[tuple[int, int]]:
    """Each sentence, or the whole document if it marks none. No bound falls inside an entity."""
    if not len(doc):
        return []
    opens, iob = doc.to_array([SENT_START, ENT_IOB])[1:].T
    starts = np.flatnonzero((opens == 1) & (iob != _INSIDE)) + 1
    return list(pairwise([0, *starts.tolist(), len(doc)]))
