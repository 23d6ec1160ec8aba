"""A trained perceptron's weights, packed for tagging and storing."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .hashing import KeyIndex
from .jit import helper

_COUNT_BITS = 16


@dataclass
class SparseWeights:
    """For each feature key, a run of weights. Most features bear on only a few tags."""

    keys: NDArray[np.uint64]
    counts: NDArray[np.uint16]
    entries: NDArray[np.int16]
    """[weights, 2] of (column, weight in units of `Weights.unit`)."""
    index: KeyIndex = field(init=False)

    def __post_init__(self) -> None:
        starts = np.cumsum(self.counts, dtype=np.int64) - self.counts
        self.index = KeyIndex.of(self.keys, starts << _COUNT_BITS | self.counts)

    def row(self, key: np.uint64, width: int) -> NDArray[np.float64]:
        """One feature's weights, written out."""
        row, run = np.zeros(width), int(self.index.find(np.array([key]))[0])
        if run >= 0:
            start, count = divmod(run, 1 << _COUNT_BITS)
            np.add.at(row, *self.entries[start : start + count].T)
        return row


@dataclass
class Weights:
    """Columns are padded tags, for word features in WINDOW blocks."""

    word: SparseWeights
    token: SparseWeights
    unit: float
    dense: NDArray[np.float32]
    """[2 * vector width, WINDOW * padded tags]: for all text, then for caseless text alone."""
    transitions: NDArray[np.float32]


@helper
def run_start(run: int) -> int:
    return run >> _COUNT_BITS


@helper
def add_run(target: NDArray, row: int, entries: NDArray, run: int, amount: float) -> None:
    """Add the weights of a feature, whose number in `SparseWeights.index` is `run`, to a row."""
    start = np.uint64(run_start(run))
    for k in range(start, start + np.uint64(run & (1 << _COUNT_BITS) - 1)):
        target[np.uint64(row), np.uint16(entries[k, 0])] += np.float32(amount) * np.float32(
            entries[k, 1]
        )
