"""Metrics are averaged within families, and the families are weighted."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd

from bench.errors import BenchError, unknown
from bench.ranking.means import settled, shares_won
from bench.ranking.ranks import covering

AGGREGATE = "aggregate_rank"
WEIGHT_DRAWS = 10_000


@dataclass(frozen=True)
class Families:
    """Which metrics count, and for how much.

    >>> families = Families({"a": "x", "b": "x", "c": "y"}, {"x": 3, "y": 1})
    >>> families.aggregate(pd.DataFrame({"a": [1], "b": [2], "c": [3.5]}))
         x    y  aggregate_rank
    0  1.5  3.5             2.0
    """

    of_metric: Mapping[str, str]
    weights: Mapping[str, float]
    """By family. Only their ratios matter."""

    @classmethod
    def from_cards(cls, metrics: Iterable[Any], families: Iterable[Any]) -> Self:
        """Metrics have an `id`, a `family` and `scored`; families an `id` and a `weight`."""
        return cls(
            {metric.id: metric.family for metric in metrics if metric.scored},
            {family.id: family.weight for family in families},
        )

    def reweighted(self, weights: Mapping[str, float]) -> Self:
        """A family that `weights` doesn't name keeps its own."""
        for family, weight in weights.items():
            if family not in self.weights:
                raise unknown("family of metrics", family, self.weights)
            if not (isinstance(weight, Real) and 0 <= float(weight) < np.inf):
                raise BenchError(f"The weight of {family!r} must be 0 or more, not {weight!r}.")
        weights = {**self.weights, **weights}
        if not any(weights.values()):
            raise BenchError("At least one family of metrics needs a weight above 0.")
        return replace(self, weights=weights)

    def aggregate(self, ranks: pd.DataFrame) -> pd.DataFrame:
        """From a column for each metric to one for each family, and their weighted mean."""
        means = self.means(ranks).reindex(columns=list(self.weights))
        return means.assign(**{AGGREGATE: settled(self.weighted(means))})

    def means(self, values: pd.DataFrame, *, skip_missing: bool = True) -> pd.DataFrame:
        """A column for each family that has a metric among the columns of `values`."""
        members = values.columns.groupby(values.columns.map(self.of_metric))
        return pd.DataFrame(
            {name: values[own].mean(axis=1, skipna=skip_missing) for name, own in members.items()},
            index=values.index,
        )

    def weighted(self, means: pd.DataFrame) -> pd.Series:
        """Each row's weighted mean. A family that it lacks leaves its weight to the others."""
        weights = np.array([self.weights[family] for family in means], float)
        return pd.Series(_weighted(means, weights[:, None])[:, 0], means.index)

    def wins_under_any_weights(self, means: pd.DataFrame) -> pd.Series:
        """By entry: how often random weights give it the best mean aggregate rank.

        `means` has a rank for each family. Every set of weights that sums to 1 is equally likely.
        Only the entries that cover every unit take part.
        """
        weights = np.random.default_rng(0).dirichlet(np.ones(len(self.weights)), WEIGHT_DRAWS).T
        field = covering(means.index)
        ranks = {
            entry: _weighted(own, weights).mean(axis=0)
            for entry, own in means[list(self.weights)].groupby(level=1)
            if entry in field
        }
        return shares_won(pd.DataFrame(ranks, dtype=float))


def _weighted(means: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    """Rows × weightings, from rows × families and families × weightings."""
    values = means.to_numpy(float)[:, :, None]
    totals = (~np.isnan(values) * weights).sum(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        weighted = (np.nan_to_num(values) * weights / totals).sum(axis=1)
    return np.where(totals[:, 0] > 0, weighted, np.nan)
