"""A trained tagger, and tagging through the table of scores for each word type."""

import threading
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scheme import OUTSIDE, tag_count, to_spans
from .arrays import grown
from .decoders import HISTORY_WINDOW, add_backward, force, greedy, make_legal, viterbi
from .emissions import add_vector, sum_window
from .features import TokenFeatures, occurrences, token_features, type_at
from .hashing import LOOKAHEAD
from .jit import helper, kernel, padded, prefetch
from .layout import END, FIRST, NAME_END, Layout
from .lexicon import Describer, Description, Lexicon, Tokens
from .templates import REACH, STEM_COLUMN, WINDOW
from .weights import Weights, add_run, run_start

# When the table of types is this large, it is emptied. Frequent words are back at once.
_MAX_TABLE_BYTES = 128 << 20
MAX_LABELS = 1000
_NO_LINKS = np.zeros((0, 2), np.int32)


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
        self.rows = np.zeros((0, WINDOW * padded(tag_count(len(model.labels)))), np.float32)
        super().__init__(model.describer)

    def _store(self, first: int, new: Description) -> None:
        super()._store(first, new)
        self.rows = grown(self.rows, first + len(new.kinds))
        word = self.weights.word
        runs = word.index.find(new.keys.ravel()).reshape(new.keys.shape)
        _score_types(
            runs,
            word.entries,
            self.weights.unit,
            new.vectors,
            new.caseless,
            self.weights.dense,
            self.rows,
            first,
        )

    @property
    def size(self) -> int:
        return self.index.count * (self.rows[0].nbytes + self.values[0].nbytes)


@kernel
def _score_types(
    runs: NDArray,
    entries: NDArray,
    unit: float,
    vectors: NDArray,
    caseless: NDArray,
    dense: NDArray,
    rows: NDArray,
    first: int,
) -> None:
    for word in range(len(runs)):
        for column in range(rows.shape[1]):
            rows[np.uint64(first + word), column] = 0
        for k in range(runs.shape[1]):
            prefetch(entries, 2 * run_start(max(runs[min(word + 1, len(runs) - 1), k], 0)))
            if runs[word, k] >= 0:
                add_run(rows, first + word, entries, runs[word, k], unit)
        for block in range(1 + caseless[word]):
            add_vector(rows, first + word, vectors, word, dense, block * vectors.shape[1])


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
        spans = to_spans(tagging.tags, len(self.model.labels))
        least = tagging.leads[:0]
        if leads and len(spans):
            least = np.minimum.reduceat(np.append(tagging.leads, 0), spans[:, :2].ravel())[::2]
        spans[:, 0] = tagging.layout.words[spans[:, 0], FIRST]
        spans[:, 1] = tagging.layout.words[spans[:, 1] - 1, NAME_END]
        return Entities(spans, least)

    def tag(self, tokens: Tokens, blocked: NDArray | None, leads: bool) -> Tagging:
        model, describer, weights = self.model, self.model.describer, self.model.weights
        with self.lock:
            if self.table.size > _MAX_TABLE_BYTES:
                self._table = None
            table = self.table
            layout, token_types = table.lay_out(tokens)
            types = table.word_types(tokens, layout, token_types, layout.caseless.view(np.uint8))
            values, rows = table.values, table.rows
        no_source = np.ones(len(layout.documents), np.uint64)
        features = token_features(
            types, values, layout, describer.templates, describer.gazetteer, no_source
        )
        links = history_links(model.decoder, describer, types, values, layout)
        first, end = layout.words[:, FIRST], layout.words[:, END]
        outside = first == end
        if blocked is not None:
            before = np.concatenate([[0], np.cumsum(blocked)])
            outside |= before[layout.words[:, NAME_END]] > before[first]
        longest = int(np.diff(layout.sentences).max(initial=0))
        scratch = np.empty((2, longest, rows.shape[1] // WINDOW), np.float32)
        tags, given = np.empty((2, len(types)), np.int32)
        out = np.empty(len(types) if leads else 0, np.float32)
        _tag(
            types, layout.sentences, rows, features.offsets, weights.token.index.find(features.keys),
            features.amounts, weights.token.entries, weights.unit, weights.transitions,
            len(model.labels), model.decoder == "greedy", links, outside,
            np.empty(longest + 2 * REACH, np.int64), scratch[0], scratch[1], given, tags, out,
        )  # fmt: skip
        return Tagging(layout, types, features, tags, given, links, out)


def history_links(
    decoder: str, describer: Describer, types: NDArray, values: NDArray, layout: Layout
) -> NDArray[np.int32]:
    if decoder != "greedy":
        return _NO_LINKS
    window = HISTORY_WINDOW if describer.templates.history else 0
    return occurrences(types, values, layout, STEM_COLUMN, window)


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
    offsets: NDArray,
    runs: NDArray,
    amounts: NDArray,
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
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        n = np.int64(end - start)
        for i in range(n + 2 * REACH):
            window[i] = type_at(types, start + i - REACH, start, end)
        sum_window(rows, window, n, scores)
        for i in range(n):
            for k in range(offsets[start + i], offsets[start + i + 1]):
                prefetch(entries, 2 * run_start(max(runs[min(k + LOOKAHEAD, len(runs) - 1)], 0)))
                if runs[k] >= 0:
                    add_run(scores, i, entries, runs[k], unit * amounts[k])
            if outside[start + i]:
                force(scores, i, OUTSIDE)
        if is_greedy:
            greedy(scores, start, n, transitions, n_labels, links, given)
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
