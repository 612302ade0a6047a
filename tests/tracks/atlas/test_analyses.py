"""The figures' numbers and the verdicts, on tables that can be worked by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.pages import advice
from bench.tracks.atlas.pages.analyses import (
    batches,
    lineages,
    metrics,
    overlap,
    routes,
    sizes,
)
from bench.tracks.atlas.pages.figure import up_to
from bench.tracks.atlas.pages.findings import compare
from tests.tracks.atlas.made_up import UNSEEN, Runs


def test_a_subset_counts_where_its_parent_is_absent():
    assert Runs().on("marrow-aml-myeloid").read()[1].datasets == ("marrow-aml-myeloid",)


def test_shades_stop_deepening():
    assert up_to(1)(np.array([-0.01, 0.5, 50, -50])).tolist() == [0, 4, 8, -8]


def test_sizes_are_standardised_within_a_selector_and_dataset_with_all_genes_last():
    runs = Runs().on("skin").add("mean", 100, 0.4).add("mean", 2000, 0.8).add("osca", 2000, 1.0)
    runs.add("mean", 15000, None, gap=("undefined", "Too few.")).add("random", 100, 0.0)
    runs.on("cell-lines").add("mean", 2000, 0.8)
    z = sizes.z_scores(runs.read()[1])
    assert set(zip(z["dataset"], z["method"], strict=True)) == {("skin", "mean")}
    assert z["n_genes"].tolist() == [100, 2000, np.inf]
    assert z["overall"].tolist() == approx([-1, 1, 0])


def test_overlaps_by_hand():
    sets = pd.Series({"a": list("wxy"), "b": list("xyzz"), "c": list("q")})
    assert overlap.jaccard(sets).to_numpy().tolist() == [[1, 0.5, 0], [0.5, 1, 0], [0, 0, 1]]
    many = pd.Series([["x", "y"]] * 5 + [["x", "z", "z", "z"]] * 4 + [["x"]])
    assert overlap.genes_in_many(many).tolist() == [2, 1, 0, 0, 0]


def test_batch_aware_is_paired_with_its_twin_on_the_same_dataset():
    runs = Runs().on("skin").add("scanpy-seurat", 2000, 0.4)
    runs.add("scanpy-seurat-batch", 2000, 0.4, batch=0.8).add("scanpy-pearson", 2000, 0.4)
    runs.on("cell-lines").add("scanpy-pearson-batch", 2000, 0.9)
    [gain] = batches.batch_gains(runs.read()[1]).to_dict("records")
    assert (gain["entry"], gain["dataset"]) == ("scanpy-seurat@2000", "skin")
    assert (gain["batch"], gain["bio"], gain["overall"]) == approx((1, 0, 0.25))


def test_lineages_compare_genes_and_raw_milo():
    runs = Runs().on("marrow-aml").add("mean", 2000, 0.5, genes="abc")
    runs.add("random", 500, 0.2, design="set 2")
    runs.on("marrow-aml-myeloid").add("mean", 2000, 0.9, genes="cd")
    family = runs.read()[1].only("marrow-aml", "marrow-aml-myeloid")
    assert lineages.overlaps(family).loc["mean@2000"].tolist() == [0.25]
    assert "random@500" not in lineages.overlaps(family).index
    assert lineages.milo_by_label(family)["marrow-aml"].at["random@500", UNSEEN] == approx(0.3)


def test_routes_are_paired_on_scvis_range_and_on_shared_metrics():
    runs = Runs().on("skin", "scvi", low=0.0, high=1.0).add("osca", 2000, 0.5)
    runs.add("mean", 2000, 0.9, unseenLabelDist=0.0)
    runs.on("skin", unseenLabelDist=np.nan).add(
        "mean", 2000, 0.8, unseen=0.3, unseenLabelDist=np.nan
    )
    view, _ = runs.on("cell-lines").read()
    gains = routes.less_scvi(routes.paired(view.boards[1], "symphony")).set_index("entry")
    assert set(gains["dataset"]) == {"skin"} and "osca@2000" not in gains.index
    assert gains.loc["mean@2000", ["bio", "unseen"]].tolist() == approx([-0.1, -0.6])
    along_symphony, along_scvi = compare(view)[-1][1]
    assert (along_symphony.verdict, along_scvi) == ("agrees", None)
    assert "rests on one seed" in along_symphony.text


def test_metric_selection_by_hand():
    runs = Runs()
    for dataset, cells, shift in (("a", 50, 0), ("b", 950, 0.01), ("c", 9950, 0.02)):
        runs.on({"a": "skin", "b": "cell-lines", "c": "marrow-aml"}[dataset], cells=cells)
        # All genes are ten, and score 0.6 on everything.
        for size, value in ((2, 0.2), (6, 0.4)):
            own = {"design": "set 1", "every_metric": True, "CMS": 1.2 - value, "MILO": 0.6}
            runs.add("random", size, value + shift, **own)
    view, board = runs.read()
    sets = metrics.gene_sets(board, "random")

    assert len(sets) == 9
    assert metrics.observed_ranges(sets).loc["bNMI"].to_dict() == approx(
        {"skin": 0.4, "cell-lines": 0.39, "marrow-aml": 0.38}
    )
    by_size = metrics.size_correlations(sets)["skin"]
    assert by_size[["bNMI", "CMS", "MILO"]].tolist() == approx([1, -1, np.nan], nan_ok=True)
    *_, technical, between = metrics.METRIC_SELECTION.show(view, board).figures
    table = technical.panels["Mean"]
    assert table.columns[1].name == "log reference cells"
    assert [square.text for square in table.squares[0]][:2] == ["–", "1.00"]
    assert [square.text for square in between.panels["Mean"].squares[0]][:3] == [
        "1.00",
        "−1.00",
        "1.00",
    ]


@pytest.mark.parametrize(
    ("best", "peak", "verdicts"),
    [
        ("wilcoxon", 5000, ["agrees", "differs", "agrees", "agrees", None]),
        ("seurat-vst", 100, ["differs", "agrees", "agrees", "differs", None]),
    ],
)
def test_verdicts_follow_the_tables(best, peak, verdicts):
    runs = Runs().on("skin")
    assert not any(evidence for _, [evidence] in compare(runs.read()[0]))
    for dataset in ("cell-lines", "skin"):
        runs.on(dataset).add("theirs", None, 1.0)
        for card in selector_cards().values():
            if not card.control and card.id != "scanpy-cell-ranger-batch":
                # HIPPO is none of the paper's selectors, so it takes no place from them.
                value = {best: 1.0, "hippo": 1.1}.get(card.id, 0.5)
                runs.add(card.id, card.size, value, batch=0.1, mapping=0.1)
    for size in (100, 5000, 10000):
        runs.add("mean", size, 0.9 if size == peak else 0.3)
    found = [evidence for _, [evidence] in compare(runs.read()[0])]
    assert [evidence and evidence.verdict for evidence in found] == verdicts
    assert "of 29" in found[0].text


def test_a_range_that_lacks_a_baseline_is_flagged():
    _, board = Runs().on("skin").add("scsegindex", 200, None, gap=("failed", "No memory.")).read()
    assert "the baseline scsegindex lacks 19 metrics" in next(advice.cautions(board))
