"""Principal-component regression on the batch (Büttner et al. 2019), over every component."""

import numpy as np

from bench.errors import NotApplicable
from bench.numerics.groups import cells_by_label
from bench.numerics.neighbours import unit_exponent


def batch_share(points: np.ndarray, batches: np.ndarray) -> float:
    """The share of the variance that lies between batches.

    With every component kept, PCA only rotates the points, so it is left out.

    >>> batch_share(np.array([[0.0], [2], [4], [6]]), np.array([0, 0, 1, 1]))
    0.8
    """
    centred = np.ldexp(points, unit_exponent(points), dtype=np.float64)
    centred -= centred.mean(axis=0)
    between = sum(
        np.square(centred[cells].sum(axis=0)).sum() / len(cells)
        for cells in cells_by_label(batches)
    )
    return float(between / np.square(centred).sum()) if (points != points[0]).any() else 0.0


def pcr_comparison(points: np.ndarray, batches: np.ndarray, before: float) -> float:
    """How much of `before`, the `batch_share` of the unintegrated data, has been removed."""
    if before < 1e-12:
        raise NotApplicable("The batches don't differ in the unintegrated data.")
    return max(1 - batch_share(points, batches) / before, 0.0)
