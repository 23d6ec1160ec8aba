"""BILOU tags as numbers.

With n labels, 0 is O, and then come n each of U, B, I and L. The tags that may follow a finished
entity (O, U, B) are thus one run, which the decoder reads as one block.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

OUTSIDE = 0
UNKNOWN = -1
UNIT, BEGIN, INSIDE, LAST = range(4)


def tag_count(n_labels: int) -> int:
    return 4 * n_labels + 1


def tag_names(labels: Sequence[str]) -> list[str]:
    return ["O", *(f"{position}-{label}" for position in "UBIL" for label in labels)]


def to_tags(spans: NDArray, length: int, n_labels: int) -> NDArray[np.int32]:
    """Tags [length] for disjoint spans [n, 3] of (start, end, label)."""
    tags = np.zeros(length, np.int32)
    for start, end, label in spans.tolist():
        tags[start:end] = 1 + INSIDE * n_labels + label
        tags[end - 1] = 1 + LAST * n_labels + label
        tags[start] = 1 + (BEGIN if end - start > 1 else UNIT) * n_labels + label
    return tags


def to_spans(tags: NDArray, n_labels: int) -> NDArray[np.int64]:
    """Spans [n, 3] of (start, end, label) for a legal sequence of tags."""
    at = np.flatnonzero(tags > OUTSIDE)
    position, label = np.divmod(tags[at] - 1, n_labels)
    opens = position <= BEGIN
    closes = (position == UNIT) | (position == LAST)
    return np.column_stack([at[opens], at[closes] + 1, label[opens]])
