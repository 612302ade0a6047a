"""Integration (batch): are the reference's batches mixed? CMS and kBET have files of their own."""

import numpy as np
from scipy import sparse

from bench.errors import NotApplicable
from bench.metrics.atlas.expression import explained_variance
from bench.metrics.embedding.batch import bras_labels
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.groups import cells_by_label, recode
from bench.numerics.neighbours import nearest_neighbours, neighbours_and_silhouettes
from bench.numerics.pca import Matrix

_MIXING_NEIGHBOURS, _MIXING_MEMBER = 300, 5


def variance_by_batch(matrix: Matrix, batches: np.ndarray) -> float:
    return explained_variance(matrix, sparse.eye_array(batches.max() + 1, format="csr")[batches])


def batch_pcr(points: np.ndarray, batches: np.ndarray, before: float) -> float:
    """How much of `before`, the `variance_by_batch` of expression, integration has removed."""
    if before < 1e-12:
        raise NotApplicable("The batches don't differ in expression.")
    return max(1 - variance_by_batch(points, batches) / before, 0)


def batch_asw(
    points: np.ndarray, labels: np.ndarray, batches: np.ndarray, *, threads: int = 1
) -> float:
    """The mean over labels of 1 − |silhouette width|, with batches as the clusters."""

    def overlap(cells: np.ndarray) -> float:
        _, widths = neighbours_and_silhouettes(points[cells], 2, recode(batches[cells]))
        return 1 - np.abs(widths).mean()

    members = cells_by_label(labels)
    counted = [members[label] for label in np.flatnonzero(bras_labels(labels, batches))]
    return float(np.mean(run_tasks(overlap, counted, threads)))


def mixing(points: np.ndarray, batches: np.ndarray, *, threads: int = 1) -> float:
    """Seurat's mixing metric (Stuart et al. 2019), turned so that higher is better."""
    ranks = mixing_ranks(points, batches, threads=threads)
    return 1 - ranks.mean() / min(_MIXING_NEIGHBOURS, len(points))


def mixing_ranks(points: np.ndarray, batches: np.ndarray, *, threads: int = 1) -> np.ndarray:
    """By cell, the median over batches of where their fifth member is among its neighbours."""
    neighbours = nearest_neighbours(points, _MIXING_NEIGHBOURS, threads=threads).indices
    return np.median(_ranks_of_members(neighbours, batches, batches.max() + 1), axis=1)


@kernel
def _ranks_of_members(neighbours: np.ndarray, batches: np.ndarray, n_batches: int) -> np.ndarray:
    cells, k = neighbours.shape
    ranks, met = np.full((cells, n_batches), k, np.int16), np.empty(n_batches, np.int64)
    for cell in range(cells):
        met[:] = 0
        for column in range(k):
            batch = batches[neighbours[cell, column]]
            met[batch] += 1
            if met[batch] == _MIXING_MEMBER:
                ranks[cell, batch] = column + 1
    return ranks
