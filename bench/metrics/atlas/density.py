"""ldfDiff (Lütge et al. 2021): does integration keep each cell's density among its batch?"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bench.errors import BenchError
from bench.metrics.atlas.expression import by_batch, gene_moments, top_genes
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.pca import Matrix, pca

_NEIGHBOURS = 75
_GENES = 500


@dataclass(frozen=True)
class Density:
    """One batch before integration."""

    cells: np.ndarray
    neighbours: np.ndarray
    """Each cell's nearest others, in order, as places in `cells`."""
    factors: np.ndarray


def densities_before(counts: Matrix, batches: np.ndarray, width: int) -> list[Density]:
    """In each batch's own PCA, as scater computes it. Every batch has two cells or more."""
    k = min(_NEIGHBOURS, int(np.bincount(batches).min()) - 1)
    densities = []
    for cells, own in by_batch(counts, batches):
        values = _logged_at_mean_depth(own)
        points = pca(values[:, top_genes(gene_moments(values)[1], _GENES)], width).scores
        neighbours = np.ascontiguousarray(nearest_neighbours(points, k + 1).indices[:, 1:])
        densities.append(Density(cells, neighbours, density_factors(points, neighbours, width)))
    return densities


def _logged_at_mean_depth(counts: sparse.csr_array) -> sparse.csr_array:
    """In single precision, like the stored scores: rounding can swap two neighbours."""
    values, depths = counts.astype(np.float32), counts.sum(axis=1, dtype=np.float32)
    scale = counts.sum() / len(depths) / np.where(depths > 0, depths, 1)
    values.data *= np.repeat(scale, np.diff(values.indptr))
    return values.log1p()  # scater's base of 2 would only rescale, which the factors ignore.


def ldf_diff(points: np.ndarray, before: list[Density], *, threads: int = 1) -> float:
    """1 − the mean change in the factors, each capped at 1, over the cells that have one."""

    def change(batch: Density) -> np.ndarray:
        after = density_factors(points[batch.cells], batch.neighbours, points.shape[1])
        return np.abs(after - batch.factors)

    changes = np.concatenate(run_tasks(change, before, threads))
    if np.isnan(changes).all():
        raise BenchError("Too many cells coincide for any of them to have a density.")
    return 1 - float(np.nanmean(np.minimum(changes, 1)))


def density_factors(points: np.ndarray, neighbours: np.ndarray, width: int) -> np.ndarray:
    """The local density factor, in [0, 2]; NaN where it rests on a bandwidth of zero."""
    distances = distances_to(points, neighbours)
    return _factors(distances, neighbours, width).round(3)


def distances_to(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each cell to the cells in its row of `others`."""
    return _distances(np.ascontiguousarray(points, np.float64), np.ascontiguousarray(others))


@kernel
def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    distances = np.empty(others.shape)
    for cell in range(len(others)):
        for column in range(others.shape[1]):
            own, other, total = points[cell], points[others[cell, column]], 0.0
            for axis in range(len(own)):
                total += (own[axis] - other[axis]) ** 2
            distances[cell, column] = np.sqrt(total)
    return distances


@kernel
def _factors(distances: np.ndarray, neighbours: np.ndarray, width: int) -> np.ndarray:
    """Densities are kept as logarithms, since a bandwidth to the power of `width` can overflow."""
    cells, k = neighbours.shape
    bandwidths = distances[:, -1].copy()
    log_volumes = width * np.log(bandwidths)
    log_densities, terms, factors = np.empty(cells), np.empty(k), np.empty(cells)
    for cell in range(cells):
        largest, total = -np.inf, 0.0
        for column, other in enumerate(neighbours[cell]):
            reach = max(bandwidths[other], distances[cell, column]) / bandwidths[other]
            terms[column] = -log_volumes[other] - reach * reach / 2
            largest = max(largest, terms[column])
        for term in terms:
            total += np.exp(term - largest)
        log_densities[cell] = largest + np.log(total)
    for cell in range(cells):
        total = 0.0
        for other in neighbours[cell]:
            total += np.exp(log_densities[other] - log_densities[cell])
        factors[cell] = 1 / (k / total + 0.5)
    return factors
