from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench.errors import BenchError
from bench.tracks.embedding.ranking import SCORED, dataset_ranks, mean_over_seeds

NAN = np.nan

# Values of methods a, b and c, with their ranks worked by hand.
LUNG = {
    "ARI": (0.9, 0.8, 0.7),  # 1, 2, 3
    "NMI": (0.8, 0.8, 0.7),  # 1.5, 1.5, 3
    "HOM": (0.70004, 0.69996, 0.9),  # 2.5, 2.5, 1: equal at four decimals
    "COM": (0.5, 0.6, 0.7),  # 3, 2, 1
    "FMI": (0.9, 0.8, 0.7),  # 1, 2, 3
    "Acc@kNN": (0.9, 0.95, 0.8),  # 2, 1, 3
    "cLISI": (1, 1, 1),  # 2, 2, 2
    "GC": (0.9, 0.8, 0.7),  # 1, 2, 3
    "ASW": (-0.1, 0.3, 0.2),  # 3, 1, 2
    "kBET": (NAN, 0.0, 0.4),  # 3, 2, 1: a failure is behind even 0
    "BRAS": (0.9, 0.8, 0.7),  # 1, 2, 3
    "CiLISI": (0.3, 0.5, 0.4),  # 3, 1, 2
    "iLISI": (0.9, 0.1, 0.5),  # not scored
}
ONE_BATCH_LIVER = {
    **dict.fromkeys(["ARI", "NMI", "HOM", "COM", "FMI"], (0.9, 0.8, 0.7)),
    **dict.fromkeys(["Acc@kNN", "cLISI", "GC"], (0.8, 0.7, 0.9)),
    "ASW": (0.1, 0.3, 0.2),
    **dict.fromkeys(["kBET", "BRAS", "CiLISI", "iLISI"], (NAN, NAN, NAN)),
}
COLUMNS = ["dataset", "method", "metric", "value"]


@pytest.fixture
def worked():
    return pd.DataFrame(
        [
            (dataset, method, metric, value)
            for dataset, table in {"lung": LUNG, "liver": ONE_BATCH_LIVER}.items()
            for metric, values in table.items()
            for method, value in zip("abc", values, strict=True)
        ],
        columns=COLUMNS,
    )


def uniform(dataset, **methods):
    """Each method has the same value on every metric."""
    rows = [(dataset, name, metric, value) for name, value in methods.items() for metric in SCORED]
    return pd.DataFrame(rows, columns=COLUMNS)


def aggregate(*tables):
    return bench.rank(pd.concat(tables)).set_index(["dataset", "method"])["aggregate_rank"]


def random_scores(rng, methods, datasets):
    index = pd.MultiIndex.from_product([datasets, methods, SCORED], names=COLUMNS[:3])
    values = rng.choice([0.1, 0.2, 0.3, 0.4, NAN], len(index))
    return pd.DataFrame({"value": values}, index).reset_index()


def test_hand_worked_table(worked):
    expected = pd.DataFrame(
        [
            ("liver", "a", 1, 2, 3, NAN, 1.7),
            ("liver", "c", 3, 1, 2, NAN, 2.0),
            ("liver", "b", 2, 3, 1, NAN, 2.3),
            ("lung", "b", 2.0, 5 / 3, 1, 5 / 3, 1.708333),
            ("lung", "a", 1.8, 5 / 3, 3, 7 / 3, 2.01),
            ("lung", "c", 2.2, 8 / 3, 2, 2, 2.281667),
        ],
        columns=[
            "dataset",
            "method",
            "clustering",
            "local",
            "separation",
            "batch",
            "aggregate_rank",
        ],
    )
    before = worked.copy()
    pd.testing.assert_frame_equal(bench.rank(worked), expected, check_dtype=False)
    pd.testing.assert_frame_equal(worked, before)


def test_a_row_left_out_is_no_better_than_a_failure(worked):
    pd.testing.assert_frame_equal(bench.rank(worked.dropna()), bench.rank(worked))


def test_seeds_are_averaged_and_one_failed_seed_fails_the_mean():
    first, second = uniform("t", a=0.9, b=0.6, c=1.0), uniform("t", a=0.1, b=0.6, c=NAN)
    assert aggregate(first, second)["t"].to_dict() == {"b": 1, "a": 2, "c": 3}


NAMESAKES = {"pca": 0.5, "new": 0.4, "scanvi": 0.9, "control-shuffled": 1.0}


@pytest.mark.parametrize("dataset", ["mine", "skin"])
def test_a_users_embedding_is_ranked_whatever_its_name(dataset):
    scores = uniform(dataset, **NAMESAKES).assign(track="embedding", seed=0, status="ok", note="")
    best_first = ["control-shuffled", "scanvi", "pca", "new"]
    assert bench.rank(scores)["method"].tolist() == best_first
    assert list(bench.plot(scores).layout.yaxis.ticktext) == best_first


def test_a_run_leaves_out_its_controls_but_not_a_users_namesake_beside_them():
    stored = uniform("t", pca=0.5, **{"control-shuffled": 1.0}).assign(job="0123")
    assert aggregate(stored, uniform("t", scanvi=0.9))["t"].to_dict() == {"scanvi": 1, "pca": 2}


