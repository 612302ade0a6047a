"""scPNMF: the heaviest genes of a projective non-negative factorisation's informative bases."""

import numpy as np
from scipy import sparse
from scipy.stats import false_discovery_control

from bench.errors import BenchError
from bench.numerics.compute import run_tasks
from bench.numerics.dip import multimodality_p_value
from bench.numerics.pca import pca
from bench.numerics.tiles import Tiles
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_BASES = 20
_MOST_UPDATES = 1000
_FLOOR = 1e-10
_LEVEL = 0.01


def scpnmf(counts: Counts, *, seed: int, threads: int) -> Scores:
    return basis_weights(counts.log2_mean.matrix(), seed, threads)


def basis_weights(expression: sparse.csr_matrix, seed: int, threads: int) -> Scores:
    """Each gene's largest weight on an informative basis of `expression` (cells × genes)."""
    [weights] = run_tasks(lambda matrix: _factorise(matrix, threads), [expression], 1)
    totals = expression @ np.ones(expression.shape[1], np.float32)
    kept = informative((expression @ weights).astype(float), totals, seed, threads)
    if not kept.any():
        raise BenchError(
            "scpnmf found no informative basis: each follows the cells' total expression, and "
            "none splits them into groups."
        )
    largest = weights[:, kept].max(axis=1).astype(float)
    return Scores(largest, order_by=(largest, weights[:, kept].sum(axis=1)))


def _factorise(expression: sparse.csr_matrix, threads: int) -> np.ndarray:
    """Non-negative weights W (genes × bases) for which expression ≈ expression W Wᵀ."""
    start = pca(expression, _BASES, centre=False, threads=threads)
    weights = np.abs(start.loadings[:, start.variances > 0]).astype(np.float32, order="C")
    by_gene, by_cell = Tiles(expression.T), Tiles(expression)
    for _ in range(_MOST_UPDATES):
        pull = by_gene.times(by_cell.times(weights, threads), threads)
        push = weights @ (weights.T @ pull) + pull @ (weights.T @ weights)
        updated = weights * pull / np.maximum(push, _FLOOR)
        updated /= np.sqrt(np.linalg.eigvalsh(updated.T @ updated)[-1])
        updated *= updated >= _FLOOR
        change = np.linalg.norm(updated - weights) / np.linalg.norm(weights)
        weights = updated
        if change < 1e-4:
            break
    return weights


def informative(scores: np.ndarray, totals: np.ndarray, seed: int, threads: int) -> np.ndarray:
    """Which bases (columns of `scores`) don't just follow the cells' totals, or have many modes."""
    with np.errstate(invalid="ignore", divide="ignore"):
        suspect = np.corrcoef(totals, scores.T)[0, 1:] > 0.7

    def p_value(basis: int) -> float:
        return multimodality_p_value(scores[:, basis], np.random.default_rng([seed, basis]), _LEVEL)

    p_values = np.ones(len(suspect))
    p_values[suspect] = run_tasks(p_value, np.flatnonzero(suspect).tolist(), threads)
    # The other bases are kept anyway. Their p-values only enter the FDR adjustment, so they are
    # computed only if that could change a suspect's verdict.
    if ((p_values > 0) & (p_values <= _LEVEL)).any():
        p_values[~suspect] = run_tasks(p_value, np.flatnonzero(~suspect).tolist(), threads)
    return ~suspect | (false_discovery_control(p_values) <= _LEVEL)
