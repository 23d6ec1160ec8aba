"""Sentences as they might have been typed, chosen anew at each update."""

import numpy as np
from numpy.typing import NDArray

from .layout import Layout
from .lexicon import CASELESS, NO_DIACRITICS


def choose_styles(
    layout: Layout, caseless: float, no_diacritics: float, random: np.random.Generator
) -> NDArray[np.uint8]:
    """A style for each sentence: these shares of them lose their case, or their diacritics."""
    n = len(layout.caseless)
    styles = CASELESS * (layout.caseless | (random.random(n) < caseless))
    return (styles + NO_DIACRITICS * (random.random(n) < no_diacritics)).astype(np.uint8)
