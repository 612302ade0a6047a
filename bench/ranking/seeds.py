"""From a value for each seed to the one that is ranked."""

import pandas as pd


def over_seeds(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """One row for each value of `keys`, with the mean `value`.

    A seed without a value makes the mean lack one too, and supplies the other columns.
    """
    groups = scores.sort_values("value", na_position="first", kind="stable").groupby(keys)
    means = groups["value"].mean().where(groups["value"].count() == groups.size())
    return groups.first().assign(value=means).reset_index()
