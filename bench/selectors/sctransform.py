"""sctransform's original model: the variance of residuals from regularised negative binomials."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import digamma, polygamma, softmax

from bench.errors import BenchError
from bench.numerics.compute import kernel, run_tasks
from bench.selectors.counts import Counts
from bench.selectors.depth_pools import depth_pools
from bench.selectors.histograms import histograms_of
from bench.selectors.scores import Scores
from bench.selectors.smoothing import gaussian_smooth, inverse_density_weights, sheather_jones

FEWEST_DETECTED = 5
_CELLS_PER_TASK = 4096
# R's `ksmooth` puts the kernel's quartiles at a quarter of the bandwidth.
_SD_PER_BANDWIDTH = 0.3706506


def sctransform(
    counts: Counts, *, seed: int, threads: int, training_cells: int, training_genes: int
) -> Scores:
    random = np.random.default_rng(seed)
    cells = np.sort(random.permutation(counts.n_cells)[:training_cells])
    genes = _draw_genes(counts.matrix[cells], _abundances(counts), training_genes, random)
    return Scores(residual_variances(counts, cells, genes, threads))


def residual_variances(
    counts: Counts, cells: np.ndarray, genes: np.ndarray, threads: int
) -> np.ndarray:
    """Every gene's score, from a model trained on those cells and genes."""
    abundances = _abundances(counts)
    trained = abundances[genes]
    sample, depths = counts.matrix[cells][:, genes], counts.depths[cells]
    intercepts, slopes = _poisson_regressions(sample, depths)
    sizes = _sizes(sample, depths, intercepts, slopes)
    fits = np.stack([intercepts, slopes, np.log10(1 + 10**trained / sizes)], axis=1)

    typical = ~_outliers(trained, fits)
    trained, fits = trained[typical], fits[typical]
    _require_spread(trained)
    sd = _SD_PER_BANDWIDTH * 3 * sheather_jones(trained)
    model = gaussian_smooth(trained, fits, abundances.clip(trained.min(), trained.max()), sd)
    # What was smoothed is the log ratio of variance to mean; residuals need 1 / size.
    model[:, 2] = (10 ** model[:, 2] - 1) / 10**abundances
    variances = _variances_under(model, counts, threads)
    return np.where(counts.detected >= FEWEST_DETECTED, variances, np.nan)


def _abundances(counts: Counts) -> np.ndarray:
    """log10 of each gene's geometric mean."""
    log_sums = counts.histograms.sum_over_cells(np.log1p(counts.histograms.values))
    return np.log10(np.expm1(log_sums / counts.n_cells))


def _require_spread(abundances: np.ndarray) -> None:
    if len(np.unique(abundances)) < 2:
        raise BenchError(
            "seurat-sct can't fit its trends: it needs genes of at least 2 different means, each "
            f"detected in at least {FEWEST_DETECTED} cells."
        )


def _draw_genes(
    sample: sparse.csr_matrix, abundances: np.ndarray, n_genes: int, random: np.random.Generator
) -> np.ndarray:
    """Training genes, spread evenly over the abundances."""
    # Genes are sorted by their counts, so that the file's gene order doesn't change the draw.
    order = np.lexsort([random.random(sample.shape[0]) @ sample, abundances])
    candidates = order[sample.getnnz(axis=0)[order] >= FEWEST_DETECTED]
    _require_spread(abundances[candidates])
    if len(candidates) <= n_genes:
        return candidates
    weights = inverse_density_weights(abundances[candidates], bandwidth_factor=1.06)
    return random.choice(candidates, n_genes, replace=False, p=weights / weights.sum())


