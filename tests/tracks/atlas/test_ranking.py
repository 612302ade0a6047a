import json

import numpy as np
import pandas as pd
import pytest

from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.tracks.atlas.ranking import at_own_size, category_scores, score_ranks
from bench.tracks.atlas.scaling import baseline_ranges, raw_values, scale


def run(method, n_genes, value, *, seed=1, design=None, route="symphony", dataset="a", **other):
    """All scored metrics at `value`, but for those of a category or name in `other`."""
    return pd.DataFrame(
        {
            "dataset": dataset,
            "route": route,
            "method": method,
            "n_genes": np.nan if n_genes is None else n_genes,
            "design": design,
            "seed": seed,
            "metric": metric,
            "value": other.get(metric, other.get(METRICS[metric].family, value)),
        }
        for metric in SCORED
    )


def baselines(low=0.2, high=0.6, **where):
    return pd.concat(
        [
            run("all", None, high, **where),
            run("scanpy-cell-ranger-batch", 2000, (low + high) / 2, **where),
            run("random", 500, (low + high) / 2, design="set 1", **where),
            run("scsegindex", 200, low, **where),
        ]
    )


def row(table, method):
    return table[table["method"] == method].iloc[0]


def test_the_overall_score_by_hand():
    own = run("mean", 2000, 0.6, batch=1.0, bio=0.0, unseen=0.4)
    scores = row(category_scores(pd.concat([baselines(), own])), "mean")
    assert scores[["batch", "bio", "mapping", "unseen"]].tolist() == pytest.approx(
        [2, -0.5, 1, 0.5]
    )
    assert scores["overall"] == pytest.approx((2 - 0.5) / 4 + (1 + 1 + 0.5) / 6)


def test_a_range_takes_every_seed_and_set_and_so_does_its_baselines_row():
    more = [
        run("all", None, 0.8, seed=2),
        run("random", 500, 0.0, design="set 2"),
        run("random", 500, 0.0, design="set 1", seed=2),
        run("random", 500, 0.0, design="set 2", seed=2),
        run("random", 2000, 1.0, design="set 1"),
    ]
    scores = pd.concat([baselines(), *more])
    assert baseline_ranges(scores).iloc[0][["lower", "upper"]].tolist() == pytest.approx([0.1, 0.7])
    assert row(raw_values(scores), "all")["value"] == pytest.approx(0.7)
    assert row(raw_values(scores), "random")["value"] == pytest.approx(0.1)
    assert row(category_scores(scores), "all")["overall"] == pytest.approx(1)


def test_each_route_has_its_own_range_unless_one_is_named():
    scores = pd.concat([baselines(), baselines(0.0, 1.0, route="scvi")])
    own, shared = category_scores(scores), category_scores(scores, range_of="scvi")
    assert row(own[own["route"] == "symphony"], "all")["overall"] == pytest.approx(1)
    assert row(shared[shared["route"] == "symphony"], "all")["overall"] == pytest.approx(0.6)


def test_what_nobody_has_drops_out_and_what_one_lacks_leaves_it_unranked():
    gaps = {"unseen": np.nan, "CMS": 0.3}
    entries = [run("mean", 2000, 0.8, **gaps), run("variance", 2000, 0.9, labelDist=np.nan, **gaps)]
    table = category_scores(pd.concat([baselines(**gaps), *entries]))
    assert row(table, "mean")["overall"] == pytest.approx(1.5)
    assert table["unseen"].isna().all()
    assert row(score_ranks(table), "mean")["overall"] == 1
    assert row(score_ranks(table), "variance")["bio"] == 1
    assert np.isnan(row(score_ranks(table), "variance")["overall"])


def test_nothing_is_scaled_until_all_baselines_have_run():
    scores = baselines()
    assert category_scores(scores[scores["method"] != "all"]).empty
    scores.loc[scores["method"] == "scsegindex", "value"] = np.nan
    assert baseline_ranges(scores)["lower"].tolist() == pytest.approx([0.4] * len(SCORED))


def test_ranks_share_ties_and_leave_out_a_sweep():
    scores = pd.concat([baselines(), baselines(dataset="b"), run("mean", 100, 1.0)])
    table = score_ranks(at_own_size(category_scores(scores)))
    assert table.groupby("method")["overall"].agg(list).to_dict() == {
        "all": [1, 1],
        "random": [2.5, 2.5],
        "scanpy-cell-ranger-batch": [2.5, 2.5],
        "scsegindex": [4, 4],
    }


def test_scaling_gives_open_problems_published_values(reference):
    folder = reference / "open-problems"
    methods = json.loads((folder / "method_info.json").read_text())
    controls = [method["method_id"] for method in methods if method["is_baseline"]]
    values = pd.DataFrame(
        [
            (each["dataset_id"], each["method_id"], metric, value, each["scaled_scores"][metric])
            for each in json.loads((folder / "results.json").read_text())
            for metric, value in each["metric_values"].items()
            if value != "NA"
        ],
        columns=["dataset", "method", "metric", "value", "theirs"],
    )
    of_controls = values[values["method"].isin(controls)].groupby(["dataset", "metric"])["value"]
    rows = scale(values, of_controls.agg(lower="min", upper="max").reset_index())
    rounding = 1e-4 * (1 + rows["theirs"].abs()) / (rows["upper"] - rows["lower"]) + 5e-5
    assert len(rows) == 1461
    assert ((rows["scaled"] - rows["theirs"]).abs() <= rounding).all()
