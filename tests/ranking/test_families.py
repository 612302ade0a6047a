import numpy as np
import pandas as pd
import pytest

from bench.ranking.families import AGGREGATE, Families

NAN = np.nan
FAMILIES = Families({"a": "x", "b": "x", "c": "y", "d": "z"}, {"x": 5, "y": 3, "z": 2})


def test_what_is_missing_leaves_its_weight_to_the_rest():
    ranks = pd.DataFrame([(1, 2, 3, 4), (NAN, 2, NAN, 9), [NAN] * 4], columns=list("abcd"))
    expected = [(1.5, 3, 4, 2.45), (2, NAN, 9, 4), [NAN] * 4]
    np.testing.assert_allclose(FAMILIES.aggregate(ranks), expected)
    assert FAMILIES.means(ranks, skip_missing=False)["x"].isna().tolist() == [False, True, True]


def test_a_column_of_no_family_counts_for_nothing():
    assert FAMILIES.aggregate(pd.DataFrame({"a": [1], "other": [9]}))[AGGREGATE].tolist() == [1]


@pytest.mark.parametrize("seed", range(5))
def test_the_aggregate_is_numpys_weighted_mean_at_any_scale_of_weights(seed):
    random = np.random.default_rng(seed)
    ranks = pd.DataFrame(random.uniform(1, 9, (6, 4)), columns=list("abcd"))
    x, y, z = random.uniform(0, 100, 3)
    ours = FAMILIES.reweighted({"x": x, "y": y, "z": z}).aggregate(ranks)[AGGREGATE]
    np.testing.assert_allclose(ours, np.average(ranks, 1, [x / 2, x / 2, y, z]))


def test_wins_under_any_weights_match_the_exact_probability():
    # b wins when z has over half the weight, which is (1/2)² of the triangle of weights.
    index = pd.MultiIndex.from_tuples([("t", "a"), ("t", "b")])
    means = pd.DataFrame([(1, 1, 2), (2, 2, 1)], index, list("xyz"))
    shares = FAMILIES.wins_under_any_weights(means).to_dict()
    assert shares == pytest.approx({"a": 3 / 4, "b": 1 / 4}, abs=0.01)
