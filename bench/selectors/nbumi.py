"""M3Drop's test for more zeros than a depth-adjusted negative binomial expects."""

import numpy as np
from scipy.special import log_ndtr, ndtr
from scipy.stats import false_discovery_control

from bench.errors import BenchError
from bench.numerics.normalisation import Normalised
from bench.selectors.counts import Counts
from bench.selectors.depth_pools import depth_pools
from bench.selectors.scores import Scores


def nbumi(counts: Counts, *, fdr: float, fewest_genes: int) -> Scores:
    n_cells = counts.n_cells
    sizes = _size_trend(counts.means, gene_sizes(counts))
    odds_per_count = counts.totals / counts.depths.sum() / sizes
    zeros, variance = np.zeros((2, counts.n_genes))
    for depth, cells in zip(*depth_pools(counts.depths), strict=True):
        zero = np.exp(-sizes * np.log1p(depth * odds_per_count))
        zeros += cells * zero
        variance += cells * zero * (1 - zero)

    observed = 1 - counts.detected / n_cells
    excess = observed - np.maximum(zeros, 1) / n_cells
    with np.errstate(divide="ignore"):
        z = excess / np.sqrt(variance / n_cells**2 + observed * (1 - observed) / n_cells)
    p_values = ndtr(-z)
    significant = int((false_discovery_control(p_values) < fdr).sum())
    return Scores(
        np.abs(log_ndtr(-z)) / np.log(10),
        order_by=(-p_values, excess),
        own_size=max(significant, fewest_genes),
    )


def gene_sizes(counts: Counts) -> np.ndarray:
    """Each gene's negative binomial size, by moments. Infinite if no noisier than Poisson."""
    depths, share = counts.depths, counts.totals / counts.depths.sum()
    expected_squares = share**2 * np.square(depths).sum()
    products = share * Normalised(counts.matrix, depths).means * counts.n_cells
    beyond_poisson = counts.squares - 2 * products + expected_squares - counts.totals
    with np.errstate(divide="ignore"):
        return np.maximum(expected_squares / np.maximum(beyond_poisson, 0), 1e-10)


def _size_trend(means: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    fitted = sizes < sizes.max()
    if (abundant := means > 16).sum() > 2000:
        fitted &= abundant
    if len(np.unique(means[fitted])) < 2:
        raise BenchError(
            "nbumi can't fit its trend: it needs genes of at least 2 different means that vary "
            "more than Poisson counts would."
        )
    line = np.polynomial.Polynomial.fit(np.log(means[fitted]), np.log(sizes[fitted]), 1)
    # A line through a few close means can be steep enough to overflow.
    return np.exp(np.clip(line(np.log(means)), -100, 100))
