"""Places, tiers and advice: on tables that can be worked by hand, and on the published ones."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from bench.metrics.atlas.catalog import SCORED
from bench.results.load import load_results
from bench.results.schema import UserFile
from bench.tracks.atlas.board import STANDARD
from bench.tracks.atlas.download import standings_table
from bench.tracks.atlas.pages import advice
from bench.tracks.atlas.pages.explorer import explorer_of
from bench.tracks.atlas.pages.view import atlas_views
from bench.tracks.atlas.sizes import size_ranks
from tests.tracks.atlas.made_up import Runs

RESULTS = Path(__file__).parents[3] / "results"
STUDIES = ("skin", "cell-lines", "marrow-aml", "brain-oligo", "worm-embryo")


def said(view, board):
    return " ".join(advice.answer(view, board).sentences)


def test_the_rank_by_hand():
    _, board = Runs().on("skin").add("mean", 2000, 0.9, batch=0.1, bNMI=0.5).read()
    own = board.standings.loc["mean@2000"]
    # Last of five in batch mixing, second on one of biology's six metrics, and else first.
    assert (own["batch_rank"], own["bio_rank"]) == approx((5, 7 / 6))
    assert own["aggregate_rank"] == approx((5 + 7 / 6) / 4 + 3 / 6)


def test_a_narrow_range_moves_the_scaled_score_and_no_place():
    runs = Runs().on("skin", MILO=0.5).add("all", None, 0.6, MILO=0.502)
    view, board = runs.add("mean", 2000, 0.4, MILO=0.6).add("osca", 2000, 0.8, MILO=0.5).read()
    mean = standings_table(board).loc["mean@2000"]
    # MILO scales to 50, and is a third of a sixth of the overall score.
    assert (mean["overall"], mean["without_narrow"]) == approx((0.5 * 17 / 18 + 50 / 18, 0.5))
    assert list(board.placed.index[:3]) == ["osca@2000", "all", "mean@2000"]
    marked = [c for c in explorer_of(view, board).columns if c.remark == "narrow"]
    assert [(column.id, column.layer) for column in marked] == [("MILO", "scaled")]


def test_a_partial_row_displaces_nobody_on_any_page():
    runs = Runs().on("marrow-aml").add("mean", 2000, 0.8).add("mean", 100, 1.0)
    runs.add("tfs", None, 1.0).add("osca", 2000, 0.5, labelDist=np.nan)
    runs.on("skin", MILO=0.0, CMS=np.nan).add("mean", 2000, 0.7, CMS=np.nan)
    runs.add("osca", 2000, 0.5, CMS=np.nan).add("tfs", None, None, gap=("undefined", "Human only."))
    _, board = runs.on("marrow-aml-myeloid").add("mean", 2000, 0.0).read()

    assert (board.datasets, board.subsets) == (("marrow-aml", "skin"), ("marrow-aml-myeloid",))
    for each in (board, board.only("marrow-aml")):
        assert each.standings.loc["mean@2000", ["position", "aggregate_rank"]].tolist() == [1, 1]
        tfs = each.standings.loc["tfs"]
        assert pd.isna(tfs["position"]) and (tfs["would_be"], tfs["aggregate_rank"]) == (1, 0.5)
    assert board.gaps.to_numpy().tolist() == [
        ["osca@2000", "marrow-aml", "undefined", "labelDist: No label is large."],
        ["tfs", "skin", "undefined", "Human only."],
    ]
    assert board.dropped("skin") == {
        "CMS": "No label is large.",
        "MILO": "The baselines all score 0, which leaves no range to scale by.",
    }


@pytest.mark.parametrize(
    ("badges", "position"),
    [
        (("community",), 0),
        (("community", "rescored", "flagged"), 0),
        (("community", "rescored"), 1),
    ],
)
def test_a_contribution_is_never_the_advice(badges, position):
    runs = Runs()
    for dataset in STUDIES:
        runs.on(dataset).add("mean", 2000, 0.8).repeat([1]).add("theirs", None, 1.0)
    view, board = runs.read({"theirs": badges})
    assert board.standings["position"].fillna(0)["theirs"] == position
    assert set(board.n_repeats.values()) == {1}
    assert advice.answer(view, board).gist == "Use Highest mean, and 2,000 genes."
    assert ("theirs [community, rescored]" in said(view, board)) == bool(position)


def test_where_datasets_disagree_the_advice_says_so():
    runs = Runs()
    for index, dataset in enumerate(STUDIES):
        runs.on(dataset, low=0.2 + index % 2 * 0.4, high=0.6 - index % 2 * 0.4)
    view, board = runs.add("mean", 2000, 0.8).read()
    assert "depends on the dataset" in said(view, board)
    assert advice.command(view, board)[1].startswith("bench run atlas --dataset my.h5ad")


def test_identical_selectors_count_once():
    runs = Runs()
    for dataset, genes in (("skin", "xy"), ("cell-lines", "xz")):
        runs.on(dataset).add("mean", 2000, 0.9, genes="xy").add("osca", 2000, 0.9, genes="yx")
        runs.add("variance", 2000, 0.8, genes=genes)
    _, board = runs.read()
    assert board.twins == board.only("skin").twins == {"osca@2000": "mean@2000"}
    assert board.standings["position"].tolist()[:4] == [1, 1, 2, 3]
    assert board.standings["aggregate_rank"].tolist()[:3] == [1, 1, 2]
    assert "osca@2000" not in board.placed.index


def test_only_repeats_that_the_whole_field_finished_count():
    runs = Runs().on("cell-lines").add("mean", 2000, 0.9).on("skin").add("mean", 2000, 0.9)
    runs.repeat([1, 2], noise=0, mean=-0.8).repeat([3], only=["mean", "all"])
    _, board = runs.read()
    assert board.n_repeats == {"cell-lines": 0, "skin": 2}
    assert board.only("cell-lines").is_one_fit and not board.only("skin").is_one_fit
    # On the skin it is first on all the cells, and last of five in both repeats.
    assert board.standings.at["mean@2000", "aggregate_rank"] == approx((1 + 11 / 3) / 2)


def own_runs():
    runs = Runs().on("mine").add("wilcoxon", None, 0.9).add("mean", 500, 0.3)
    return runs.add("scanpy-seurat-batch", 500, 0.9).add("scanpy-seurat-batch", 2000, 0.5)


@pytest.mark.parametrize("repeats", [0, 4])
def test_too_few_repeats_name_no_winner(repeats):
    view, board = own_runs().repeat(range(1, repeats + 1)).read()
    assert advice.answer(view, board).gist == "No selector can be called best here."
    assert "--repeats 5" in said(view, board) and advice.command(view, board) is None
    assert board.standings["tier"].isna().all() and board.is_one_fit == (not repeats)


def test_a_users_advice_names_the_tie_a_size_and_the_command():
    view, board = own_runs().repeat(range(1, 6), wilcoxon=0.002).add("osca", 2000, 1.0).read()
    text = said(view, board)
    assert text.startswith("Use scanpy seurat by batch, and 500 genes.")
    assert "[supervised] and scanpy seurat by batch (500 genes) are tied for best." in text
    assert "With 2,000 genes, the same selector is clearly behind." in text
    # One lucky fit must not beat those that were repeated.
    assert "leaves out 1 selector" in text and pd.isna(board.standings.at["osca@2000", "position"])

    options = {"--label": ["type"], "--batch": ["a b", "c"], "--layer": ["raw"]}
    source = UserFile("/my data/x.h5ad", options | {"--query-batch": ["q"]})
    view = replace(view, collection=replace(view.collection, source=source))
    assert advice.command(view, board)[1] == (
        "bench select '/my data/x.h5ad' --method scanpy-seurat-batch -n 500 "
        "--batch 'a b' --batch c --layer raw --out genes.csv"
    )


def test_those_that_tie_overall_are_told_apart_by_category():
    runs = Runs().on("mine", unseen=np.nan, low=0.2, high=0.21)
    runs.add("mean", 500, 0.5, batch=0.9, bio=0.3, unseen=np.nan)
    runs.add("osca", 500, 0.5, batch=0.3, bio=0.9, unseen=np.nan)
    view, board = runs.repeat(range(1, 6), noise=0.001).read()
    assert set(board.placed.index[board.placed["tier"] == 1]) == {"mean@500", "osca@500"}
    assert "Clearly behind at keeping biology: Highest mean (500 genes), " in said(view, board)
    assert "Clearly behind at mixing batches: OSCA (500 genes), " in said(view, board)


def test_repeats_of_a_selectors_earlier_code_dont_count():
    runs = own_runs().repeat(range(1, 6)).add("mean", 500, 1.0)
    runs.rows["jobs"][-1]["parameters"] = '{"code": "edited"}'
    view, board = runs.read()
    assert "leaves out 1 selector" in said(view, board) and "mean@500" not in board.placed.index


def test_a_failed_repeat_is_a_defeat():
    runs = own_runs().repeat(range(1, 6))
    for row in runs.rows["repeats"]:
        if (row["method"], row["repeat"]) == ("wilcoxon", 2):
            row.update(value=None, status="failed")
    _, board = runs.read()
    assert board.n_repeats == {"mine": 5} and board.standings.at["wilcoxon", "tier"] == 2


def test_a_baselines_own_size_does_not_decide_the_best_size():
    runs = Runs().on("skin")
    for method in ("seurat-vst", "mean", "scanpy-cell-ranger-batch", "scsegindex"):
        runs.add(method, 500, 0.3).add(method, 1000, 0.35)
    assert size_ranks(runs.read()[1]).loc["skin"].to_dict() == {500: 2, 1000: 1}


def test_no_one_metric_moves_a_published_first_place_out_of_the_top_tier():
    board = atlas_views(load_results(RESULTS, "atlas"))[0].boards[0]
    first, contest = board.ranking.placed[0], board.contest
    assert board.ranking.has_tiers
    tied = board.standings[board.standings["tier"] == board.standings.at[STANDARD, "tier"]]
    assert not tied["verdict"].isin(["better", "worse"]).any()
    for metric in SCORED:
        without = replace(board)
        vars(without)["contest"] = replace(contest, values=contest.values.drop(columns=metric))
        assert not without.ranking.values.equals(board.ranking.values)
        assert first in without.ranking.best and without.ranking.placed[0] in board.ranking.best
        # A wide top tier would make that easy, so its place is held too.
        assert without.ranking.placed.index(first) < 5, metric
