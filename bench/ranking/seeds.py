"""From a value for each seed to the one that is ranked."""

import pandas as pd


def mean_values(scores: pd.DataFrame, keys: list[str]) -> pd.Series:
    """The mean `value` by `keys`. A run without a value makes the mean lack one too."""
    groups = scores.groupby(keys, dropna=False)["value"]
    return groups.mean().where(groups.count() == groups.size())


def over_seeds(scores: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`mean_values` with the other columns, which a seed without a value supplies."""
    scores = scores.sort_values("value", na_position="first", kind="stable")
    return scores.groupby(keys).first().assign(value=mean_values(scores, keys)).reset_index()
