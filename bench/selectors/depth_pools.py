"""Pools of cells with nearly equal depth, which shorten any sum that depends on depth alone."""

import numpy as np

# A pool's width in log depth. It changes a sum by about width² / 24, which is a millionth.
_LOG_WIDTH = 0.005


def depth_pools(depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pool's geometric mean depth, and its number of cells."""
    log_depths = np.log(depths)
    _, pool, cells = np.unique(log_depths // _LOG_WIDTH, return_inverse=True, return_counts=True)
    return np.exp(np.bincount(pool, log_depths) / cells), cells.astype(float)
