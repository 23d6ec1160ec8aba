"""64-bit keys for words and features, and a table from keys to numbers. Key 0 means "none".

Stored models hold these keys, so `mix` is part of the model format.
"""

import numpy as np
from numpy.typing import NDArray

from .jit import helper, kernel, prefetch

NONE = np.uint64(0)
SEED = np.uint64(0x243F6A8885A308D3)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
LOOKAHEAD = 32


@helper
def mix(key: np.uint64, value: int) -> np.uint64:
    mixed = (np.uint64(key) ^ np.uint64(value)) * _GOLDEN
    return (mixed ^ (mixed >> _HALF)) + SEED


@helper
def hash_codes(codes: NDArray, start: int, end: int) -> np.uint64:
    key = SEED
    for i in range(start, end):
        key = mix(key, codes[i])
    return key


@helper
def _home(cells: NDArray, key: np.uint64) -> int:
    return np.int64((key * _GOLDEN) >> _HALF) & (len(cells) - 1)


@helper
def expect(cells: NDArray, key: np.uint64) -> None:
    prefetch(cells, 2 * _home(cells, key))


@helper
def cell_of(cells: NDArray, key: np.uint64) -> int:
    """The cell that holds the key, or the free one where it belongs."""
    cell = _home(cells, key)
    while cells[cell, 0] != key and cells[cell, 0] != NONE:
        cell = (cell + 1) & (len(cells) - 1)
    return cell


@helper
def value_of(cells: NDArray, key: np.uint64) -> int:
    """The key's number, or -1."""
    return np.int64(cells[cell_of(cells, key), 1]) - 1


@helper
def put(cells: NDArray, cell: int, key: np.uint64, value: int) -> None:
    cells[cell, 0] = key
    cells[cell, 1] = value + 1


@kernel
def _find(cells: NDArray, keys: NDArray, out: NDArray) -> None:
    for i in range(len(keys)):
        expect(cells, keys[min(i + LOOKAHEAD, len(keys) - 1)])
        # Two cells settle nearly every key. Reading both costs less than a mispredicted branch.
        key, cell = keys[i], np.uint64(_home(cells, keys[i]))
        after = (cell + np.uint64(1)) & np.uint64(len(cells) - 1)
        a, b = cells[cell, 0], cells[after, 0]
        out[i] = (
            np.int64(cells[cell, 1]) * (a == key)
            + np.int64(cells[after, 1]) * ((b == key) & (a != NONE))
            - 1
        )
        if min(min(a, a ^ key), min(b, b ^ key)) != NONE and key != NONE:
            out[i] = value_of(cells, key)


@kernel
def _insert(cells: NDArray, keys: NDArray, values: NDArray) -> int:
    added = 0
    for i in range(len(keys)):
        expect(cells, keys[min(i + LOOKAHEAD, len(keys) - 1)])
        cell = cell_of(cells, keys[i])
        if cells[cell, 0] != keys[i]:  # Key 0 matches a free cell, and so stays out.
            put(cells, cell, keys[i], values[i])
            added += 1
    return added


@kernel
def _number(
    cells: NDArray, keys: NDArray, start: int, count: int, out: NDArray, firsts: NDArray, base: int
) -> tuple[int, int]:
    for i in range(start, len(keys)):
        expect(cells, keys[min(i + LOOKAHEAD, len(keys) - 1)])
        cell = cell_of(cells, keys[i])
        if cells[cell, 0] != keys[i]:
            if 2 * count >= len(cells):
                return i, count
            put(cells, cell, keys[i], count)
            firsts[count - base] = i
            count += 1
        out[i] = np.int64(cells[cell, 1]) - 1
    return len(keys), count


class KeyIndex:
    """Open addressing over `cells` [capacity, 2] of (key, number + 1), at most half full."""

    def __init__(self) -> None:
        self.cells = np.zeros((16, 2), np.uint64)
        self.count = 0

    @classmethod
    def of(cls, keys: NDArray, values: NDArray) -> "KeyIndex":
        """Of equal keys, the first counts."""
        index = cls()
        index._insert(keys, values, len(keys) * 3 // 2)
        return index

    def _insert(self, keys: NDArray, values: NDArray, room: int) -> None:
        self.cells = np.zeros((max(16, 1 << (2 * room).bit_length()), 2), np.uint64)
        self.count = _insert(self.cells, np.array(keys, np.uint64), values.astype(np.int64))

    def reserve(self, extra: int) -> None:
        if 2 * (self.count + extra) > len(self.cells):
            self._insert(*self.items(), self.count + extra)

    def items(self) -> tuple[NDArray[np.uint64], NDArray[np.int64]]:
        """Keys, in rising order, and their numbers."""
        used = self.cells[self.cells[:, 0] != 0]
        used = used[np.argsort(used[:, 0])]
        return used[:, 0].copy(), used[:, 1].astype(np.int64) - 1

    def find(self, keys: NDArray) -> NDArray[np.int64]:
        out = np.empty(len(keys), np.int64)
        _find(self.cells, keys, out)
        return out

    def number(self, keys: NDArray) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Each key's number, new keys taking the next free ones; and where each new key
        first stood."""
        out, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int64)
        done, base = 0, self.count
        while True:
            done, self.count = _number(self.cells, keys, done, self.count, out, firsts, base)
            if done == len(keys):
                return out, firsts[: self.count - base]
            self.reserve(self.count)
