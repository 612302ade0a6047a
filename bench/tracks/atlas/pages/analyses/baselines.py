"""The ranges that scale each metric (the paper's Figure 2)."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.report.heatmap import Heatmap
from bench.report.wording import dataset_name, number
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import entry_id
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.figure import Figure, mean_scores, up_to
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.scaling import BASELINES

_METRICS = pd.Index(SCORED, name="metric")
_EXTREME = -5
"""The shade of a scaled value that is far outside its range."""

_four_decimals = partial(number, digits=4)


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
        extremes, lambda values: np.where(abs(values - 0.5) > 2.5, _EXTREME, np.nan)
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
            "The best baseline's raw value less the worst's. A dash is a metric that drops out of "
            "the scaled score: the dataset's page says why.",
            {"Width": view.heatmap(widths.reindex(_METRICS), up_to(0.5), _four_decimals)},
        ),
        Figure(
            "The baselines' raw values",
            "Means over seeds and random sets, shaded from the worst to the best. Beside them are "
            "the extremes of the ranked selectors' scaled values, in orange below −2 or above 3.",
            {dataset_name(each): _of_dataset(view, board, means, each) for each in board.datasets},
        ),
        Figure(
            "The baselines' own scores",
            "Means over seeds, random sets and datasets.",
            {
                "Scores": view.heatmap(
                    mean_scores(board.table, "entry").reindex(baselines), up_to(1)
                )
            },
        ),
    ]
    return Shown(board.datasets, figures, cautions=list(cautions(board)))


BASELINE_RANGES = Analysis(
    "baselines",
    "Baseline ranges",
    "What do 0 and 1 mean in a scaled score? Each metric is scaled between the worst and the best "
    "of four gene sets: all genes, 2,000 by Cell Ranger in each batch, 500 at random, and 200 "
    "stable genes.",
    "the four baselines",
    "--method all",
    _show,
)
