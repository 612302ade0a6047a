import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.ranking.leads import verdicts
from bench.ranking.means import mean_standings, positions, shares_won


def series(**entries):
    """From each entry's values, in the units a0, a1, b2, b3, c4, …"""
    return pd.Series(
        {
            (f"{'abcdefgh'[at // 2]}{at}", entry): value
            for entry, values in entries.items()
            for at, value in enumerate(values)
        }
    )


def by_letter(unit):
    return unit[0]


@pytest.mark.parametrize("seed", range(3))
def test_the_interval_is_scipys_percentile_bootstrap_in_any_row_order(seed):
    values = np.random.default_rng(seed).uniform(1, 9, 12)
    table = mean_standings(series(x=values))
    theirs = stats.bootstrap((values,), np.mean, method="percentile", random_state=0)
    assert table.at["x", "mean"] == pytest.approx(values.mean())
    assert tuple(table.loc["x", ["low", "high"]]) == pytest.approx(
        theirs.confidence_interval, abs=0.1
    )
    assert mean_standings(series(x=values).sample(frac=1, random_state=seed)).equals(table)


def test_a_group_is_drawn_whole_unless_it_is_the_only_one():
    # Both of x's groups average 2, so every draw of whole groups does too.
    table = mean_standings(series(x=[1, 3, 2, 2], y=[1, 3]), group_of=by_letter)
    assert table[["low", "high"]].to_numpy().tolist() == [[2, 2], [1, 3]]


@pytest.mark.parametrize(("highest_first", "order"), [(False, "yzxp"), (True, "xyzp")])
def test_only_entries_that_cover_every_unit_have_a_position(highest_first, order):
    values = series(x=[5, 5], z=[1, 3], y=[2, 2], p=[0])
    table = mean_standings(values, highest_first=highest_first)
    assert "".join(table.index) == order
    assert table["position"].tolist() == ([1, 2, 2, pd.NA] if highest_first else [1, 1, 3, pd.NA])


def test_float_error_breaks_no_tie():
    assert positions(pd.Series([0.1 + 0.2, 0.3, np.nan])).tolist() == [1, 1, pd.NA]
    ranks = pd.DataFrame({"x": [0.1 + 0.2, 1], "y": [0.3, 2]})
    assert shares_won(ranks).to_dict() == {"x": 0.75, "y": 0.25}


def test_a_verdict_needs_five_groups_and_an_interval_clear_of_zero():
    leads = series(up=[1] * 9 + [0], down=[-1] * 10, mixed=[1, 1, -1, -1] * 3, few=[1] * 8)
    table = verdicts(pd.concat([leads, series(none=[np.nan])]), group_of=by_letter)
    assert table["verdict"].to_dict() == {
        "up": "better",
        "down": "worse",
        "mixed": "unclear",
        "few": "too few",
    }
    assert table.loc["up", ["wins", "ties", "losses", "lead"]].tolist() == [9, 1, 0, 0.9]
    assert verdicts(leads).at["few", "verdict"] == "better"
