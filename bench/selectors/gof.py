"""Goodness of fit (Liu et al. 2025): how badly one negative binomial describes a gene's counts.

The distribution has the gene's mean, and a spread `phi` that all genes share.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import nbdtrik

from bench.errors import BenchError
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

# The fitted distribution is followed until less than this much of it is left.
_TAIL = 1e-5
_BLOCK_ENTRIES = 2**20


@dataclass(frozen=True)
class _Fits:
    """Some genes' samples and fitted distributions, each as genes × counts from 0."""

    n_cells: int
    means: np.ndarray
    observed: np.ndarray
    """How many cells have that count or less."""
    cdf: np.ndarray

    @property
    def fitted(self) -> np.ndarray:
        """Like `observed`, for a sample of quantiles spaced as by R's `ppoints`."""
        offset = 0.5 if self.n_cells > 10 else 0.375
        return np.floor((self.n_cells + 1 - 2 * offset) * self.cdf + offset)


def pp(counts: Counts, *, phi: float) -> Scores:
    return _score(counts, phi, _pp_area)


def qq(counts: Counts, *, phi: float) -> Scores:
    return _score(counts, phi, _qq_area)


def wdist_mean(counts: Counts, *, phi: float) -> Scores:
    return _score(counts, phi, lambda fits: _distance(fits) / fits.means)


def wdist_med(counts: Counts, *, phi: float) -> Scores:
    return _score(counts, phi, lambda fits: _distance(fits) / (_median(fits) + 1))


def _score(counts: Counts, phi: float, measure: Callable[[_Fits], np.ndarray]) -> Scores:
    if not 0.01 <= phi <= 10:
        raise BenchError(f"phi must be from 0.01 to 10, not {phi!r}.")
    scores = np.empty(counts.n_genes)
    for genes, fits in _blocks(counts, size=phi**-2.0):
        scores[genes] = measure(fits)
    return Scores(scores)


def _blocks(counts: Counts, size: float) -> Iterator[tuple[np.ndarray, _Fits]]:
    """Blocks of genes with a like range of counts, so that the few huge ones widen no other."""
    histograms, means = counts.histograms, counts.means
    distinct, place = np.unique(means, return_inverse=True)
    # Far enough for the fitted sample's last quantile too.
    reach = nbdtrik(1 - min(_TAIL, 0.25 / counts.n_cells), size, size / (size + distinct))[place]
    largest = histograms.values[histograms.starts[1:] - 1]
    widths = 2 ** np.ceil(np.log2(np.maximum(largest, reach) + 2)).astype(int)
    cells = sparse.csr_matrix((histograms.cells, histograms.values.astype(int), histograms.starts))
    for width in np.unique(widths):
        alike, step = np.flatnonzero(widths == width), max(1, _BLOCK_ENTRIES // width)
        for genes in np.split(alike, range(step, len(alike), step)):
            block = cells[genes]
            block.resize(len(genes), width)
            cdf = _fitted_cdf(means[genes, None], size, width)
            yield genes, _Fits(counts.n_cells, means[genes], block.toarray().cumsum(axis=1), cdf)


def _fitted_cdf(means: np.ndarray, size: float, width: int) -> np.ndarray:
    values = np.arange(width)
    log_ways = np.r_[0, np.log1p((size - 1) / values[1:]).cumsum()]
    log_masses = log_ways - size * np.log1p(means / size) - values * np.log1p(size / means)
    return np.exp(log_masses).cumsum(axis=1)


def _pp_area(fits: _Fits) -> np.ndarray:
    """The area between the diagonal and the P–P plot, which starts at (0, 0).

    The line ends upright, which adds no area, once it passes the largest count.
    """
    across, up = (np.pad(cdf, [(0, 0), (1, 0)]) for cdf in (fits.observed / fits.n_cells, fits.cdf))
    return _segment_areas(across, up).sum(axis=1)


def _qq_area(fits: _Fits) -> np.ndarray:
    """The area between the diagonal and the Q–Q plot, over the squared mean fitted quantile."""
    fitted, observed = _quantile_functions(fits.fitted), _quantile_functions(fits.observed)
    levels = np.union1d(fitted[0], observed[0])
    across, up = np.interp(levels, *fitted), np.interp(levels, *observed)
    genes = levels // (fits.n_cells + 1)
    areas = np.bincount(genes[1:], _segment_areas(across, up) * (genes[1:] == genes[:-1]))
    return areas / (np.bincount(genes, across) / np.bincount(genes)) ** 2


def _quantile_functions(at_most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners of each sample's continuous quantile function: their levels and values.

    A level is a number of cells, from 0 to all n. Gene g's are raised by g(n + 1), so that all the
    functions lie end to end.
    """
    at_most = at_most.astype(int)
    genes, values = np.nonzero(np.diff(at_most, prepend=0))
    bottoms = np.arange(len(at_most)) * (at_most[0, -1] + 1)
    firsts = genes.searchsorted(np.arange(len(at_most)))
    levels = np.insert(bottoms[genes] + at_most[genes, values], firsts, bottoms)
    return levels, np.insert(values + 0.5, firsts, values[firsts] - 0.5)


def _segment_areas(across: np.ndarray, up: np.ndarray) -> np.ndarray:
    """The area between the diagonal and each segment: a trapezium, or two triangles."""
    before, after = (up - across)[..., :-1], (up - across)[..., 1:]
    heights = np.abs(before) + np.abs(after)
    np.divide(before**2 + after**2, heights, out=heights, where=before * after < 0)
    return np.diff(across) * heights / 2


def _distance(fits: _Fits) -> np.ndarray:
    """The Wasserstein distance, or NaN unless the gene varies more than its fitted sample."""
    up_to_largest = np.pad(fits.observed[:, :-1], [(0, 0), (1, 0)]) < fits.n_cells
    gaps = np.abs(fits.observed / fits.n_cells - fits.cdf)
    distances = gaps.sum(axis=1, where=up_to_largest | (fits.cdf < 1 - _TAIL))
    return np.where(_spread(fits.observed) > _spread(fits.fitted), distances, np.nan)


def _spread(at_most: np.ndarray) -> np.ndarray:
    """Each sample's variance times n(n − 1): a whole number, so that equal variances tie."""
    cells, values = np.diff(at_most, prepend=0), np.arange(at_most.shape[1], dtype=float)
    return at_most[:, -1] * (cells * values**2).sum(axis=1) - (cells * values).sum(axis=1) ** 2


def _median(fits: _Fits) -> np.ndarray:
    middle = (fits.n_cells + 1) // 2, fits.n_cells // 2 + 1
    return np.mean([(fits.observed < cell).sum(axis=1) for cell in middle], axis=0)
