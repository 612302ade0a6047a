import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from bench.ranking.ranks import covering, field_of, metric_ranks

NAN = np.nan


def table(**units):
    """From each unit's values by entry."""
    rows = {(unit, entry): np.ravel(v) for unit, own in units.items() for entry, v in own.items()}
    return pd.DataFrame(list(rows.values()), pd.MultiIndex.from_tuples(rows))


def random_table(random, units, entries):
    index = pd.MultiIndex.from_product([list(units), list(entries)])
    return pd.DataFrame(random.choice([0.1, 0.2, 0.3, 0.4, NAN], (len(index), 5)), index)


def test_ties_at_four_decimals_and_missing_values_by_hand():
    values = table(t={"a": (0.70004, NAN, NAN), "b": (0.69996, -5, NAN), "c": (0.9, NAN, NAN)})
    expected = [[2.5, 2.5, NAN], [2.5, 1, NAN], [1, 2.5, NAN]]
    np.testing.assert_array_equal(metric_ranks(values), expected)
    assert metric_ranks(values, decimals=9)[0].tolist() == [2, 3, 1]


def test_outsiders_fall_between_their_neighbours():
    values = table(t={"a": 5, "b": 3, "x": 9, "y": 5}, u={"a": 1, "b": 2})
    assert covering(values.index).tolist() == ["a", "b"]
    assert metric_ranks(values)[0]["t"].to_dict() == {"a": 1, "b": 2, "x": 0.5, "y": 1}
    assert metric_ranks(values, field=["x"])[0]["t"].to_dict() == {
        "a": 1.5,
        "b": 1.5,
        "x": 1,
        "y": 1.5,
    }


def test_a_metric_that_only_an_outsider_has_counts_for_it_alone():
    ranks = metric_ranks(table(t={"a": NAN, "x": 0.1}, u={"a": 1}))[0]["t"]
    assert np.isnan(ranks["a"])
    assert ranks["x"] == 0.5


def test_an_unverified_entry_is_never_in_the_field():
    values = table(t={"a": 5, "b": 3, "x": 4}, u={"a": 1, "x": 2})
    assert field_of(values.index, {"x"}).tolist() == ["a"]
    assert field_of(table(t={"a": 5, "x": 4}, u={"b": 1, "x": 2}).index, {"x"}).tolist() == [*"ab"]


@pytest.mark.parametrize("seed", range(5))
def test_ranks_equal_scipys_in_any_row_order(seed):
    values = random_table(np.random.default_rng(seed), "tu", "abcdefgh")
    ours = metric_ranks(values.sample(frac=1, random_state=seed)).sort_index()
    for unit in "tu":
        expected = rankdata(-values.loc[unit].fillna(0), axis=0)
        np.testing.assert_array_equal(ours.loc[unit], expected)


@pytest.mark.parametrize("seed", range(5))
def test_an_outsider_moves_nobody_and_is_half_a_place_from_having_joined(seed):
    random = np.random.default_rng(seed)
    field, outsiders = random_table(random, "tu", "abcdef"), random_table(random, "t", "xy")
    everyone = pd.concat([field, outsiders])
    alone = metric_ranks(everyone.loc[["t"]].drop(index="y", level=1))
    assert metric_ranks(everyone).loc["t", "x"].equals(alone.loc["t", "x"] - 0.5)
    pd.testing.assert_frame_equal(metric_ranks(everyone)[: len(field)], metric_ranks(field))
