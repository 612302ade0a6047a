"""Entries' ranks on each metric within a unit. 1 is best."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

DECIMALS = 4
"""Values that agree to this many decimals tie."""


def covering(index: pd.MultiIndex) -> pd.Index:
    """The entries that have a row in every unit."""
    counts = index.get_level_values(1).value_counts(sort=False)
    return counts.index[counts == index.get_level_values(0).nunique()]


def field_of(index: pd.MultiIndex, unverified: Collection[Hashable] = ()) -> pd.Index:
    """The entries that are ranked against each other, and may have a position.

    They are those that cover every unit, or all if none does. An unverified one is never among
    them.
    """
    index = index[~index.get_level_values(1).isin(unverified)]
    return complete if len(complete := covering(index)) else index.unique(1)


def metric_ranks(
    values: pd.DataFrame, *, field: Collection[Hashable] | None = None, decimals: int = DECIMALS
) -> pd.DataFrame:
    """Ranks in place of `values`, which have a column for each metric. A higher value is better.

    Ties share the mean of their places. A missing value ranks last, so that failing never helps,
    unless the whole field lacks it in that unit: then it gets no rank.

    An entry outside the `field` displaces nobody. It shares the rank of one that it equals, and
    otherwise falls half-way between its neighbours, so its rank compares with any other.

    >>> index = pd.MultiIndex.from_product([["unit"], ["a", "b", "c", "d"]])
    >>> values = pd.DataFrame({"m": [0.5, 0.9, 0.5, None]}, index)
    >>> metric_ranks(values)["m"].tolist()
    [2.5, 1.0, 2.5, 4.0]
    >>> metric_ranks(values, field=["a", "d"])["m"].tolist()
    [1.0, 0.5, 1.0, 2.0]
    """
    field = field_of(values.index) if field is None else field
    in_field = values.index.get_level_values(1).isin(field)
    merits = values.astype(float).round(decimals).fillna(-np.inf).to_numpy()
    # A member of the field gets the other half from its tie with itself.
    places, counted = np.full_like(merits, 0.5), np.isfinite(merits)
    for unit in np.unique(values.index.codes[0]):
        rows = values.index.codes[0] == unit
        own, rivals = merits[rows, None], merits[rows & in_field]
        places[rows] += ((rivals > own) + 0.5 * (rivals == own)).sum(axis=1)
        counted[rows] |= np.isfinite(rivals).any(axis=0)
    return pd.DataFrame(places, values.index, values.columns).where(counted)
