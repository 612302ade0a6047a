"""Each entry's mean over units, its position, and how far other units could move that mean."""

from collections.abc import Callable, Collection, Hashable
from functools import cache
from typing import TypeVar

import numpy as np
import pandas as pd

from bench.ranking.ranks import covering

RESAMPLES = 10_000
EXACT_DECIMALS = 9
"""A difference in later decimals comes from the order of a sum."""

GroupOf = Callable[[str], str | None]
"""Names a unit's group. Units of one group are not independent, and are resampled together. None
is for units that may, for all we know, be the same data."""

_Numbers = TypeVar("_Numbers", float, pd.Series, pd.DataFrame)


def settled(numbers: _Numbers) -> _Numbers:
    """Rounded, so that float error neither breaks a tie nor lifts a bound off 0."""
    return round(numbers, EXACT_DECIMALS)


def mean_standings(
    values: pd.Series,
    *,
    field: Collection[Hashable] | None = None,
    group_of: GroupOf = str,
    highest_first: bool = False,
) -> pd.DataFrame:
    """By entry, best first: `position`, its number of `units`, and its `mean` from `low` to `high`.

    Only the entries of the `field` that cover every unit have a position. The others follow them,
    with the position that each `would_be` in on its own units.

    >>> index = pd.MultiIndex.from_tuples([("t", "a"), ("u", "a"), ("t", "b")])
    >>> mean_standings(pd.Series([2, 3, 1], index))
       position  units  mean  low  high  would_be
    a         1      2   2.5  2.0   3.0      <NA>
    b      <NA>      1   1.0  NaN   NaN         1
    """
    rows = {
        entry: (len(own), *mean_and_interval(own, groups_of(own, group_of)))
        for entry, own in values.groupby(level=1)
    }
    table = pd.DataFrame(rows.values(), list(rows), ["units", "mean", "low", "high"])
    placed = table.index.isin(covering(values.index))
    placed &= table.index.isin(table.index if field is None else field)
    table.insert(0, "position", positions(table["mean"].where(placed), highest_first=highest_first))
    badness = values.unstack().T.loc[table.index].to_numpy(float) * (-1 if highest_first else 1)
    table["would_be"] = pd.array(would_be(badness, placed), "Int64")
    return table.sort_values(["position", "mean"], ascending=[True, not highest_first])


def would_be(badness: np.ndarray, placed: np.ndarray) -> list[int | None]:
    """From entries × units: each unplaced entry's position among the placed, on its own units."""
    return [
        None
        if is_placed or not placed.any() or np.isnan(own).all()
        else 1 + int((np.nanmean(own - badness[placed], axis=1).round(EXACT_DECIMALS) > 0).sum())
        for own, is_placed in zip(badness, placed, strict=True)
    ]


def positions(means: pd.Series, *, highest_first: bool = False) -> pd.Series:
    """From 1. Ties share the best of their places, and a missing mean has none."""
    places = settled(means.astype(float)).rank(method="min", ascending=not highest_first)
    return places.astype("Int64")


def shares_won(ranks: pd.DataFrame) -> pd.Series:
    """By column, the highest first: the share of rows in which it is lowest. Ties share a win."""
    wins = settled(ranks).eq(settled(ranks).min(axis=1), axis=0)
    return wins.div(wins.sum(axis=1), axis=0).mean().sort_values(ascending=False, kind="stable")


def groups_of(values: pd.Series | pd.DataFrame, group_of: GroupOf) -> np.ndarray:
    """Each row's group, as a code from 0. Where all share one group, each unit is its own."""
    units = values.index.get_level_values(0)
    groups = units.map(group_of)
    return pd.factorize(groups if groups.nunique() > 1 else units, sort=True)[0]


def independent_groups(values: pd.Series, group_of: GroupOf) -> int:
    """How many separate pieces of evidence the units are."""
    if any(group_of(unit) is None for unit in values.index.unique(0)):
        return 1
    return len(set(groups_of(values, group_of)))


def mean_and_interval(values: pd.Series, groups: np.ndarray) -> tuple[float, float, float]:
    """The mean, and the middle 95% of its `resampled_means`."""
    low = high = np.nan
    if groups.any():
        low, high = np.quantile(resampled_means(values.to_numpy(float), groups), [0.025, 0.975])
    return settled(values.mean()), settled(low), settled(high)


def resampled_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The mean of the rows, in each of `RESAMPLES` draws of whole groups with replacement."""
    draws, members = _draws(groups.max() + 1), np.eye(groups.max() + 1)[groups].T
    return ((draws @ (members @ values)).T / (draws @ members.sum(axis=1))).T


@cache
def _draws(n_groups: int) -> np.ndarray:
    """How often each group is drawn, in each resample."""
    shares = np.full(n_groups, 1 / n_groups)
    return np.random.default_rng(0).multinomial(n_groups, shares, RESAMPLES).astype(float)
