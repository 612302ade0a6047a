"""Genes that are negatively correlated with more genes than chance allows."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from bench.numerics.correlations import summarise_correlations
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_NULL_GENES = 5000
_FALSE_POSITIVE_RATE = 0.001
_FEWEST_SELECTED = 10


def anticor(counts: Counts, *, seed: int, threads: int) -> Scores:
    """Scores are 1/FDR: a gene's strong negative correlations, over the number expected."""
    common = counts.detected >= max(3, min(50, counts.n_cells // 20))
    # Sort the genes by their counts, so that the file's gene order doesn't change the null.
    random = np.random.default_rng(seed)
    fingerprints = counts.matrix.T @ random.random(counts.n_cells, np.float32)
    order = np.lexsort([fingerprints, counts.detected])
    genes = order[common[order]]
    ranks = dense_ranks(counts, genes)
    low, high = null_cutoffs(ranks, random, threads)

    def tally(first: int, block: np.ndarray) -> np.ndarray:
        tallies = np.zeros((3, len(genes)), np.int32)
        for own, found in zip(tallies, (block < 0, block < low, block > high), strict=True):
            own[first:] += found.sum(axis=0)
            own[first : first + len(block)] += found.sum(axis=1)
        return tallies

    tallies = np.zeros((3, counts.n_genes))
    tallies[:, genes] = sum(summarise_correlations(ranks, tally, threads))
    negative, strongly_negative, strongly_positive = tallies
    scores = strongly_negative / (_FALSE_POSITIVE_RATE * np.maximum(negative, 1))
    passes = (scores > 15) & (strongly_positive + 1 > 10)  # The gene itself adds the 1.
    return Scores(np.where(common, scores, np.nan), passes & (passes.sum() >= _FEWEST_SELECTED))


def dense_ranks(counts: Counts, genes: np.ndarray) -> sparse.csc_array:
    """Each gene's share of a cell, ranked without gaps. Zeros rank 0, and so are not stored."""
    ranks = sparse.csc_array(counts.matrix)[:, genes]
    for start, stop in pairwise(ranks.indptr):
        shares = ranks.data[start:stop] / counts.depths[ranks.indices[start:stop]]
        ranks.data[start:stop] = np.unique(shares, return_inverse=True)[1] + 1
    return ranks


def null_cutoffs(
    ranks: sparse.csc_array, random: np.random.Generator, threads: int
) -> tuple[float, float]:
    """What a thousandth of the negative, and of the positive, correlations pass by chance."""
    cells, genes = ranks.shape
    shuffled = ranks[:, np.sort(random.permutation(genes)[:_NULL_GENES])]
    for start, stop in pairwise(shuffled.indptr):
        shuffled.indices[start:stop] = random.choice(cells, stop - start, replace=False)
    blocks = summarise_correlations(shuffled, lambda _, block: block[~np.isnan(block)], threads)
    null = np.concatenate([[], *blocks], dtype=np.float32)

    negative, positive = np.sort(null[null < 0]), np.sort(null[null > 0])
    lowest, highest = (int(_FALSE_POSITIVE_RATE * len(side)) for side in (negative, positive))
    return negative[lowest] if lowest else -1.0, positive[-highest] if highest else 1.0
