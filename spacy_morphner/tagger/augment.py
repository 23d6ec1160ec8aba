"""Sentences as they might have been typed, chosen anew at each update."""

import numpy as np
from numpy.typing import NDArray

from ..scheme import to_spans
from .layout import Layout
from .lexicon import CASELESS, NO_DIACRITICS


def choose_styles(
    layout: Layout, caseless: float, no_diacritics: float, random: np.random.Generator
) -> NDArray[np.uint8]:
    """A style for each sentence: these shares of them lose their case, or their diacritics."""
    n = len(layout.caseless)
    styles = CASELESS * (layout.caseless | (random.random(n) < caseless))
    return (styles + NO_DIACRITICS * (random.random(n) < no_diacritics)).astype(np.uint8)


def swap_names(types, gold, n_labels, caseless, share, random):
    spans = to_spans(gold, n_labels)
    spans = spans[random.random(len(spans)) < share]
    length = spans[:, 1] - spans[:, 0]
    group = (length * n_labels + spans[:, 2]) * 2 + caseless[types[spans[:, 0]]]
    a = np.argsort(group, kind="stable")
    b = np.lexsort([random.random(len(spans)), group])
    within = np.arange(length.sum()) - np.repeat(np.cumsum(length[a]) - length[a], length[a])
    types[np.repeat(spans[a, 0], length[a]) + within] = types[
        np.repeat(spans[b, 0], length[a]) + within
    ]