def test_a_bare_table_is_a_runs_only_if_it_has_our_controls():
    assert aggregate(uniform("t", **NAMESAKES))["t"].to_dict() == {"pca": 1, "new": 2}
    assert aggregate(uniform("t", pca=0.5, scanvi=0.9))["t"].to_dict() == {"scanvi": 1, "pca": 2}


@pytest.mark.parametrize(
    "cut", [lambda t: t, lambda t: t[COLUMNS], lambda t: t.drop(columns="job")]
)
def test_published_scores_rank_without_the_controls_and_scanvi(cut):
    scores = pd.read_parquet(Path(__file__).parents[3] / "results/embedding/skin/scores.parquet")
    left_out = set(scores["method"][scores["status"] == "ok"]) - set(bench.rank(cut(scores)).method)
    assert left_out == {"control-random", "control-shuffled", "scanvi"}


def test_partial_methods_join_the_field_alone_and_displace_nobody():
    ranks = aggregate(uniform("t", a=0.5, b=0.3, x=0.9, y=0.4), uniform("u", a=0.5, b=0.3))
    assert ranks["t"].to_dict() == {"a": 1, "b": 2, "x": 1, "y": 2}


def test_a_method_that_does_not_apply_is_partial_and_one_that_fails_is_last():
    scores = pd.concat([uniform("t", a=0.5, x=0.9, f=0.7), uniform("u", a=0.5, x=NAN, f=NAN)])
    absent = np.where(scores["method"] == "x", "undefined", "failed")
    ranks = aggregate(scores.assign(status=np.where(scores["value"].isna(), absent, "ok")))
    assert ranks["t"].to_dict() == {"x": 1, "f": 1, "a": 2}
    assert ranks["u"].to_dict() == {"a": 1, "f": 2}


def test_with_no_method_on_every_dataset_each_dataset_ranks_its_own():
    ranks = aggregate(uniform("t", a=0.5, b=0.3), uniform("u", c=0.1, d=0.3))
    assert ranks.droplevel("dataset").to_dict() == {"a": 1, "b": 2, "c": 2, "d": 1}


def test_a_users_dataset_does_not_shrink_the_starter_field():
    ranks = aggregate(uniform("skin", a=0.5, b=0.4, c=0.3), uniform("mine", c=0.1))
    assert ranks["skin"].to_dict() == {"a": 1, "b": 2, "c": 3}


def test_a_partial_method_meets_its_baseline_at_the_baselines_own_rank():
    scores = pd.concat([uniform("t", harmony=0.5, combat=0.9), uniform("u", harmony=0.5)])
    ranks = dataset_ranks(mean_over_seeds(scores.assign(job="0"))).set_index(["dataset", "method"])
    assert ranks.loc["t", "aggregate_rank"].to_dict() == {"combat": 0.5, "harmony": 1}
    assert ranks.at[("t", "combat"), "baseline_rank"] == 1


def test_a_lead_over_harmony_needs_batches_and_one_over_pca_does_not(worked):
    ids = {"a": "harmony", "b": "combat", "c": "pca"}
    scores = pd.concat([worked.replace(ids), worked.query("method == 'a'")]).assign(job="0")
    scores = scores.replace({"a": "pearson-pca"})
    compared = dataset_ranks(mean_over_seeds(scores)).dropna(subset="baseline_rank")
    assert set(zip(compared["dataset"], compared["method"], strict=True)) == {
        ("lung", "combat"),
        ("lung", "pearson-pca"),
        ("liver", "pearson-pca"),
    }


@pytest.mark.parametrize("seed", range(5))
def test_metric_ranks_equal_pandas_in_any_row_order(seed):
    scores = random_scores(np.random.default_rng(seed), list("abcdefgh"), ["t"])
    wide = scores.pivot(index="method", columns="metric", values="value")[SCORED]
    ours = dataset_ranks(mean_over_seeds(scores.sample(frac=1, random_state=seed)))
    expected = wide.rank(ascending=False, na_option="bottom")
    np.testing.assert_array_equal(ours.sort_values("method")[SCORED], expected)


@pytest.mark.parametrize("seed", range(5))
def test_a_partial_method_ranks_as_if_it_alone_joined(seed):
    rng = np.random.default_rng(seed)
    field = random_scores(rng, list("abcde"), ["t", "u"])
    x, y = (random_scores(rng, [name], ["t"]) for name in "xy")
    alone = aggregate(field[field["dataset"] == "t"], x)
    assert aggregate(field, x, y)["t", "x"] == alone["t", "x"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda scores: scores.drop(columns="value"), "no column 'value'"),
        (lambda scores: scores.replace({"ARI": "ari"}), "Did you mean 'ARI'"),
        (lambda scores: scores.assign(value="0,5"), "'0,5', not a finite number"),
        (lambda scores: scores.assign(value=np.inf), "not a finite number"),
        (lambda scores: scores.assign(method=None), "has no method"),
        (lambda scores: scores.assign(fingerprint=scores["method"]), "differ in fingerprint"),
    ],
)
def test_bad_tables_are_refused_by_cause(worked, spoil, message):
    with pytest.raises(BenchError, match=message):
        bench.rank(spoil(worked))


def test_nothing_to_rank_gives_an_empty_table(worked):
    assert bench.rank(worked[:0]).empty
    assert bench.rank(uniform("skin", **{"control-random": 0.1})).empty
