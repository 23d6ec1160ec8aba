"""Feature keys: those of a word type, and those that a token has from the words around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .decoders import HISTORY_WINDOW
from .gazetteer import FEATURES, Gazetteer, longest_name, name_key
from .hashing import NONE, SEED, cell_of, mix, put
from .jit import helper, kernel
from .layout import Layout
from .templates import (
    CASE_COLUMN,
    FIRST_TERM_COLUMN,
    HISTORY_COLUMN,
    LISTED_COLUMN,
    MATCH_COLUMN,
    MAX_TERMS,
    REACH,
    Templates,
)

# Word types that every table starts with. EDGE stands beyond both ends of a sentence.
EDGE, ADDED_STOP = range(2)

CONTEXT_WINDOW = 200
# On each side. It keeps the work linear when one word is repeated.
MAX_OCCURRENCES = 4
_NO_LINKS = np.zeros((0, 2), np.int32)
_N_NAME_FEATURES = len(FEATURES)


class TokenFeatures(NamedTuple):
    pairs: NDArray[np.uint64]
    """[pair templates, places] keys."""
    places: NDArray[np.int32]
    """[words] each word's column in `pairs`. Those of a sentence are consecutive."""
    offsets: NDArray[np.int64]
    """[words + 1] where each word's further features start in `keys`."""
    keys: NDArray[np.uint64]
    """Name features, then context templates for each other occurrence."""
    amounts: NDArray[np.float32]
    listed: NDArray[np.bool_]
    """[words] whether each is part of a listed name, and so has name features."""


def word_features(values: NDArray, templates: Templates) -> NDArray[np.uint64]:
    """Keys [types, word templates] for attributes [types, ATTRIBUTES]."""
    keys = np.empty((len(values), len(templates.word.names)), np.uint64)
    _word_features(values, templates.word.terms, templates.word.salts, keys)
    return keys


@kernel
def _word_features(values: NDArray, terms: NDArray, salts: NDArray, keys: NDArray) -> None:
    for word in range(len(values)):
        for template in range(len(terms)):
            key = salts[template]
            for term in range(MAX_TERMS):
                if terms[template, term, 0] < 0 or key == NONE:
                    break
                value = values[word, np.uint32(terms[template, term, 0])]
                key = mix(key, value) if value != NONE else NONE
            keys[word, template] = key


@helper
def type_at(types: NDArray, i: int, start: int, end: int) -> int:
    """The type at position i, as seen from the sentence that runs from `start` to `end`."""
    return types[i] if start <= i < end else EDGE


def occurrences(
    types: NDArray, values: NDArray, layout: Layout, column: int, window: int
) -> NDArray[np.int32]:
    """[words, 2]: the previous and next word of the document with the same value, or -1."""
    links = np.full((len(types), 2), -1, np.int32)
    cells = np.zeros((1 << (2 * min(len(types), len(values))).bit_length(), 2), np.uint64)
    _link(types, values, layout.sentences, layout.documents, column, window, cells, links)
    return links


def history_links(
    types: NDArray, values: NDArray, layout: Layout, templates: Templates
) -> NDArray[np.int32]:
    if not templates.history:
        return _NO_LINKS
    return occurrences(types, values, layout, HISTORY_COLUMN, HISTORY_WINDOW)


@kernel
def _link(
    types: NDArray,
    values: NDArray,
    sentences: NDArray,
    documents: NDArray,
    column: int,
    window: int,
    cells: NDArray,
    links: NDArray,
) -> None:
    for document in range(len(documents) - 1):
        start = sentences[documents[document]]
        for i in range(start, sentences[documents[document + 1]]):
            key = values[types[i], column]
            if key != NONE:
                cell = cell_of(cells, key)
                previous = np.int64(cells[cell, 1]) - 1
                if previous >= max(start, i - window):
                    links[i, 0], links[previous, 1] = previous, i
                put(cells, cell, key, i)


