"""Tag scores from features, for training and tagging alike.

A type's row holds WINDOW blocks of padded tag scores: block s is what the word adds to the token
that sees it at offset s - REACH.
"""

import numpy as np
from numpy.typing import NDArray

from .jit import LANES, add, add_product, helper, load, splat, store
from .templates import REACH, WINDOW


@helper
def add_vector(rows: NDArray, row: int, vectors: NDArray, word: int, dense: NDArray) -> None:
    """`rows[row] += vectors[word] @ dense`, five lanes at a time to keep the processor busy."""
    for column in range(0, rows.shape[1], WINDOW * LANES):
        a = load(rows, row, column)
        b = load(rows, row, column + LANES)
        c = load(rows, row, column + 2 * LANES)
        d = load(rows, row, column + 3 * LANES)
        e = load(rows, row, column + 4 * LANES)
        for i in range(vectors.shape[1]):
            x = splat(vectors[np.uint64(word), i])
            a = add_product(a, x, load(dense, i, column))
            b = add_product(b, x, load(dense, i, column + LANES))
            c = add_product(c, x, load(dense, i, column + 2 * LANES))
            d = add_product(d, x, load(dense, i, column + 3 * LANES))
            e = add_product(e, x, load(dense, i, column + 4 * LANES))
        store(rows, row, column, a)
        store(rows, row, column + LANES, b)
        store(rows, row, column + 2 * LANES, c)
        store(rows, row, column + 3 * LANES, d)
        store(rows, row, column + 4 * LANES, e)


@helper
def sum_window(rows: NDArray, window: NDArray, n: int, scores: NDArray) -> None:
    """Set `scores[:n]` from the rows of a sentence, listed in `window` with REACH more at
    each end."""
    width = scores.shape[1]
    for i in range(n):
        for column in range(0, width, LANES):
            total = load(rows, window[i], column)
            for slot in range(1, 2 * REACH + 1):
                total = add(total, load(rows, window[i + slot], slot * width + column))
            store(scores, i, column, total)


@helper
def add_row(target: NDArray, row: int, source: NDArray, source_row: int, amount: float) -> None:
    """`target[row] += amount * source[source_row]`"""
    scale = splat(amount)
    for i in range(0, source.shape[1], LANES):
        total = add_product(load(target, row, i), scale, load(source, source_row, i))
        store(target, row, i, total)
