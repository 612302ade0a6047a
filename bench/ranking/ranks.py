"""Entries' ranks on each metric within a unit. 1 is best."""

from collections.abc import Collection, Hashable, Mapping

import numpy as np
import pandas as pd

DECIMALS = 4
"""Values that agree to this many decimals tie."""


def covering(index: pd.MultiIndex) -> pd.Index:
    """The entries that have a row in every unit."""
    counts = index.get_level_values(1).value_counts(sort=False)
    return counts.index[counts == index.get_level_values(0).nunique()]


def metric_ranks(
    values: pd.DataFrame, *, field: Collection[Hashable] | None = None, decimals: int = DECIMALS
) -> pd.DataFrame:
    """Ranks in place of `values`, which have a column for each metric. A higher value is better.

    Ties share the mean of their places. A missing value ranks last, so that failing never helps,
    unless the whole field lacks it in that unit: then it gets no rank.

    An entry outside the `field` is ranked as if it alone joined it, and displaces nobody. By
    default the field is the entries that cover every unit, or all of them if none does.

    >>> index = pd.MultiIndex.from_product([["unit"], ["a", "b", "c", "d"]])
    >>> metric_ranks(pd.DataFrame({"m": [0.5, 0.9, 0.5, None]}, index))["m"].tolist()
    [2.5, 1.0, 2.5, 4.0]
    """
    places, counted = _places(_merits(values, decimals), values.index, _in_field(values, field))
    return pd.DataFrame(places, values.index, values.columns).where(counted)


def rival_ranks(values: pd.DataFrame, rivals: Mapping[Hashable, Hashable]) -> pd.DataFrame:
    """In each entry's row, the `metric_ranks` of its rival, in the field that the entry is in.

    An entry from outside makes that field one larger, so only these ranks compare with its own.
    The row is empty where the entry has no rival in the unit, or is its own.
    """
    merits, in_field = _merits(values, DECIMALS), _in_field(values, None)
    places, counted = _places(merits, values.index, in_field)
    rows = {key: row for row, key in enumerate(values.index)}
    rival = np.array([rows.get((unit, rivals.get(entry)), -1) for unit, entry in rows], int)
    theirs = places[rival] + _set_back(merits[rival], by=merits) * ~in_field[:, None]
    compared = (rival >= 0) & (rival != np.arange(len(rival)))
    return pd.DataFrame(theirs, values.index, values.columns).where(counted & compared[:, None])


def _merits(values: pd.DataFrame, decimals: int) -> np.ndarray:
    return values.astype(float).round(decimals).fillna(-np.inf).to_numpy()


def _in_field(values: pd.DataFrame, field: Collection[Hashable] | None) -> np.ndarray:
    field = covering(values.index) if field is None else field
    return values.index.get_level_values(1).isin(field) | (not len(field))


def _set_back(merits: np.ndarray, *, by: np.ndarray) -> np.ndarray:
    """The places that another costs: 1 if it is better, and a half if they tie."""
    return (by > merits) + 0.5 * (by == merits)


def _places(
    merits: np.ndarray, index: pd.MultiIndex, in_field: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's place on each metric, and whether that place counts."""
    places, counted = np.ones_like(merits), np.isfinite(merits)
    for unit in np.unique(index.codes[0]):
        rows = index.codes[0] == unit
        field = merits[rows & in_field]
        places[rows] += _set_back(merits[rows, None], by=field).sum(axis=1)
        counted[rows] |= np.isfinite(field).any(axis=0)
    # A member of the field has just been counted as tying with itself.
    return places - 0.5 * in_field[:, None], counted