def token_features(
    types: NDArray,
    values: NDArray,
    layout: Layout,
    templates: Templates,
    gazetteer: Gazetteer,
    sources: NDArray,
) -> TokenFeatures:
    """For words of `types`, with attributes `values[types]`, in documents with keys `sources`."""
    n_pairs, n_context = len(templates.pairs.names), len(templates.context.names)
    links = (
        occurrences(types, values, layout, MATCH_COLUMN, CONTEXT_WINDOW) if n_context else _NO_LINKS
    )
    n_places = len(types) + REACH * len(layout.sentences)
    places = np.empty(len(types), np.int32)
    columns = np.empty((values.shape[1], n_places), np.uint64)
    own = np.zeros((n_pairs + n_context, n_places), np.uint64)
    _own_keys(types, values, layout.sentences, *templates.token_arrays, places, columns, own)

    size = len(types) * _N_NAME_FEATURES
    size += np.count_nonzero(links >= 0) * MAX_OCCURRENCES * n_context
    offsets, listed = np.empty(len(types) + 1, np.int64), np.empty(len(types), np.bool_)
    keys, amounts = np.empty(size, np.uint64), np.empty(size, np.float32)
    count = _token_features(
        types, values, layout.sentences, layout.documents, links, places, own, n_pairs,
        gazetteer.trie.cells, gazetteer.entries, sources, offsets, keys, amounts, listed,
    )  # fmt: skip
    return TokenFeatures(own[:n_pairs], places, offsets, keys[:count], amounts[:count], listed)


@kernel
def _own_keys(
    types: NDArray,
    values: NDArray,
    sentences: NDArray,
    terms: NDArray,
    salts: NDArray,
    places: NDArray,
    columns: NDArray,
    own: NDArray,
) -> None:
    """Each template's key at each word, in `own[template, places[word]]`.

    With the sentences' edges written out, a template is a few vectorised passes over columns.
    """
    place = 0
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        for i in range(start if sentence else start - REACH, end + REACH):
            word_type = np.uint32(type_at(types, i, start, end))
            for column in range(FIRST_TERM_COLUMN, len(columns)):
                columns[np.uint64(column), np.uint64(place)] = values[word_type, np.uint64(column)]
            if start <= i < end:
                places[i] = place
            place += 1
    for template in range(len(terms)):
        keys = own[template, REACH:]
        for i in range(place - 2 * REACH):
            keys[i] = salts[template]
        for term in range(MAX_TERMS):
            if terms[template, term, 0] >= 0:
                read = columns[terms[template, term, 0], REACH + terms[template, term, 1] :]
                for i in range(place - 2 * REACH):
                    keys[i] = mix(keys[i], read[i]) if min(keys[i], read[i]) != NONE else NONE


@kernel
def _token_features(
    types: NDArray,
    values: NDArray,
    sentences: NDArray,
    documents: NDArray,
    links: NDArray,
    places: NDArray,
    own: NDArray,
    n_pairs: int,
    trie: NDArray,
    entries: NDArray,
    sources: NDArray,
    offsets: NDArray,
    keys: NDArray,
    amounts: NDArray,
    listed: NDArray,
) -> int:
    count = document = name_start = name_end = entry = 0
    exact = False
    for sentence in range(len(sentences) - 1):
        while sentence >= documents[document + 1]:
            document += 1
        for i in range(sentences[sentence], sentences[sentence + 1]):
            offsets[i] = count
            if i >= name_end and values[types[i], LISTED_COLUMN] != NONE:
                name_start, end = i, sentences[sentence + 1]
                name_end, entry, exact = longest_name(
                    types, values, i, end, trie, entries, sources[document]
                )
            listed[i] = i < name_end
            for feature in range(_N_NAME_FEATURES if listed[i] else 0):
                label, case = entries[entry, 0], values[types[i], CASE_COLUMN]
                keys[count] = name_key(
                    feature, label, i == name_start, i + 1 == name_end, exact, case
                )
                amounts[count] = 1
                count += 1

            local, found = count, 0
            for side in range(2 if len(links) else 0):
                other = links[i, side]
                for _ in range(MAX_OCCURRENCES):
                    if other < 0 or abs(other - i) > CONTEXT_WINDOW:
                        break
                    for template in range(n_pairs, len(own)):
                        keys[count] = own[template, places[other]]
                        count += 1
                    other, found = links[other, side], found + 1
            for k in range(local, count):
                amounts[k] = 1 / np.sqrt(np.float32(found))
    offsets[len(types)] = count
    return count


def document_keys(
    types: NDArray, values: NDArray, documents: NDArray, column: int
) -> NDArray[np.uint64]:
    """A key for each document, from one attribute of its tokens."""
    keys = np.empty(len(documents) - 1, np.uint64)
    _document_keys(types, values, documents, column, keys)
    return keys


@kernel
def _document_keys(
    types: NDArray, values: NDArray, bounds: NDArray, column: int, keys: NDArray
) -> None:
    for document in range(len(keys)):
        keys[document] = SEED
        for i in range(bounds[document], bounds[document + 1]):
            keys[document] = mix(keys[document], values[types[i], column])
