"""Integration (biology): does the reference keep its cell types and its local structure?

ldfDiff and the cell cycle have files of their own.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from bench.metrics.atlas.expression import by_batch, top_genes
from bench.numerics.compute import run_tasks
from bench.numerics.groups import cells_by_label
from bench.numerics.leiden import leiden
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.normalisation import log_cp10k, per_10k
from bench.numerics.pca import Matrix, pca

RESOLUTIONS = tuple(step / 10 for step in range(1, 21))
_LOCAL_NEIGHBOURS, _LOCAL_GENES = 100, 2000


def sweep(graph: sparse.csr_array, *, threads: int = 1) -> list[np.ndarray]:
    """Leiden's clusters at each resolution, run to convergence."""
    runs = [(0, resolution) for resolution in RESOLUTIONS]
    found = leiden(graph, runs, threads=threads, iterations=None)
    return [found[run] for run in runs]


def contingency(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The number of cells, by label × group."""
    width = int(groups.max()) + 1
    return np.bincount(labels * width + groups, None, (labels.max() + 1) * width).reshape(-1, width)


def isolated_labels(labels: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Whether each label is among those found in the fewest batches."""
    present = np.count_nonzero(contingency(labels, batches), axis=1)
    return present == present.min()


def best_f1(table: np.ndarray) -> np.ndarray:
    """Each label's F1 with the cluster that matches it best."""
    return (2 * table / (table.sum(axis=1, keepdims=True) + table.sum(axis=0))).max(axis=1)


def balanced_nmi(table: np.ndarray) -> float:
    """The V-measure once all labels, two or more, have the same size (Maan et al. 2024)."""
    shares = _balanced(table)
    shares /= max(shares.sum(), 1)
    apart = entr(shares.sum(axis=0)).sum() + entr(shares.sum(axis=1)).sum()
    return 2 * (apart - entr(shares).sum()) / apart if apart else 0.0


def balanced_ari(table: np.ndarray) -> float:
    """The adjusted Rand index likewise. The number of cells stays the original one."""
    balanced, cells = _balanced(table), float(table.sum())
    squares = np.square(balanced).sum()
    fn, fp = (np.square(balanced.sum(axis=axis)).sum() - squares for axis in (1, 0))
    tp, tn = squares - cells, cells**2 - fp - fn - squares
    if fn == fp == 0:
        return 1.0
    return 2 * (tp * tn - fn * fp) / ((tp + fn) * (fn + tn) + (tp + fp) * (fp + tn))


def _balanced(table: np.ndarray) -> np.ndarray:
    sizes = table.sum(axis=1, keepdims=True)
    return (table * round(sizes.mean()) // sizes).astype(np.float64)


def graph_connectivity(graph: sparse.csr_array, labels: np.ndarray) -> float:
    """The mean over labels of the share of cells in the largest component of their subgraph."""

    def joined(cells: np.ndarray) -> float:
        _, components = connected_components(graph[cells][:, cells], directed=False)
        return np.bincount(components).max() / len(cells)

    return float(np.mean([joined(cells) for cells in cells_by_label(labels)]))


def neighbours_before(counts: Matrix, batches: np.ndarray, width: int) -> list[np.ndarray]:
    """By batch, its cells' neighbours in its own PCA, as Seurat computes it."""
    smallest = int(np.bincount(batches).min())
    k = _LOCAL_NEIGHBOURS if smallest >= _LOCAL_NEIGHBOURS else smallest // 2
    found = []
    for _, own in by_batch(counts, batches):
        scaled = per_10k(own, own.sum(axis=1, dtype=float))
        dispersions = scaled.variances / np.where(scaled.means > 0, scaled.means, 1)
        genes = top_genes(dispersions, _LOCAL_GENES)
        points = pca(log_cp10k(own, genes), width, scale=True, cap=10).scores
        found.append(nearest_neighbours(points, k).indices)
    return found


def local_structure(
    points: np.ndarray, batches: np.ndarray, before: list[np.ndarray], *, threads: int = 1
) -> np.ndarray:
    """By cell, the share of its same-batch neighbours that it keeps (Stuart et al. 2019)."""
    shares = np.empty(len(points))

    def compare(batch: tuple[np.ndarray, np.ndarray]) -> None:
        cells, old = batch
        both = np.sort(np.hstack([old, nearest_neighbours(points[cells], old.shape[1]).indices]))
        shares[cells] = (np.diff(both) == 0).sum(axis=1) / old.shape[1]

    run_tasks(compare, zip(cells_by_label(batches), before, strict=True), threads)
    return shares
