"""What other family weights would make of one collection's rows of `dataset_ranks`."""

import pandas as pd

from bench.metrics.embedding.catalog import FAMILIES
from bench.tracks.embedding.ranking import KEYS, WEIGHTING


def biology_and_batch(ranks: pd.DataFrame) -> pd.DataFrame:
    """By method: its mean rank on `batch` mixing, and on the other families (`biology`).

    Both are over the same datasets, those with batches, and `datasets` counts them.
    """
    ranks = ranks.dropna(subset="batch")
    biology = WEIGHTING.weighted(ranks[list(FAMILIES)].drop(columns="batch"))
    both = ranks.assign(biology=biology).dropna(subset="biology").groupby("method")
    return both[["biology", "batch"]].mean().assign(datasets=both.size())


def win_shares(ranks: pd.DataFrame) -> pd.Series:
    """By method: how often it has the best mean aggregate rank under random family weights."""
    return WEIGHTING.wins_under_any_weights(ranks.set_index(KEYS))
