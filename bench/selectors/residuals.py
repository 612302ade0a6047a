"""How far each gene departs from a model in which only the cells' depths differ."""

from functools import partial

import numpy as np
from scipy import sparse

from bench.numerics.compute import kernel
from bench.selectors.batches import scores_by_batch, votes
from bench.selectors.counts import Counts, depths_of
from bench.selectors.scores import Scores

# The size of the negative binomial, as Lause et al. fix it.
_THETA = 100
# The logarithms of a cell's smallest counts are taken once, not once for each gene.
_SMALL = 16


def pearson(counts: Counts, clip: float | None = None) -> Scores:
    """The population variance of the clipped Pearson residuals."""
    matrix, depths, clip = counts.matrix, counts.depths, clip or np.sqrt(counts.n_cells)
    shares = counts.totals / depths.sum()
    # Sum as if every count were zero, which is quick, and then correct for those that are not.
    distinct_shares, place = np.unique(shares, return_inverse=True)
    sums = _residuals_of_zeros(distinct_shares, *np.unique(depths, return_counts=True), clip)[place]
    _correct_for_counts(matrix.indptr, matrix.indices, matrix.data, depths, shares, clip, sums)
    means, mean_squares = sums.T / counts.n_cells
    return Scores(np.maximum(mean_squares - means**2, 0))


def pearson_by_batch(counts: Counts, *, n_genes: int, threads: int) -> Scores:
    # scanpy clips every batch by the size of the first.
    selector = partial(pearson, clip=np.sqrt(counts.by_batch[0].n_cells))
    score, n_batches, median_rank = votes(scores_by_batch(counts, selector, threads), n_genes)
    return Scores(score, order_by=(n_batches, -median_rank, score))


def pearson_residuals(matrix: sparse.csr_matrix) -> np.ndarray:
    """Cells × genes, float32, clipped at the root of the number of cells."""
    values, depths = matrix.toarray(), depths_of(matrix)
    shares = values.sum(axis=0, dtype=float) / depths.sum()
    _to_residuals(values, depths, shares, np.sqrt(len(values)))
    return values


def binomial_deviance(counts: Counts) -> Scores:
    matrix, depths = counts.matrix, counts.depths
    saturated = _saturated(matrix.indptr, matrix.indices, matrix.data, depths, counts.n_genes)
    return Scores(2 * (saturated - _log_likelihoods(counts.totals, depths.sum())))


@kernel
def _to_residuals(counts: np.ndarray, depths: np.ndarray, shares: np.ndarray, clip: float) -> None:
    for cell, depth in enumerate(depths):
        for gene in range(len(shares)):
            expected = shares[gene] * depth
            deviation = np.sqrt(expected + expected**2 * (1 / _THETA))
            # Where none is expected there is none, and the residual is 0, not 0/0.
            residual = (counts[cell, gene] - expected) / deviation if expected else 0.0
            counts[cell, gene] = min(max(residual, -clip), clip)


@kernel
def _residuals_of_zeros(
    shares: np.ndarray, depths: np.ndarray, cells: np.ndarray, clip: float
) -> np.ndarray:
    """For each share, the sum and the sum of squares over `cells` cells at each depth."""
    sums = np.empty((len(shares), 2))
    for row, share in enumerate(shares):
        total = squares = 0.0
        for place in range(len(depths)):
            expected = share * depths[place]
            square = expected * _THETA / (_THETA + expected)
            square = square if square < clip**2 else clip**2
            total -= cells[place] * np.sqrt(square)
            squares += cells[place] * square
        sums[row, 0], sums[row, 1] = total, squares
    return sums


@kernel
def _correct_for_counts(
    starts: np.ndarray,
    genes: np.ndarray,
    counts: np.ndarray,
    depths: np.ndarray,
    shares: np.ndarray,
    clip: float,
    sums: np.ndarray,
) -> None:
    """In `sums`, replace the residual of a zero by the real one wherever there is a count."""
    for cell, depth in enumerate(depths):
        for entry in range(starts[cell], starts[cell + 1]):
            gene = genes[entry]
            expected = shares[gene] * depth
            precision = 1 / np.sqrt(expected + expected**2 * (1 / _THETA))
            of_zero = max(-expected * precision, -clip)
            of_count = min(max((counts[entry] - expected) * precision, -clip), clip)
            sums[gene, 0] += of_count - of_zero
            sums[gene, 1] += of_count**2 - of_zero**2


@kernel
def _log_likelihood(count: float, trials: float) -> float:
    """The binomial log-likelihood at the best rate, without the binomial coefficient."""
    if not 0 < count < trials:
        return 0.0
    return count * np.log(count / trials) + (trials - count) * np.log1p(-count / trials)


@kernel
def _log_likelihoods(counts: np.ndarray, trials: float) -> np.ndarray:
    return np.array([_log_likelihood(count, trials) for count in counts])


@kernel
def _saturated(
    starts: np.ndarray, genes: np.ndarray, counts: np.ndarray, depths: np.ndarray, n_genes: int
) -> np.ndarray:
    """Each gene's log-likelihood with a rate of its own in every cell."""
    sums = np.zeros(n_genes)
    for cell, depth in enumerate(depths):
        small = _log_likelihoods(np.arange(float(_SMALL)), depth)
        for entry in range(starts[cell], starts[cell + 1]):
            count = np.float64(counts[entry])
            sums[genes[entry]] += (
                small[int(count)] if count < _SMALL else _log_likelihood(count, depth)
            )
    return sums
