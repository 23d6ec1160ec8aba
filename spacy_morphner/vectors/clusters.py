"""k-means over word vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .table import unit_rows

# The most frequent words have the best vectors, and fitting on them alone is quicker.
_FITTED_WORDS = 50_000
_BLOCK = 8192


@dataclass
class Clusters:
    mean: NDArray[np.float32]
    centroids: list[NDArray[np.float32]]
    """For each size, unit rows [k, dimensions]."""
    ids: NDArray[np.uint16]
    """[words, sizes]"""


def cluster(vectors: NDArray, sizes: Sequence[int]) -> Clusters:
    """Cluster rows, given most frequent first, by direction. The result is repeatable."""
    import faiss

    mean = vectors[:_FITTED_WORDS].mean(axis=0, dtype=np.float64).astype(np.float32)
    fitted = unit_rows(vectors[:_FITTED_WORDS], mean)
    fits = []
    for size in sizes:
        kmeans = faiss.Kmeans(
            fitted.shape[1],
            min(size, len(fitted)),
            niter=6,
            spherical=True,
            min_points_per_centroid=1,
            max_points_per_centroid=len(fitted),
        )
        kmeans.train(fitted)
        fits.append(kmeans)
    ids = np.zeros((len(vectors), len(sizes)), np.uint16)
    for start in range(0, len(vectors), _BLOCK):
        block = unit_rows(vectors[start : start + _BLOCK], mean)
        for column, kmeans in enumerate(fits):
            ids[start : start + _BLOCK, column] = kmeans.assign(block)[1]
    return Clusters(mean, [np.array(kmeans.centroids) for kmeans in fits], ids)
