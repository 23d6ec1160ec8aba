"""A trained tagger, and tagging through the table of scores for each word type."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scheme import BEGIN, LAST, OUTSIDE, UNIT, UNKNOWN, tag_count
from .arrays import aligned_zeros, grown
from .decoders import (
    MAX_HISTORY,
    add_backward,
    add_history,
    force,
    greedy,
    history,
    make_legal,
    viterbi,
)
from .emissions import add_vector, sum_window
from .features import ADDED_STOP, TokenFeatures, history_links, token_features, type_at
from .hashing import LOOKAHEAD
from .jit import LANES, helper, kernel, padded, splat, store
from .layout import FIRST, NAME_END, Layout
from .lexicon import Describer, Description, Lexicon, Tokens
from .templates import REACH, WINDOW
from .weights import Weights, add_feature, expect_feature

# When the table of types is this large, it is emptied. Frequent words are back at once.
_MAX_TABLE_BYTES = 96 << 20
MAX_LABELS = 1000


@dataclass
class Model:
    labels: list[str]
    decoder: str
    describer: Describer
    weights: Weights
    calibration: tuple[float, float]
    """Slope and intercept from an entity's lead to the log-odds that it is right."""


class TypeScores(Lexicon):
    """For each type, all that its word features and vector add to the tags around it."""

    def __init__(self, model: Model) -> None:
        self.weights = model.weights
        width = WINDOW * padded(tag_count(len(model.labels)))
        # Memory is taken only as it is used, and growing would mean copying.
        room = 3 * _MAX_TABLE_BYTES // 2 // (4 * width)
        self.rows = aligned_zeros((room, width))
        super().__init__(model.describer, room)

    def _store(self, first: int, new: Description) -> None:
        super()._store(first, new)
        self.rows = grown(self.rows, first + len(new.kinds))
        word = self.weights.word
        found = word.index.find(new.keys.ravel()).reshape(new.keys.shape)
        _score_types(
            found,
            word.rows,
            word.entries,
            self.weights.unit,
            new.vectors,
            self.weights.dense,
            self.rows,
            first,
        )

    @property
    def size(self) -> int:
        return self.index.count * (self.rows[0].nbytes + self.values[0].nbytes)


@kernel
def _score_types(
    found: NDArray,
    weights: NDArray,
    entries: NDArray,
    unit: float,
    vectors: NDArray,
    dense: NDArray,
    rows: NDArray,
    first: int,
) -> None:
    for word in range(len(found)):
        for column in range(0, rows.shape[1], LANES):
            store(rows, first + word, column, splat(0))
        for k in range(found.shape[1]):
            expect_feature(weights, found[min(word + 1, len(found) - 1), k])
            if found[word, k] >= 0:
                add_feature(rows, first + word, weights, entries, found[word, k], unit)
        add_vector(rows, first + word, vectors, word, dense)


class Tagging(NamedTuple):
    """Everything about one tagged batch."""

    layout: Layout
    types: NDArray[np.int32]
    features: TokenFeatures
    tags: NDArray[np.int32]
    given: NDArray[np.int32]
    """The greedy decoder's tags before they were made legal; with Viterbi, the tags."""
    links: NDArray[np.int32]
    leads: NDArray[np.float32]
    """How far each tag is ahead of the best other, if asked for."""


class Entities(NamedTuple):
    spans: NDArray[np.int64]
    """[entities, 3] of (first token, end token, label)."""
    leads: NDArray[np.float32]
    """How far each is ahead of the best path without it, if asked for."""


