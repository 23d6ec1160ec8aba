"""Feature keys: those of a word type, and those that a token has from the words around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .gazetteer import FEATURES, Gazetteer, longest_name, name_key
from .hashing import NONE, SEED, cell_of, mix, put
from .jit import helper, kernel
from .layout import Layout
from .templates import CASE_COLUMN, LISTED_COLUMN, MATCH_COLUMN, MAX_TERMS, Templates

# Word types that every table starts with.
BEFORE, AFTER, ADDED_STOP = range(3)
import os

CONTEXT_WINDOW = int(os.environ.get("CW", 200))
# On each side. It keeps the work linear when one word is repeated.
MAX_OCCURRENCES = int(os.environ.get("MO", 4))
_POWER = float(os.environ.get("CP", 0.5))
_N_NAME_FEATURES = len(FEATURES)


class TokenFeatures(NamedTuple):
    offsets: NDArray[np.int64]
    """[words + 1] where each word's features start."""
    keys: NDArray[np.uint64]
    """Pair templates, then name features, then context templates for each other occurrence."""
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
    return BEFORE if i < start else AFTER if i >= end else types[i]


def occurrences(
    types: NDArray, values: NDArray, layout: Layout, column: int, window: int
) -> NDArray[np.int32]:
    """[words, 2]: the previous and next word of the document with the same value, or -1."""
    links = np.full((len(types), 2), -1, np.int32)
    cells = np.zeros((1 << (2 * min(len(types), len(values))).bit_length(), 2), np.uint64)
    _link(types, values, layout.sentences, layout.documents, column, window, cells, links)
    return links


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
    pairs, context = templates.pairs, templates.context
    links = occurrences(types, values, layout, MATCH_COLUMN, CONTEXT_WINDOW if context.names else 0)
    size = len(types) * (len(pairs.names) + _N_NAME_FEATURES)
    size += np.count_nonzero(links >= 0) * MAX_OCCURRENCES * len(context.names)
    offsets = np.empty(len(types) + 1, np.int64)
    keys, amounts = np.empty(size, np.uint64), np.empty(size, np.float32)
    listed = np.empty(len(types), np.bool_)
    _token_features(
        types, values, layout.sentences, layout.documents, links, np.empty(len(types), np.int32),
        pairs.terms, pairs.salts, context.terms, context.salts,
        gazetteer.trie.cells, gazetteer.entries, sources, offsets, keys, amounts, listed,
    )  # fmt: skip
    return TokenFeatures(offsets, keys[: offsets[-1]], amounts[: offsets[-1]], listed)


@helper
def _add_keys(
    types: NDArray,
    values: NDArray,
    i: int,
    start: int,
    end: int,
    terms: NDArray,
    salts: NDArray,
    keys: NDArray,
    count: int,
) -> int:
    for template in range(len(terms)):
        key = salts[template]
        for term in range(MAX_TERMS):
            if terms[template, term, 0] < 0:
                break
            word_type = np.uint32(type_at(types, i + terms[template, term, 1], start, end))
            value = values[word_type, np.uint32(terms[template, term, 0])]
            key = mix(key, value) if value != NONE and key != NONE else NONE
        keys[count + template] = key
    return count + len(terms)


@kernel
def _token_features(
    types: NDArray,
    values: NDArray,
    sentences: NDArray,
    documents: NDArray,
    links: NDArray,
    sentence_of: NDArray,
    pair_terms: NDArray,
    pair_salts: NDArray,
    context_terms: NDArray,
    context_salts: NDArray,
    trie: NDArray,
    entries: NDArray,
    sources: NDArray,
    offsets: NDArray,
    keys: NDArray,
    amounts: NDArray,
    listed: NDArray,
) -> None:
    for sentence in range(len(sentences) - 1):
        for i in range(sentences[sentence], sentences[sentence + 1]):
            sentence_of[i] = sentence
    count = 0
    for document in range(len(documents) - 1):
        name_start = name_end = entry = 0
        exact = False
        for i in range(sentences[documents[document]], sentences[documents[document + 1]]):
            start, end = sentences[sentence_of[i]], sentences[sentence_of[i] + 1]
            offsets[i] = count
            count = _add_keys(types, values, i, start, end, pair_terms, pair_salts, keys, count)

            if i >= name_end and values[types[i], LISTED_COLUMN] != NONE:
                name_start = i
                name_end, entry, exact = longest_name(
                    types, values, i, end, trie, entries, sources[document]
                )
            listed[i] = i < name_end
            if listed[i]:
                label, case = entries[entry, 0], values[types[i], CASE_COLUMN]
                for feature in range(_N_NAME_FEATURES):
                    keys[count] = name_key(
                        feature, label, i == name_start, i + 1 == name_end, exact, case
                    )
                    count += 1
            local = count

            found = 0
            for side in range(2):
                other = links[i, side]
                for _ in range(MAX_OCCURRENCES):
                    if other < 0 or abs(other - i) > CONTEXT_WINDOW:
                        break
                    start, end = sentences[sentence_of[other]], sentences[sentence_of[other] + 1]
                    count = _add_keys(
                        types, values, other, start, end, context_terms, context_salts, keys, count
                    )
                    other, found = links[other, side], found + 1
            for k in range(offsets[i], local):
                amounts[k] = 1
            if found:
                share = found**-_POWER
                for k in range(local, count):
                    amounts[k] = share
    offsets[len(types)] = count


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
