"""A trained perceptron's weights, packed for tagging and storing."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .arrays import aligned_zeros
from .hashing import KeyIndex
from .jit import LANES, add_product, helper, kernel, load, load_int16, prefetch, splat, store

_COUNT_BITS = 16
_COUNT_MASK = (1 << _COUNT_BITS) - 1
# A feature with a weight in one column of this many is quicker to add as a whole row.
_FULL_ENOUGH = 16


@dataclass
class SparseWeights:
    """For each feature key, a run of weights. Most features bear on only a few tags."""

    keys: NDArray[np.uint64]
    counts: NDArray[np.uint16]
    entries: NDArray[np.int16]
    """[weights, 2] of (column, weight in units of `Weights.unit`)."""
    width: int
    index: KeyIndex = field(init=False)
    """From a key to its place: the start and count of its run, or else its row and a count of 0."""
    rows: NDArray[np.int16] = field(init=False)
    """The fuller runs, written out. Row 0 is zero, and stands for every unknown feature."""

    def __post_init__(self) -> None:
        least = max(self.width // _FULL_ENOUGH, 1)
        self.rows = aligned_zeros((1 + int((self.counts >= least).sum()), self.width), np.int16)
        places = np.empty(len(self.keys), np.int64)
        _place(self.counts, self.entries, least, self.rows, places)
        self.index = KeyIndex.of(self.keys, places)

    def row(self, key: np.uint64) -> NDArray[np.float64]:
        """One feature's weights, written out."""
        start, count = divmod(max(int(self.index.find(np.array([key]))[0]), 0), 1 << _COUNT_BITS)
        row = self.rows[0 if count else start].astype(np.float64)
        np.add.at(row, *self.entries[start : start + count].T)
        return row


@kernel
def _place(counts: NDArray, entries: NDArray, least: int, rows: NDArray, places: NDArray) -> None:
    start = row = 0
    for feature in range(len(counts)):
        count = np.int64(counts[feature])
        places[feature] = start << _COUNT_BITS | count if count else 0
        if count >= least:
            row += 1
            places[feature] = row << _COUNT_BITS
            for k in range(start, start + count):
                rows[row, entries[k, 0]] = entries[k, 1]
        start += count


@dataclass
class Weights:
    """Columns are padded tags, for word features in WINDOW blocks."""

    word: SparseWeights
    token: SparseWeights
    unit: float
    dense: NDArray[np.float32]
    """[vector width, WINDOW * padded tags]"""
    transitions: NDArray[np.float32]


@helper
def expect_feature(rows: NDArray, place: int) -> None:
    prefetch(rows, (max(place, 0) >> _COUNT_BITS) * rows.shape[1] * (place & _COUNT_MASK == 0))


@helper
def add_feature(
    target: NDArray, row: int, rows: NDArray, entries: NDArray, place: int, amount: float
) -> None:
    """Add the weights at a place that `SparseWeights.index` gave to `target[row]`."""
    start, count = max(place, 0) >> _COUNT_BITS, max(place, 0) & _COUNT_MASK
    if count:
        for k in range(np.uint64(start), np.uint64(start + count)):
            target[np.uint64(row), np.uint16(entries[k, 0])] += np.float32(amount) * np.float32(
                entries[k, 1]
            )
    else:
        for column in range(0, rows.shape[1], LANES):
            total = add_product(
                load(target, row, column), splat(amount), load_int16(rows, start, column)
            )
            store(target, row, column, total)
