"""The ranges that scale each metric, and what rests on the narrow ones (the paper's Figure 2)."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.ranking.means import positions
from bench.report.heatmap import Heatmap
from bench.report.wording import dataset_name, number
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import entry_id
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.figure import Figure, by_rank, mean_scores, one_decimal, up_to
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.ranking import OVERALL, ranks
from bench.tracks.atlas.scaling import BASELINES, NARROW_RANGE

_METRICS = pd.Index(SCORED, name="metric")
_NARROW = -5
"""The shade of a narrow range."""

_four_decimals = partial(number, digits=4)


def narrow_check(board: RouteBoard) -> pd.DataFrame:
    """For the entries that have a position, their places with and without the narrow ranges."""
    placed = board.placed
    others = ranks(board.table.assign(**{OVERALL: board.table["without_narrow"]}))
    without = positions(placed["without_narrow"], highest_first=True)
    return pd.DataFrame(
        {
            "Position": placed["position"].astype(float),
            "Position without": without.astype(float),
            "Mean rank": placed["mean_rank"],
            "Mean rank without": others.groupby("entry")[OVERALL].mean(),
        },
        index=placed.index,
    )


def _widths(widths: np.ndarray) -> np.ndarray:
    return np.where(widths < NARROW_RANGE, _NARROW, up_to(0.5)(widths))


def _of_dataset(view: AtlasView, board: RouteBoard, means: pd.DataFrame, dataset: str) -> Heatmap:
    own = means[means["dataset"] == dataset].pivot(index="metric", columns="method", values="value")
    own = own.reindex(index=_METRICS, columns=pd.Index(BASELINES, name="method"))
    counting = (
        board.counting[board.counting["dataset"] == dataset].set_index("metric").reindex(_METRICS)
    )
    places = own.sub(counting["lower"], axis=0).div(counting["width"], axis=0).to_numpy(float)
    extremes = counting[["lowest", "highest"]].set_axis(["Lowest scaled", "Highest scaled"], axis=1)
    left = view.heatmap(own, lambda _: up_to(1)(places), _four_decimals)
    right = view.heatmap(
        extremes, lambda values: np.where(abs(values - 0.5) > 2.5, _NARROW, np.nan)
    )
    squares = [first + second for first, second in zip(left.squares, right.squares, strict=True)]
    return replace(left, columns=[*left.columns, *right.columns], squares=squares)


def _show(view: AtlasView, board: RouteBoard) -> Shown:
    widths = board.counting.pivot(index="metric", columns="dataset", values="width")
    means = board.within(board.collection.baselines)
    baselines = pd.Index([entry_id(*baseline) for baseline in BASELINES.items()], name="entry")
    figures = [
        Figure(
            "The width of each range",
            f"The best baseline's raw value less the worst's. Orange is under {NARROW_RANGE}, "
            "which we call narrow. A dash is a metric that drops out: the dataset's page says why.",
            {"Width": view.heatmap(widths.reindex(_METRICS), _widths, _four_decimals)},
        ),
        Figure(
            "The baselines' raw values",
            "Means over seeds and random sets, shaded from the worst to the best. Beside them are "
            "the extremes of the ranked selectors' scaled values, in orange below −2 or above 3.",
            {dataset_name(each): _of_dataset(view, board, means, each) for each in board.datasets},
        ),
        Figure(
            "The baselines' own scores",
            "Means over datasets. They are scored at one seed, like every selector, and so can "
            "fall outside the range of their own means.",
            {
                "Scores": view.heatmap(
                    mean_scores(board.table, "entry").reindex(baselines), up_to(1)
                )
            },
        ),
    ]
    if len(board.narrow) and len(board.placed):
        figures.append(
            Figure(
                "Does the ranking rest on the narrow ranges?",
                "The board as it stands, and without those metrics. This check is ours, and no "
                "part of the protocol.",
                {"Places": view.heatmap(narrow_check(board), by_rank, one_decimal)},
            )
        )
    return Shown(board.datasets, figures, cautions=list(cautions(board)))


BASELINE_RANGES = Analysis(
    "baselines",
    "Baseline ranges",
    "What do 0 and 1 mean? Each metric is scaled between the worst and the best of four gene sets: "
    "all genes, 2,000 by Cell Ranger in each batch, 500 at random, and 200 stable genes.",
    "the four baselines",
    "--method all",
    _show,
)