class Tagger:
    """Tags with a model. Its table is a cache: no result depends on what was tagged before."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.lock = threading.RLock()
        self._table: TypeScores | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model,)

    @property
    def table(self) -> TypeScores:
        if self._table is None:
            self._table = TypeScores(self.model)
        return self._table

    def entities(
        self, tokens: Tokens, blocked: NDArray | None = None, leads: bool = False
    ) -> Entities:
        """The entities of a batch. None covers a token that `blocked` marks."""
        tagging = self.tag(tokens, blocked, leads)
        spans = np.empty((len(tagging.tags), 3), np.int64)
        least = np.empty(len(tagging.leads), np.float32)
        count = _entities(
            tagging.tags, len(self.model.labels), tagging.layout.words, tagging.leads, spans, least
        )
        return Entities(spans[:count], least[:count])

    def tag(self, tokens: Tokens, blocked: NDArray | None, leads: bool) -> Tagging:
        model, describer, weights = self.model, self.model.describer, self.model.weights
        with self.lock:
            if self.table.size > _MAX_TABLE_BYTES:
                self._table = None
            table = self.table
            layout, token_types = table.lay_out(tokens)
            types = table.word_types(tokens, layout, token_types, layout.caseless.view(np.uint8))
            values, rows = table.values, table.rows
        no_source = np.zeros(len(layout.documents), np.uint64)
        features = token_features(
            types, values, layout, describer.templates, describer.gazetteer, no_source
        )
        links = history_links(types, values, layout, describer.templates)
        outside = types == ADDED_STOP
        if blocked is not None:
            before = np.concatenate([[0], np.cumsum(blocked)])
            outside |= before[layout.words[:, NAME_END]] > before[layout.words[:, FIRST]]
        longest = layout.longest
        scratch = np.empty((2, longest, rows.shape[1] // WINDOW), np.float32)
        tags, given = np.empty((2, len(types)), np.int32)
        out = np.empty(len(types) if leads else 0, np.float32)
        window, token = np.empty(longest + MAX_HISTORY, np.int64), weights.token
        pairs = token.index.find(features.pairs.ravel()).reshape(features.pairs.shape)
        _tag(
            types, layout.sentences, rows, pairs, features.places, features.offsets,
            token.index.find(features.keys), features.amounts, token.rows, token.entries,
            weights.unit, weights.transitions, len(model.labels), model.decoder == "greedy", links,
            outside, window, scratch[0], scratch[1], given, tags, out,
        )  # fmt: skip
        return Tagging(layout, types, features, tags, given, links, out)


@helper
def _lead(scores: NDArray, i: int, tag: int, n_tags: int) -> float:
    other = -np.inf
    for k in range(n_tags):
        if k != tag:
            other = max(other, scores[i, k])
    return scores[i, tag] - other


@kernel
def _tag(
    types: NDArray,
    sentences: NDArray,
    rows: NDArray,
    pairs: NDArray,
    places: NDArray,
    offsets: NDArray,
    others: NDArray,
    amounts: NDArray,
    weights: NDArray,
    entries: NDArray,
    unit: float,
    transitions: NDArray,
    n_labels: int,
    is_greedy: bool,
    links: NDArray,
    outside: NDArray,
    window: NDArray,
    scores: NDArray,
    lattice: NDArray,
    given: NDArray,
    tags: NDArray,
    leads: NDArray,
) -> None:
    """`window` is room to list rows in: those of a sentence's types, then of a word's history."""
    for i in range(len(given)):
        given[i] = UNKNOWN
    for sentence in range(len(sentences) - 1):
        start, end = np.int64(sentences[sentence]), np.int64(sentences[sentence + 1])
        n = end - start
        for i in range(n + 2 * REACH):
            window[i] = type_at(types, start + i - REACH, start, end)
        sum_window(rows, window, n, scores)
        for template in range(len(pairs)):
            found = pairs[template, places[start] :]
            for i in range(n):
                expect_feature(weights, found[min(i + LOOKAHEAD, len(found) - 1)])
                add_feature(scores, i, weights, entries, found[i], unit)
        for i in range(n):
            for k in range(offsets[start + i], offsets[start + i + 1]):
                expect_feature(weights, others[min(k + LOOKAHEAD, len(others) - 1)])
                add_feature(scores, i, weights, entries, others[k], unit * amounts[k])
            if not is_greedy:
                count = history(links, given, start + i, start, len(given), n_labels, window)
                add_history(scores, i, transitions, window, count, False)
            if outside[start + i]:
                force(scores, i, OUTSIDE)
        if is_greedy:
            greedy(scores, start, n, transitions, n_labels, links, given, window, given[start:])
            make_legal(given[start:], n, n_labels, tags[start:])
        else:
            viterbi(scores, n, transitions, n_labels, lattice, tags[start:])
            for i in range(start, end):
                given[i] = tags[i]
            if len(leads):
                add_backward(scores, n, transitions, n_labels, lattice)
        if len(leads):
            for i in range(n):
                leads[start + i] = _lead(
                    scores if is_greedy else lattice, i, given[start + i], 4 * n_labels + 1
                )


@kernel
def _entities(
    tags: NDArray, n_labels: int, words: NDArray, leads: NDArray, spans: NDArray, least: NDArray
) -> int:
    """Write each entity's tokens and label, and its words' least lead. Return how many
    there are."""
    count = 0
    for i in range(len(tags)):
        if tags[i] != OUTSIDE:
            position, label = divmod(tags[i] - 1, n_labels)
            opens = position in (UNIT, BEGIN)
            if opens:
                spans[count, 0], spans[count, 2] = words[i, FIRST], label
            if len(leads):
                least[count] = leads[i] if opens else min(least[count], leads[i])
            if position in (UNIT, LAST):
                spans[count, 1] = words[i, NAME_END]
                count += 1
    return count
