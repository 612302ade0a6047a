import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.ranking.families import Families
from bench.ranking.repeats import Repeats, least_real_leads
from bench.ranking.subsamples import Subsamples

ONE = Families({0: "all"}, {"all": 1})
TWO = Families({0: "heavy", 1: "light"}, {"heavy": 3, "light": 1})
NOISE = np.array([0.01, -0.01, 0.02, -0.02, 0])


def repeats_of(families=ONE, share=0.5, **entries):
    """From each entry's repeats × metrics."""
    tables = {entry: pd.DataFrame(values) for entry, values in entries.items()}
    return Repeats(pd.concat(tables).swaplevel(), families, share)


def test_standings_by_hand():
    table = repeats_of(a=[3, 3, 3, 2, 2], b=[2, 2, 3, 3, 1], c=[-90] * 5).standings
    # a ranks 1, 1, 1.5, 2, 1: a mean of 1.3 and a variance of 0.2.
    margin = stats.t.ppf(0.975, 4) * np.sqrt(0.2 * (1 + 1 / 5))
    assert table.loc["a", ["aggregate_rank", "low", "high"]].tolist() == pytest.approx(
        [1.3, 1, 1.3 + margin]
    )
    assert table["share_won"].to_dict() == {"a": 0.7, "b": 0.3, "c": 0}
    assert table["tied_with_best"].to_dict() == {"a": True, "b": True, "c": False}
    assert table["position"].tolist() == [1, 2, 3]


@pytest.mark.parametrize(("share", "factor"), [(0.5, 1), (0.8, 4), (0.2, 0.25)])
def test_the_spread_is_scaled_by_the_share(share, factor):
    found = repeats_of(share=share, a=0.6 + NOISE, b=[0.5] * 5).differences("a", "b").loc[0]
    margin = stats.t.ppf(0.975, 4) * np.sqrt(0.00025 * (factor + 1 / 5))
    assert found.iloc[:3].tolist() == pytest.approx([0.1, 0.1 - margin, 0.1 + margin])


def test_more_repeats_do_not_make_a_lead_of_a_difference_within_the_spread():
    leads = repeats_of(a=np.tile(0.51 + NOISE, 200), b=[0.5] * 1000).leads
    assert leads["verdict"].tolist() == ["unclear"] * 2


def test_winning_every_repeat_by_a_hair_is_no_lead():
    for gaps in ([0.0001] * 20, [0.0002, 0.0002, 0.0003, 0.002] * 5):
        table = repeats_of(a=0.5 + np.array(gaps), b=[0.5] * 20).standings
        assert table["share_won"].tolist() == [1, 0]
        assert table["tied_with_best"].all()


def test_an_entry_that_the_runner_up_beats_is_not_tied_with_the_best():
    repeats = repeats_of(first=0.5 + NOISE, second=[0.9] * 5, last=[0.5] * 5)
    tied = repeats.unbeaten(pd.Series({"first": 1, "second": 2, "last": 3}))
    assert tied.to_dict() == {"first": True, "second": True, "last": False}
    assert repeats.leads.at[("first", "last"), "verdict"] == "unclear"


def test_a_lead_is_the_weighted_mean_of_the_raw_differences():
    repeats = repeats_of(TWO, a=np.c_[0.6 + NOISE / 10, NOISE], b=[[0.5, 0.1]] * 5)
    assert repeats.leads["lead"].to_dict() == {("a", "b"): 0.05, ("b", "a"): -0.05}
    assert repeats.leads["verdict"].tolist() == ["better", "worse"]
    assert repeats.differences("a", "b")["verdict"].tolist() == ["better", "worse"]


def test_equally_noisy_entries_get_the_margin_in_a_table_of_tukeys_test():
    # Each of five entries is 0.1 higher in a repeat of its own. By hand, the residual mean square
    # is 0.04 / 16, and tables give q = 4.333 for 5 means with 16 degrees of freedom.
    leads = repeats_of(share=0, **dict(zip("abcde", np.eye(5) / 10, strict=True))).leads
    np.testing.assert_allclose(leads["lead_high"], 4.333 * np.sqrt(0.04 / 16 / 5), rtol=1e-3)


def test_one_noisy_entry_keeps_its_own_error_and_lends_no_degrees_of_freedom():
    leads = repeats_of(share=0, noisy=NOISE, b=[0] * 5, c=[0] * 5).leads
    # Tables give q = 5.040 for 3 means with 4 degrees of freedom.
    margin = 5.040 / np.sqrt(2) * np.sqrt(0.00025 / 5)
    assert leads.at[("noisy", "b"), "lead_high"] == pytest.approx(margin, rel=1e-3)


def test_failing_never_helps_and_a_metric_that_nobody_has_is_dropped():
    values = np.c_[0.5 + NOISE, [np.nan] * 5]
    repeats = repeats_of(TWO, a=values, b=values, never=values * np.nan, once=values[:4] - 0.2)
    assert repeats.standings["tied_with_best"].tolist() == [True, True, False, False]
    assert repeats.leads["lead"]["a"].to_dict() == {"b": 0, "never": 0.5, "once": 0.5}
    [(difference, *_, verdict)] = repeats.differences("a", "once").to_numpy()
    assert np.isnan(difference)
    assert verdict == "better"


@pytest.mark.parametrize("count", [1, 4])
def test_too_few_repeats_call_no_lead(count):
    repeats = repeats_of(a=[9] * count, b=[0] * count)
    assert set(repeats.leads["verdict"]) == {"too few"}
    assert repeats.standings["tied_with_best"].all()


def test_one_entry_is_best_and_leads_nobody():
    repeats = repeats_of(a=NOISE)
    assert repeats.leads.empty
    assert repeats.standings.loc["a"].tolist() == [1, 1, 1, 1, 1, True]


@pytest.mark.parametrize("seed", range(3))
def test_leads_mirror_each_other_in_any_order_of_rows(seed):
    random = np.random.default_rng(seed)
    entries = {name: random.normal(at, 0.5, (8, 2)) for at, name in enumerate("abcd")}
    values = repeats_of(TWO, **entries).values.sort_index().drop(index="b", level=1)
    leads = Repeats(values, TWO, 0.5).leads
    shuffled = Repeats(values.sample(frac=1, random_state=seed), TWO, 0.5).leads
    pd.testing.assert_frame_equal(leads, shuffled)
    np.testing.assert_allclose(leads["lead_low"], -leads["lead_high"].swaplevel().sort_index())


@pytest.mark.parametrize(
    ("share", "count", "spreads", "least"),
    [
        (0.5, 20, [1, 1], 0.02),
        (0.8, 5, [1, 1], 0.02),
        (0.05, 20, [1, 1], 0.02),
        (0.8, 5, [3, 3, 1, 1, 1, 1, 1, 1], 0.005),
    ],
)
def test_equal_entries_get_a_false_lead_at_most_one_time_in_twenty(share, count, spreads, least):
    # A score is the mean of an entry's own noise, so on these very rows the entries do differ.
    # 1,000 trials know a rate of 5% to about 2%.
    noise = np.random.default_rng(0).normal(size=(400, 1000, len(spreads))) * spreads
    subsamples = Subsamples(pd.DataFrame({"kind": np.arange(400) % 4}), share)
    trials = np.stack([noise[subsamples.draw(at)].mean(axis=0) for at in range(count)], axis=1)
    means = trials.mean(axis=1)
    margins = [least_real_leads(trial, subsamples.share) for trial in trials]
    false = (means[:, :, None] - means[:, None] > margins).any(axis=(1, 2))
    assert least <= false.mean() < 0.07
