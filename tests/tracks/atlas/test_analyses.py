"""The boards, the figures' numbers and the verdicts, on tables that can be worked by hand."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.collection import atlas_collections
from bench.tracks.atlas.pages import advice
from bench.tracks.atlas.pages.analyses import (
    baselines,
    batches,
    lineages,
    metrics,
    overlap,
    routes,
    sizes,
)
from bench.tracks.atlas.pages.figure import up_to
from bench.tracks.atlas.pages.findings import compare
from bench.tracks.atlas.pages.ranking import over_datasets
from bench.tracks.atlas.pages.view import AtlasView
from tests.tracks.atlas.made_up import UNSEEN, Runs


def read(runs, community=None):
    view = AtlasView(atlas_collections(runs.tables())[0], community or {})
    return view, view.boards[0]


def test_a_board_places_only_whole_coverage_and_says_what_the_rest_lack():
    runs = (
        Runs().on("marrow-aml").add("mean", 2000, 0.8).add("mean", 100, 1.0).add("tfs", None, 1.0)
    )
    runs.add("osca", 2000, 0.5, labelDist=np.nan).add("theirs", None, 0.9)
    runs.on("skin", MILO=0.0, CMS=np.nan).add("mean", 2000, 0.6).add("osca", 2000, 0.5)
    runs.add("tfs", None, None, gap=("undefined", "Human only."))
    runs.on("marrow-aml-myeloid").add("mean", 2000, 0.0)
    _, board = read(runs)

    assert (board.datasets, board.subsets) == (("marrow-aml", "skin"), ("marrow-aml-myeloid",))
    first = board.standings.iloc[0]
    # Third on the marrow, behind two that lack the skin, where it ties with all genes.
    assert (first.name, first["overall"], first["mean_rank"]) == ("mean@2000", approx(1.25), 2.25)
    assert list(board.standings.index[-3:]) == ["tfs", "theirs", "osca@2000"]
    assert board.placed["position"].tolist() == [1, 2, 3, 3, 5]
    assert board.gaps.to_numpy().tolist() == [
        ["tfs", "skin", "undefined", "Human only."],
        ["theirs", "skin", "not run", ""],
        ["osca@2000", "marrow-aml", "undefined", "labelDist: No label is large."],
    ]
    assert board.dropped("skin") == {
        "CMS": "No label is large.",
        "MILO": "The baselines all score 0, which leaves no range to scale by.",
    }
    # Cell Ranger ties with the random set, at 5.5 and at 4.5.
    lead = board.uncertainty.loc["mean@2000"]
    assert (lead["lead"], lead["wins"], lead["verdict"]) == (2.75, 2, "too few")
    assert (lead["low"], lead["high"]) == approx((1, 1.5))


def test_a_subset_counts_where_its_parent_is_absent():
    assert read(Runs().on("marrow-aml-myeloid"))[1].datasets == ("marrow-aml-myeloid",)


def test_a_users_dataset_is_ranked_alone_and_at_every_size():
    runs = Runs().on("starter").add("all", None, 0.6, later_seeds=[0.7, 0.5])
    for method, at_500, at_2000 in (("seurat-vst", 0.96, 0.6), ("mean", 0.4, 0.2)):
        runs.add(method, 500, at_500).add(method, 2000, at_2000)
    runs.add("wilcoxon", None, 1.0).on("skin")
    published, own = atlas_collections(runs.tables())
    view = AtlasView(own, {})
    [board] = view.boards

    assert (published.own, own.own, board.datasets) == (False, True, ("starter",))
    assert list(advice.answer(view, board)) == [
        "Wilcoxon markers [supervised] is first of 9, with an overall score of 2.00.",
        "The best selector that is no control and needs no labels is Seurat vst (500 genes), "
        "with 1.90.",
        "The integration's seed alone moves a baseline's score by 0.50, and 1 other is that close "
        "to the first.",
        "Of the 2 selectors run at every size, the best size is 500 genes for 2, "
        "2,000 genes for 0.",
    ]
    assert "--method wilcoxon --label KEY" in advice.select_command(view, board)


def test_a_narrow_range_is_kept_flagged_and_checked():
    runs = Runs().on("skin", MILO=0.5).add("all", None, 0.6, MILO=0.502)
    runs.add("mean", 2000, 0.4, MILO=0.6).add("osca", 2000, 0.8, MILO=0.5)
    view, board = read(runs)
    mean = board.standings.loc["mean@2000"]

    # MILO scales to 50, and is a third of a sixth of the overall score.
    assert (mean["overall"], mean["without_narrow"]) == approx((0.5 * 17 / 18 + 50 / 18, 0.5))
    assert baselines.narrow_check(board).loc["mean@2000"].tolist() == [1, 3, 1, 4]
    assert list(advice.answer(view, board))[-1].endswith("narrow range, the first is OSCA.")
    narrow, one_seed = advice.cautions(board)
    assert "span 0.002 of MILO, so its scaled values run from 0.0 to 50.0" in narrow
    assert narrow.endswith("Narrow ranges move 1 overall score by over 0.1.")
    assert "one integration seed" in one_seed
    assert advice.ONE_FIT in advice.answer(view, board)
    assert up_to(1)(np.array([-0.01, 0.5, 50, -50])).astype(str).tolist() == [
        "0.0",
        "4.0",
        "8.0",
        "-8.0",
    ]


def test_sizes_are_standardised_within_a_selector_and_dataset_with_all_genes_last():
    runs = Runs().on("skin").add("mean", 100, 0.4).add("mean", 2000, 0.8).add("osca", 2000, 1.0)
    runs.add("mean", 15000, None, gap=("undefined", "Too few.")).add("random", 100, 0.0)
    runs.on("cell-lines").add("mean", 2000, 0.8)
    z = sizes.z_scores(read(runs)[1])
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
    [gain] = batches.batch_gains(read(runs)[1]).to_dict("records")
    assert (gain["entry"], gain["dataset"]) == ("scanpy-seurat@2000", "skin")
    assert (gain["batch"], gain["bio"], gain["overall"]) == approx((1, 0, 0.25))


def test_lineages_compare_genes_and_raw_milo():
    runs = Runs().on("marrow-aml").add("mean", 2000, 0.5, genes="abc")
    runs.add("random", 500, 0.2, design="set 2")
    runs.on("marrow-aml-myeloid").add("mean", 2000, 0.9, genes="cd")
    family = read(runs)[1].only("marrow-aml", "marrow-aml-myeloid")
    assert lineages.overlaps(family).loc["mean@2000"].tolist() == [0.25]
    assert "random@500" not in lineages.overlaps(family).index
    assert lineages.milo_by_label(family)["marrow-aml"].at["random@500", UNSEEN] == approx(0.3)


def test_routes_are_paired_on_scvis_range_and_on_shared_metrics():
    runs = Runs().on("skin", "scvi", low=0.0, high=1.0).add("osca", 2000, 0.5)
    runs.add("mean", 2000, 0.9, unseenLabelDist=0.0)
    runs.on("skin", unseenLabelDist=np.nan).add(
        "mean", 2000, 0.8, unseen=0.3, unseenLabelDist=np.nan
    )
    view, _ = read(runs.on("cell-lines"))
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
    view, board = read(runs)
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
    assert not any(evidence for _, [evidence] in compare(read(runs)[0]))
    for card in selector_cards().values():
        if not card.control and card.id != "scanpy-cell-ranger-batch":
            # HIPPO is none of the paper's selectors, so it takes no place from them.
            value = {best: 1.0, "hippo": 1.1}.get(card.id, 0.5)
            runs.add(card.id, card.size, value, batch=0.1, mapping=0.1)
    for size in (100, 5000, 10000):
        runs.add("mean", size, 0.9 if size == peak else 0.3)
    found = [evidence for _, [evidence] in compare(read(runs.add("theirs", None, 1.0))[0])]
    assert [evidence and evidence.verdict for evidence in found] == verdicts
    assert "of 29" in found[0].text


def test_a_baselines_own_size_does_not_decide_the_best_size():
    runs = Runs().on("mine")
    for method in ("seurat-vst", "mean", "scanpy-cell-ranger-batch", "scsegindex"):
        runs.add(method, 500, 0.3).add(method, 1000, 0.35)
    assert list(advice.answer(*read(runs)))[-1] == (
        "Of the 3 selectors run at every size, the best size is 500 genes for 0, 1,000 genes for 3."
    )


def test_a_range_that_lacks_a_baseline_is_flagged():
    _, board = read(Runs().on("skin").add("scsegindex", 200, None, gap=("failed", "No memory.")))
    assert "the baseline scsegindex lacks 19 metrics" in next(advice.cautions(board))


def test_ranks_have_a_mean_and_a_standard_deviation():
    # First of five on one dataset, and last on the other.
    runs = Runs().on("skin").add("mean", 2000, 1.0).on("cell-lines").add("mean", 2000, 0.1)
    view, board = read(runs)
    row = board.standings.index.get_loc("mean@2000")
    panels = over_datasets(view, board).panels.values()
    assert [panel.squares[row][0].text for panel in panels] == ["−0.25", "3.0", "2.8"]
    assert "no lead can be called real" in list(advice.answer(view, board))[-1]
