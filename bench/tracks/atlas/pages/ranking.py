"""The figures of a board: over its datasets (the paper's Figure 4a), or on just one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.report.shading import shades
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.analyses.sizes import by_size, sweeps
from bench.tracks.atlas.pages.figure import (
    SHOWN_SCORES,
    Figure,
    by_rank,
    one_decimal,
    three_decimals,
    unshaded,
    up_to,
)
from bench.tracks.atlas.pages.view import SCORE_NAMES, AtlasView
from bench.tracks.atlas.ranking import OVERALL


def over_datasets(view: AtlasView, board: RouteBoard) -> Figure:
    order = board.standings.index[board.standings["datasets"] > 0]
    overall = board.table.pivot(index="entry", columns="dataset", values=OVERALL)
    ranks = board.ranks.groupby("entry")[list(SHOWN_SCORES)]
    mean, sd = (each.reindex(order, columns=SHOWN_SCORES) for each in (ranks.mean(), ranks.std()))
    return Figure(
        "How steady is each selector?",
        "Its overall score on each dataset, in orange below 0; and the mean and standard deviation "
        "over datasets of its rank by each score, where 1 is best.",
        {
            "Score by dataset": view.heatmap(overall.reindex(order), up_to(1)),
            "Mean rank": view.heatmap(mean, by_rank, one_decimal),
            "SD of rank": view.heatmap(sd, unshaded, one_decimal),
        },
    )


def on_one_dataset(view: AtlasView, board: RouteBoard) -> Iterator[Figure]:
    order = board.placed.index
    scores = board.placed[[OVERALL, "without_narrow", *SHOWN_SCORES[1:]]].rename_axis(
        columns="score"
    )
    scores = scores.rename(columns={"without_narrow": "Without narrow ranges"})
    scores = scores if len(board.narrow) else scores[SHOWN_SCORES]
    rows = board.ranked(board.collection.scaled)
    counting = pd.Index([m for m in SCORED if m in set(board.counting["metric"])], name="metric")

    def by_metric(column: str) -> pd.DataFrame:
        table = rows.pivot(index="entry", columns="metric", values=column)
        return table.reindex(index=order, columns=counting)

    yield Figure(
        "Ranking",
        "Best first. A scaled metric is 0 at the worst baseline and 1 at the best, and is shaded "
        "up to 1. Orange is below 0. Raw values are shaded within their column.",
        {
            "Categories": view.heatmap(scores, up_to(1)),
            "Scaled metrics": view.heatmap(by_metric("scaled"), up_to(1)),
            "Raw metrics": view.heatmap(
                by_metric("value"), lambda v: np.apply_along_axis(shades, 0, v), three_decimals
            ),
        },
    )
    yield from size_figures(view, board)


def size_figures(view: AtlasView, board: RouteBoard) -> Iterator[Figure]:
    """One dataset's scores by size, if any selector but `random` was run at several."""
    swept = sweeps(board)
    if (swept["method"] != "random").any():
        order = swept.groupby("method")[OVERALL].max().sort_values(ascending=False).index
        tables = {
            SCORE_NAMES[score]: swept.pivot(index="method", columns="n_genes", values=score)
            for score in SHOWN_SCORES
        }
        yield Figure(
            "Which selector, and how many genes?",
            "The scores of each selector that was run at several sizes, from that with the "
            "highest overall score at any.",
            {
                name: view.heatmap(by_size(own.reindex(order)), up_to(1))
                for name, own in tables.items()
            },
        )
