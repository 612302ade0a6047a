"""The figures of a board: over its datasets (the paper's Figure 4a), or on just one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.report.heatmap import shades
from bench.report.wording import number
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.analyses.sizes import by_size, sweeps
from bench.tracks.atlas.pages.figure import (
    SHOWN_RANKS,
    SHOWN_SCORES,
    Figure,
    among,
    one_decimal,
    three_decimals,
    up_to,
)
from bench.tracks.atlas.pages.view import SCORE_NAMES, AtlasView
from bench.tracks.atlas.ranking import OVERALL


def over_datasets(view: AtlasView, board: RouteBoard) -> Iterator[Figure]:
    order = board.distinct.index[board.distinct["datasets"] > 0]
    means = board.ranks.groupby("entry")[list(SHOWN_RANKS)].mean()
    means = means.reindex(order, columns=SHOWN_RANKS)
    agreements = (
        f"{SCORE_NAMES[key].lower()} {number(board.ranking_by(key).agreement)}"
        for key in means.dropna(axis="columns", how="all")
    )
    yield Figure(
        "What does each selector trade?",
        "Its mean rank in each category: blue in the better half, and orange in the worse. Choose "
        "by the categories that matter to you, and that repeat. How well two halves of the "
        f"datasets agree on the order (1 is fully, and 0 not at all): {'; '.join(agreements)}.",
        {"Mean rank": view.heatmap(means, among(board), one_decimal)},
    )

    def by_dataset(table: pd.DataFrame, column: str) -> pd.DataFrame:
        return table.pivot(index="entry", columns="dataset", values=column).reindex(order)

    yield Figure(
        "How steady is each selector?",
        "Its rank on each dataset, overall and in each category; and the paper's scaled score, in "
        "orange below 0.",
        {
            SCORE_NAMES[key]: view.heatmap(by_dataset(board.ranks, key), among(board), one_decimal)
            for key in SHOWN_RANKS
        }
        | {"Scaled score": view.heatmap(by_dataset(board.table, OVERALL), up_to(1))},
    )


def on_one_dataset(view: AtlasView, board: RouteBoard) -> Iterator[Figure]:
    order = board.distinct.index[board.distinct["datasets"] > 0]
    ranks = board.ranks.set_index("entry").reindex(order, columns=SHOWN_RANKS)
    scores = board.standings.reindex(order, columns=SHOWN_SCORES)
    rows = board.ranked(board.collection.scaled)
    counting = pd.Index([m for m in SCORED if m in set(board.counting["metric"])], name="metric")

    def by_metric(column: str) -> pd.DataFrame:
        table = rows.pivot(index="entry", columns="metric", values=column)
        return table.reindex(index=order, columns=counting)

    yield Figure(
        "Each selector's values",
        "Ranks are means over the metrics and any repeats; 1 is best, and orange is the worse "
        "half. A scaled metric is 0 at the worst baseline and 1 at the best, and orange below 0. "
        "Raw values are shaded within their column.",
        {
            "Mean ranks": view.heatmap(ranks, among(board), one_decimal),
            "Scaled scores": view.heatmap(scores, up_to(1)),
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
            "Scaled scores by number of genes",
            "The paper's scaled scores of each selector that was run at several sizes, from that "
            "with the highest at any.",
            {
                name: view.heatmap(by_size(own.reindex(order)), up_to(1))
                for name, own in tables.items()
            },
        )
