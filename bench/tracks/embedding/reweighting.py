"""What other family weights would make of one collection's rows of `tissue_ranks`."""

import numpy as np
import pandas as pd

from bench.metrics.embedding.catalog import FAMILIES
from bench.tracks.embedding.ranking import WEIGHTS, weighted_rank

WEIGHT_DRAWS = 10_000


def biology_and_batch(ranks: pd.DataFrame) -> pd.DataFrame:
    """By method: its mean rank on `batch` mixing, and on the other families (`biology`).

    Both are over the same tissues, those with batches, and `tissues` counts them.
    """
    ranks = ranks.dropna(subset="batch")
    biology = weighted_rank(ranks, WEIGHTS * [family != "batch" for family in FAMILIES])
    both = ranks.assign(biology=biology).dropna(subset="biology").groupby("method")
    return both[["biology", "batch"]].mean().assign(tissues=both.size())


def win_shares(ranks: pd.DataFrame) -> pd.Series:
    """By method: how often it has the best mean aggregate rank under random family weights.

    Every set of weights that sums to 1 is equally likely, and tied methods share a win. Only the
    methods that cover all the tissues take part.
    """
    weights = np.random.default_rng(0).dirichlet(np.ones(len(FAMILIES)), WEIGHT_DRAWS).T
    n_tissues = ranks["dataset"].nunique()
    means = pd.DataFrame(
        {
            method: weighted_rank(own, weights).mean(axis=0).round(9)
            for method, own in ranks.groupby("method")
            if len(own) == n_tissues
        },
        dtype=float,
    )
    wins = means.eq(means.min(axis=1), axis=0)
    return wins.div(wins.sum(axis=1), axis=0).mean().sort_values(ascending=False, kind="stable")
