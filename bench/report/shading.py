"""Shades of table cells, as the stylesheet's classes."""

import numpy as np

DEEPEST = 8


def shades(goodness: np.ndarray) -> np.ndarray:
    """A level for each value, from 0 at the least to `DEEPEST` at the greatest; NaN for none."""
    known = goodness[~np.isnan(goodness)]
    if known.size == 0 or known.min() == known.max():
        return np.full(goodness.shape, np.nan)
    return np.floor((goodness - known.min()) / (known.max() - known.min()) * DEEPEST + 0.5)
