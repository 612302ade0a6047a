"""The local inverse Simpson's index (Korsunsky et al. 2019): how many groups surround a cell."""

import numpy as np

from bench.numerics.affinities import lisi_weights
from bench.numerics.compute import run_tasks
from bench.numerics.groups import counts_by_group
from bench.numerics.neighbours import Neighbours

NEIGHBOURS = 90
_TASK_ROWS = 1024


def scaled_lisi(
    neighbours: Neighbours, groupings: list[np.ndarray], perplexity: float, *, threads: int = 1
) -> np.ndarray:
    """LISI, from 0 (one group nearby) to 1 (all, in equal parts): groupings × cells.

    Each grouping codes the cells into two or more groups. One weighting serves them all.
    """
    sizes = [int(groups.max()) + 1 for groups in groupings]
    scaled = np.empty((len(groupings), len(neighbours.indices)))

    def measure(start: int) -> None:
        rows = slice(start, start + _TASK_ROWS)
        weights = lisi_weights(neighbours.distances[rows], perplexity)
        for values, groups, n_groups in zip(scaled, groupings, sizes, strict=True):
            shares = counts_by_group(groups[neighbours.indices[rows, 1:]], n_groups, weights)
            values[rows] = (1 / np.square(shares).sum(axis=1) - 1) / (n_groups - 1)

    run_tasks(measure, range(0, scaled.shape[1], _TASK_ROWS), threads)
    return scaled.clip(0, 1)
