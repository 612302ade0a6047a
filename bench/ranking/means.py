"""Each entry's mean over units, its position, and how far other units could move that mean."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd

from bench.ranking.ranks import covering

RESAMPLES = 10_000
EXACT_DECIMALS = 9
"""A difference in later decimals comes from the order of a sum."""

GroupOf = Callable[[str], str]
"""Names a unit's group. Units of one group are not independent, and are resampled together."""

_Numbers = TypeVar("_Numbers", float, pd.Series, pd.DataFrame)


def settled(numbers: _Numbers) -> _Numbers:
    """Rounded, so that float error neither breaks a tie nor lifts a bound off 0."""
    return round(numbers, EXACT_DECIMALS)


def mean_standings(
    values: pd.Series, *, group_of: GroupOf = str, highest_first: bool = False
) -> pd.DataFrame:
    """By entry, best first: `position`, its number of `units`, and its `mean` from `low` to `high`.

    Only the entries that cover every unit have a position. The others follow them.

    >>> index = pd.MultiIndex.from_tuples([("t", "a"), ("u", "a"), ("t", "b")])
    >>> mean_standings(pd.Series([2, 3, 1], index))
       position  units  mean  low  high
    a         1      2   2.5  2.0   3.0
    b      <NA>      1   1.0  NaN   NaN
    """
    rows = {
        entry: (len(own), *mean_and_interval(own, groups_of(own, group_of)))
        for entry, own in values.groupby(level=1)
    }
    table = pd.DataFrame(rows.values(), list(rows), ["units", "mean", "low", "high"])
    complete = table["mean"].where(table.index.isin(covering(values.index)))
    table.insert(0, "position", positions(complete, highest_first=highest_first))
    return table.sort_values(["position", "mean"], ascending=[True, not highest_first])


def positions(means: pd.Series, *, highest_first: bool = False) -> pd.Series:
    """From 1. Ties share the best of their places, and a missing mean has none."""
    places = settled(means.astype(float)).rank(method="min", ascending=not highest_first)
    return places.astype("Int64")


def shares_won(ranks: pd.DataFrame) -> pd.Series:
    """By column, the highest first: the share of rows in which it is lowest. Ties share a win."""
    wins = settled(ranks).eq(settled(ranks).min(axis=1), axis=0)
    return wins.div(wins.sum(axis=1), axis=0).mean().sort_values(ascending=False, kind="stable")


def groups_of(values: pd.Series, group_of: GroupOf) -> np.ndarray:
    """Each row's group, as a code from 0. Where all share one group, each unit is its own."""
    units = values.index.get_level_values(0)
    groups = units.map(group_of)
    return pd.factorize(groups if groups.nunique() > 1 else units, sort=True)[0]


def mean_and_interval(values: pd.Series, groups: np.ndarray) -> tuple[float, float, float]:
    """The mean, and the middle 95% of the means when whole groups are drawn with replacement."""
    sizes = np.bincount(groups)
    low = high = np.nan
    if len(sizes) > 1:
        draws = _draws(len(sizes))
        means = (draws @ np.bincount(groups, values.to_numpy(float))) / (draws @ sizes)
        low, high = np.quantile(means, [0.025, 0.975])
    return settled(values.mean()), settled(low), settled(high)


@cache
def _draws(n_groups: int) -> np.ndarray:
    """How often each group is drawn, in each resample."""
    shares = np.full(n_groups, 1 / n_groups)
    return np.random.default_rng(0).multinomial(n_groups, shares, RESAMPLES).astype(float)
