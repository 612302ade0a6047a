"""Puts each metric on the scale that four baseline gene sets span (Zappia et al. 2025)."""

import pandas as pd

from bench.ranking.seeds import mean_values
from bench.tracks.atlas.protocol import BENCHMARK_SEED

# By selector, its number of genes.
BASELINES: dict[str, int | None] = {
    "all": None,
    "scanpy-cell-ranger-batch": 2000,
    "random": 500,
    "scsegindex": 200,
}

ENTRY = ["method", "n_genes"]
"""What is ranked: a selector, and the number of genes asked of it (NaN if it chose its own)."""
FIELD = ["dataset", "route"]
"""Entries are scaled and ranked within each combination of these."""

NARROW_RANGE = 0.01
"""If the baselines span less, 0.01 of a raw value moves the scaled one by more than 1. Such a
metric's scaled values are marked on the board."""

# A narrower range is rounding error.
_NO_RANGE = 1e-9


def raw_values(scores: pd.DataFrame) -> pd.DataFrame:
    """One `value` for each dataset, route, entry and metric. Random sets are averaged.

    So are a baseline's seeds, as they are for the range: its own row then lies within it.
    """
    counted = (scores["seed"] == BENCHMARK_SEED) | is_baseline(scores)
    return mean_values(scores[counted], [*FIELD, *ENTRY, "metric"]).reset_index()


def baseline_means(scores: pd.DataFrame) -> pd.DataFrame:
    """Each baseline's `value` over all its seeds and sets, by dataset, route and metric."""
    return mean_values(scores[is_baseline(scores)], [*FIELD, "method", "metric"]).reset_index()


def is_baseline(entries: pd.DataFrame) -> pd.Series:
    sizes = entries["method"].map({method: size or 0 for method, size in BASELINES.items()})
    return sizes.astype(float) == entries["n_genes"].astype(float).fillna(0)


def baseline_ranges(scores: pd.DataFrame) -> pd.DataFrame:
    """`lower` and `upper` by dataset, route and metric, once all four baselines have been run.

    A baseline that has no value there, having failed or not applied, plays no part.
    """
    means = baseline_means(scores)
    all_run = means.groupby(FIELD)["method"].transform("nunique") == len(BASELINES)
    by_metric = means[all_run].groupby([*FIELD, "metric"])["value"]
    return by_metric.agg(lower="min", upper="max").reset_index()


def scale(values: pd.DataFrame, ranges: pd.DataFrame) -> pd.DataFrame:
    """Adds `scaled`, unclipped. Metrics that have no range, or one of no width, are left out.

    `ranges` is joined on the columns that it shares with `values`. So without a `route` column,
    one route's ranges scale them all.

    >>> values = pd.DataFrame({"metric": ["a", "b"], "value": [0.8, 0.5]})
    >>> ranges = pd.DataFrame({"metric": ["a", "b"], "lower": [0.2, 0.5], "upper": [0.6, 0.5]})
    >>> scale(values, ranges)
      metric  value  lower  upper  scaled
    0      a    0.8    0.2    0.6     1.5
    """
    rows = values.merge(ranges[ranges["upper"] - ranges["lower"] > _NO_RANGE])
    return rows.assign(scaled=(rows["value"] - rows["lower"]) / (rows["upper"] - rows["lower"]))
