"""How scanpy merges the scores that each batch gives on its own."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench.numerics.compute import run_tasks
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores


class Votes(NamedTuple):
    """What the batches say of each gene."""

    mean_score: np.ndarray
    n_batches: np.ndarray
    """How many batches have it among their best."""
    median_rank: np.ndarray
    """Over those batches; NaN if there are none."""


def scores_by_batch(
    counts: Counts, selector: Callable[[Counts], Scores], threads: int
) -> np.ndarray:
    """Batches × genes. A gene scores 0 in a batch that lacks it."""
    return np.array(
        run_tasks(lambda batch: batch.spread(selector(batch).values, 0), counts.by_batch, threads)
    )


def votes(scores: np.ndarray, n_genes: int) -> Votes:
    """From batches × genes `scores`, where each batch votes for its best `n_genes`."""
    mean_score = scores.mean(axis=0)
    ranks = np.full(scores.shape, np.nan)
    for batch_ranks, batch_scores in zip(ranks, scores, strict=True):
        # Ties are many in a small batch, and must not be left to the order of the genes.
        best = Scores(batch_scores, order_by=(batch_scores, mean_score)).best(n_genes)
        batch_ranks[best] = np.arange(len(best))
    voted = np.isfinite(ranks).sum(axis=0)
    return Votes(mean_score, voted, pd.DataFrame(ranks).median().to_numpy())