def _poisson_regressions(
    sample: sparse.csr_matrix, depths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's intercept and slope of log mean count on log depth.

    At the optimum, fitted and observed counts have the same total and the same mean log depth.
    """
    pooled, cells = depth_pools(depths)
    log_depths, totals = np.log(pooled), np.ones(len(depths)) @ sample
    observed = np.log(depths) @ sample / totals
    slopes = np.ones(len(totals))
    for _ in range(25):
        shares = softmax(slopes[:, None] * log_depths + np.log(cells), axis=1)
        mean = (shares * log_depths).sum(axis=1)
        variance = (shares * (log_depths - mean[:, None]) ** 2).sum(axis=1)
        # Depths that hardly differ say nothing of a slope, which then stays where it is.
        step = np.clip((observed - mean) / np.where(variance > 1e-8, variance, np.inf), -1, 1)
        slopes += step
        if np.abs(step).max() < 1e-8:
            break
    return np.log(totals / (cells * pooled ** slopes[:, None]).sum(axis=1)), slopes


def _sizes(
    sample: sparse.csr_matrix, depths: np.ndarray, intercepts: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """Each gene's negative binomial size, after at most nine Newton steps on its likelihood.

    A sum over cells is taken as if all counts were zero, and then corrected where they are not.
    """
    pooled, cells = depth_pools(depths)
    pool_means = np.exp(intercepts[:, None] + slopes[:, None] * np.log(pooled))
    entries, histograms = sample.tocoo(), histograms_of(sample)
    genes, values = entries.col, entries.data.astype(float)
    means = np.exp(intercepts[genes] + slopes[genes] * np.log(depths)[entries.row])

    errors = len(depths) + np.bincount(genes, values / means * (values / means - 2))
    sizes = len(depths) / np.maximum(errors, 1e-6)
    moving = np.ones(len(sizes), bool)
    for _ in range(9):
        sizes = np.where(moving, np.abs(sizes), sizes)
        size = np.abs(sizes)
        odds = pool_means / size[:, None]
        share = odds / (1 + odds)
        by_count = size[histograms.genes] + histograms.values
        by_entry = 1 / (size[genes] + means)
        gradient = (
            (cells * (share - np.log1p(odds))).sum(axis=1)
            + histograms.sum_over_cells(digamma(by_count) - digamma(size)[histograms.genes])
            - np.bincount(genes, values * by_entry)
        )
        information = (
            histograms.sum_over_cells(polygamma(1, size)[histograms.genes] - polygamma(1, by_count))
            - (cells * share**2).sum(axis=1) / size
            - np.bincount(genes, values * by_entry**2)
        )
        step = gradient / np.where(moving & (information != 0), information, np.inf)
        sizes += step
        moving &= np.abs(step) > 2**-13
    return np.maximum(sizes, 1e-7)


def _outliers(abundances: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """Genes with a parameter far from those of similar genes, on both of two staggered grids."""
    width = np.ptp(abundances) * sheather_jones(abundances) / 2
    position = (abundances - abundances.min()) / width
    table, far = pd.DataFrame(fits), np.ones(fits.shape, bool)
    for bins in (np.floor(position), np.floor(position + 0.5)):
        deviations = (table - table.groupby(bins).transform("median")).abs()
        spread = 1.4826 * deviations.groupby(bins).transform("median") + np.finfo(float).eps
        far &= (deviations > 10 * spread).to_numpy()
    return far.sum(axis=1) > 0


def _variances_under(model: np.ndarray, counts: Counts, threads: int) -> np.ndarray:
    """The variances of clipped Pearson residuals, given genes' intercept, slope and 1 / size."""
    matrix, n_cells = counts.matrix, counts.n_cells
    log_depths, limit = np.log(counts.depths), np.sqrt(n_cells)

    def corrections(first: int) -> np.ndarray:
        last = first + _CELLS_PER_TASK
        starts = matrix.indptr[first : last + 1]
        return _corrections(
            starts, matrix.indices, matrix.data, log_depths[first:last], model, limit
        )

    sums, squares = np.sum(run_tasks(corrections, range(0, n_cells, _CELLS_PER_TASK), threads), 0).T
    intercepts, slopes, dispersions = model.T
    for depth, cells in zip(*depth_pools(counts.depths), strict=True):
        means = np.exp(intercepts + slopes * np.log(depth))
        at_zero = np.maximum(-np.sqrt(means / (1 + means * dispersions)), -limit)
        sums += cells * at_zero
        squares += cells * at_zero**2
    return np.maximum(squares - sums**2 / n_cells, 0) / (n_cells - 1)


@kernel
def _corrections(
    starts: np.ndarray,
    genes: np.ndarray,
    counts: np.ndarray,
    log_depths: np.ndarray,
    model: np.ndarray,
    limit: float,
) -> np.ndarray:
    """What the counts add to each gene's sums of residuals and their squares, beyond zeros."""
    sums = np.zeros((len(model), 2))
    for cell, log_depth in enumerate(log_depths):
        for entry in range(starts[cell], starts[cell + 1]):
            gene = genes[entry]
            mean = np.exp(model[gene, 0] + model[gene, 1] * log_depth)
            per_sd = 1 / np.sqrt(mean * (1 + mean * model[gene, 2]))
            residual = min(max((counts[entry] - mean) * per_sd, -limit), limit)
            at_zero = max(-mean * per_sd, -limit)
            sums[gene, 0] += residual - at_zero
            sums[gene, 1] += residual**2 - at_zero**2
    return sums
