"""What other family weights would make of one collection's rows of `dataset_ranks`."""

import pandas as pd

from bench.metrics.embedding.catalog import FAMILIES
from bench.results.grouping import of_datasets
from bench.tracks.embedding.ranking import KEYS, WEIGHTING, with_batches


def biology_and_batch(ranks: pd.DataFrame) -> pd.DataFrame:
    """By method: its mean rank on `batch` mixing, and on the other families (`biology`).

    Both are over the same datasets, those with batches, and `datasets` counts them.
    """
    ranks = ranks.dropna(subset="batch")
    biology = WEIGHTING.weighted(ranks[list(FAMILIES)].drop(columns="batch"))
    both = ranks.assign(biology=biology).dropna(subset="biology").groupby("method")
    return both[["biology", "batch"]].mean().assign(datasets=both.size())


def win_shares(ranks: pd.DataFrame) -> pd.Series:
    """By method of the field: how often random family weights give it the best mean rank.

    Only the tissues with batches count, if there are any: elsewhere, mixing has no weight to draw.
    """
    ranks = of_datasets(ranks, with_batches(ranks) or set(ranks["dataset"]))
    return WEIGHTING.wins_under_any_weights(ranks[ranks["in_field"]].set_index(KEYS))
