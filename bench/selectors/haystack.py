"""singleCellHaystack: genes whose cells lie unevenly among the principal components."""

from operator import itemgetter

import numpy as np
from scipy import sparse
from scipy.cluster.vq import vq
from scipy.interpolate import BSpline
from scipy.spatial.distance import cdist

from bench.errors import BenchError
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.pca import pca
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores
from bench.selectors.vst import vst

_GRID_POINTS = 100
_NULL_DRAWS = 1000
_PSEUDO_DENSITY = 1e-300


def haystack(counts: Counts, *, seed: int, threads: int) -> Scores:
    """Scores are z-values of the log divergence, against random sets of as many cells."""
    variable = vst(counts).best(2000)
    expression = counts.log_cp10k.matrix()
    wanted = min(50, len(variable) - 1)
    found = pca(expression[:, variable], wanted, scale=True, cap=10, threads=threads)
    points = found.scores[:, found.variances > 0]
    if counts.n_cells <= _GRID_POINTS or not points.size:
        raise _too_few_cells()
    points = np.ascontiguousarray((points - points.mean(axis=0)) / points.std(axis=0, ddof=1))
    random = np.random.default_rng(seed)
    density = densities(points, _grid(points, random, threads))

    np.greater(expression.data, 1, out=expression.data)
    sizes = np.rint(expression.T @ np.ones(counts.n_cells)).astype(int)
    scored = (sizes > 0) & (sizes < counts.n_cells)
    scores = np.full(counts.n_genes, -np.inf)
    if scored.any():
        observed = divergences((expression.T @ density)[scored], density.sum(axis=0))
        means, sds = _null(density, sizes, random, threads)[scored].T
        scores[scored] = (np.log2(observed) - means) / np.where(sds > 0, sds, np.nan)
    return Scores(scores)


def densities(points: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """What each cell adds to the density at each grid point."""
    distances = cdist(points, grid)
    bandwidth = np.median(distances.min(axis=1))
    if bandwidth < 1e-6:  # Most cells are grid points themselves.
        raise _too_few_cells()
    return np.exp(-0.5 * (distances / bandwidth) ** 2)


def _too_few_cells() -> BenchError:
    return BenchError(
        f"haystack needs many more distinct cells than its {_GRID_POINTS} grid points."
    )


def divergences(inside: np.ndarray, everyone: np.ndarray) -> np.ndarray:
    """How far each set of cells (a row of summed densities), and the rest, are from all cells."""

    def shares(sums: np.ndarray) -> np.ndarray:
        sums = np.maximum(sums, 0) + _PSEUDO_DENSITY
        return sums / sums.sum(axis=-1, keepdims=True)

    sides = shares(np.array([inside, everyone - inside]))
    return (sides * np.log(sides / shares(everyone))).sum(axis=(0, 2))


def _null(
    density: np.ndarray, sizes: np.ndarray, random: np.random.Generator, threads: int
) -> np.ndarray:
    """The mean and sd of the log divergence of random sets of each size, smoothed over sizes."""
    cells, everyone = len(density), density.sum(axis=0)
    tried = np.setdiff1d(sizes, [0, cells])
    if len(tried) > 200:
        middle = np.linspace(9, len(tried) - 10, 182).astype(int)
        tried = np.concatenate([tried[:9], tried[middle], tried[-9:]])

    def draw(random: np.random.Generator) -> np.ndarray:
        """A random set of cells of each size. The sets are nested, so one pass sums them."""
        members = random.permutation(cells)[: tried[-1]]
        steps = sparse.csr_array((np.ones(tried[-1]), members, [0, *tried]), (len(tried), cells))
        return np.log2(divergences((steps @ density).cumsum(axis=0), everyone))

    draws = np.array(run_tasks(draw, random.spawn(_NULL_DRAWS), threads))
    moments = np.column_stack([draws.mean(axis=0), draws.std(axis=0, ddof=1)])
    freedom = np.clip(round(len(tried) / 20), 5, 10)
    inner = np.quantile(tried, np.linspace(0, 1, freedom - 1)[1:-1])
    knots = np.concatenate([[sizes.min() - 5] * 4, inner, [sizes.max() + 5] * 4])
    basis = BSpline.design_matrix(tried, knots, 3).toarray()
    return BSpline(knots, np.linalg.lstsq(basis, moments)[0], 3)(sizes)


def _grid(points: np.ndarray, random: np.random.Generator, threads: int) -> np.ndarray:
    """The best k-means centres of ten starts."""

    def fit(start: np.ndarray) -> tuple[float, np.ndarray]:
        clusters = vq(points, start)[0].astype(np.int64)
        sizes, centres = np.bincount(clusters, minlength=len(start)), np.zeros_like(start)
        np.add.at(centres, clusters, points / sizes[clusters, None])
        for _ in range(10):
            _move_cells(points, clusters, sizes, centres)
        return np.square(points - centres[clusters]).sum(), centres

    starts = [random.choice(points, _GRID_POINTS, replace=False) for _ in range(10)]
    return min(run_tasks(fit, starts, threads), key=itemgetter(0))[1]


@kernel
def _move_cells(
    points: np.ndarray, clusters: np.ndarray, sizes: np.ndarray, centres: np.ndarray
) -> None:
    """Move each cell in turn to where it adds least to the sum of squares, as R's k-means does.

    Lloyd's rule stalls in 50 dimensions: a cell pulls its centre so near that it never leaves.
    """
    for cell in range(len(points)):
        own = clusters[cell]
        if sizes[own] == 1:
            continue
        best, least = own, np.inf
        for cluster in range(len(centres)):
            cost = 0.0
            for axis in range(points.shape[1]):
                cost += (points[cell, axis] - centres[cluster, axis]) ** 2
            cost *= sizes[cluster] / (sizes[cluster] + (-1 if cluster == own else 1))
            if cost < least:
                best, least = cluster, cost
        if best != own:
            clusters[cell] = best
            for cluster, change in ((own, -1), (best, 1)):
                sizes[cluster] += change
                for axis in range(points.shape[1]):
                    offset = points[cell, axis] - centres[cluster, axis]
                    centres[cluster, axis] += change * offset / sizes[cluster]
