"""Tokenising each distinct run of text between spaces once.

A dict would do, but making a string of every word only to look it up is slow.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from numba import njit


def _kernel(function: Callable[..., Any]) -> Any:
    try:
        return njit(cache=True)(function)
    except RuntimeError:  # There is nowhere to write the cache.
        return njit(function)


class ChunkCache:
    """`tokenise` gives a chunk's tokens as packed int32. A full cache starts afresh."""

    def __init__(self, tokenise: Callable[[str], bytes], capacity: int = 1 << 21) -> None:
        self._tokenise = tokenise
        self._capacity = capacity
        self._reset(0)

    def _reset(self, n_bytes: int) -> None:
        capacity = max(self._capacity, n_bytes)
        self._slots = np.zeros(2 << (capacity - 1).bit_length(), np.int32)
        self._letters = np.empty(16 * capacity, np.uint8)
        self._letter_ends = np.zeros(capacity + 1, np.int64)
        self._token_ends = np.zeros(capacity + 1, np.int64)
        self._tokens = bytearray()
        self._size = 0

    def tokens(self, text: str) -> np.ndarray:
        """The tokens of all the chunks of `text`, which ASCII whitespace separates."""
        data = np.frombuffer(f"{text} ".encode(errors="surrogatepass"), np.uint8)
        # The kernel checks no bounds, so leave room for every chunk to be new.
        used = self._letter_ends[self._size]
        if self._size + len(data) >= len(self._letter_ends) or used + len(data) > len(
            self._letters
        ):
            self._reset(len(data))
        old = self._size
        chunks, self._size = _look_up(data, self._slots, self._letters, self._letter_ends, old)
        letters = self._letters[self._letter_ends[old] : self._letter_ends[self._size]].tobytes()
        new = list(map(self._tokenise, letters.decode(errors="surrogatepass").split(" ")[:-1]))
        ends = accumulate(map(len, new), initial=len(self._tokens))
        self._token_ends[old : self._size + 1] = np.fromiter(ends, np.int64) // 4
        self._tokens += b"".join(new)
        return _expand(chunks, self._token_ends, np.frombuffer(self._tokens, np.int32))


@_kernel
def _look_up(
    data: np.ndarray, slots: np.ndarray, letters: np.ndarray, ends: np.ndarray, size: int
) -> tuple[np.ndarray, int]:
    """Number the chunks of `data`, from 1. Writes new ones to `slots`, `letters` and `ends`.

    Chunk n is `letters[ends[n - 1] : ends[n]]`, with a space after it. Matches are compared byte
    by byte, so a clash of hashes cannot spoil a count.
    """
    chunks = np.empty(len(data) // 2, np.int32)
    mask = len(slots) - 1
    count = start = code = 0
    for end in range(len(data)):
        byte = data[end]
        if byte != 32 and not 9 <= byte <= 13:
            code = (code * 16_777_619 + byte) & 0xFFFFFFFF
            continue
        length = end - start
        if length > 0:
            slot = (code * 0x5BD1E995 >> 24) & mask
            while slots[slot] != 0:
                chunk = slots[slot]
                first = ends[chunk - 1]
                if ends[chunk] - first == length + 1:
                    same = 0
                    while same < length and letters[first + same] == data[start + same]:
                        same += 1
                    if same == length:
                        break
                slot = (slot + 1) & mask
            if slots[slot] == 0:
                for i in range(length):
                    letters[ends[size] + i] = data[start + i]
                letters[ends[size] + length] = 32
                size += 1
                ends[size] = ends[size - 1] + length + 1
                slots[slot] = size
            chunks[count] = slots[slot]
            count += 1
        start, code = end + 1, 0
    return chunks[:count], size


@_kernel
def _expand(chunks: np.ndarray, ends: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    total = 0
    for chunk in chunks:
        total += ends[chunk] - ends[chunk - 1]
    result = np.empty(total, np.int32)
    place = 0
    for chunk in chunks:
        for i in range(ends[chunk - 1], ends[chunk]):
            result[place] = tokens[i]
            place += 1
    return result
