"""The aggregate-rank view: how firm the ranking is, and what it trades off."""

import numpy as np

from bench.ranking.families import WEIGHT_DRAWS
from bench.ranking.leads import FEWEST_GROUPS
from bench.ranking.means import RESAMPLES
from bench.report.explorer.model import Explorer
from bench.report.heatmap import Heading, Heatmap, Square, shades, squares
from bench.report.page import Page
from bench.report.scatter import Point, ScatterAxis, pareto_front, scatter
from bench.report.wording import counted, number
from bench.tracks.embedding.pages.view import EmbeddingView
from bench.tracks.embedding.reweighting import biology_and_batch, win_shares


def ranks_page(collection: EmbeddingView, explorer: Explorer) -> Page:
    mixing, costs = _mixing(collection), _costs(collection)
    front = pareto_front(costs)
    shares = win_shares(collection.board.ranks)
    return Page(
        collection.url("ranks"),
        "How firm is the ranking?",
        "Rank intervals, ranks by tissue, biology against batch mixing, cost, and random weights.",
        "embedding/ranks.html",
        {
            "collection": collection,
            "by_dataset": _by_dataset(collection, explorer),
            "mixing": mixing,
            "mixing_figure": scatter(
                mixing,
                ScatterAxis("Mean rank on batch mixing", reversed=True),
                ScatterAxis("Mean rank on biology", reversed=True),
            ),
            "costs": costs,
            "front": front,
            "cost_figure": scatter(
                costs,
                ScatterAxis("CPU seconds per tissue", log=True),
                ScatterAxis("Mean aggregate rank", reversed=True),
                front,
            ),
            "wins": [(collection.methods[method], share) for method, share in shares.items()],
            "weight_draws": WEIGHT_DRAWS,
            "resamples": RESAMPLES,
            "fewest_units": FEWEST_GROUPS,
        },
        tab="Ranks" if collection.first else "",
    )


def _by_dataset(collection: EmbeddingView, explorer: Explorer) -> Heatmap:
    methods = list(collection.methods.values())[: len(collection.standings)]
    ranks = explorer.headline.values[: len(methods)]
    in_field = np.array([method.in_field for method in methods], bool)[:, None]
    cells = squares(ranks, shades(np.where(in_field, -ranks, np.nan)), number)
    for row, own in enumerate(cells):
        for note in explorer.headline.notes.get(row, []):
            text, state, _ = own[note.unit]
            own[note.unit] = Square(text, f"{state} flagged" if note.failed else state, note.text)
    return Heatmap(
        "Method",
        [Heading(method.marked_name, method.url) for method in methods],
        [Heading(t.name + "\N{NO-BREAK SPACE}◆" * bool(t.warning), t.url) for t in explorer.units],
        cells,
    )


def _mixing(collection: EmbeddingView) -> list[Point]:
    means = biology_and_batch(collection.board.ranks)
    return [
        Point(
            method.marked_name,
            method.type,
            means.at[method.id, "batch"],
            means.at[method.id, "biology"],
            method.in_field and bool(means.at[method.id, "datasets"] == means["datasets"].max()),
            counted(means.at[method.id, "datasets"], "tissue"),
        )
        for method in collection.methods.values()
        if method.id in means.index
    ]


def _costs(collection: EmbeddingView) -> list[Point]:
    jobs = collection.board.jobs
    timed = jobs[(jobs["status"] != "undefined") & (jobs["cpu_seconds"] > 0)].groupby("method")
    points = []
    for method, standing in collection.standings.items():
        if method in timed.groups:
            own = timed.get_group(method)
            devices = ", ".join(np.unique(own["device"].dropna()))
            points.append(
                Point(
                    standing["method"].marked_name,
                    standing["method"].type,
                    own["cpu_seconds"].mean(),
                    standing["mean_aggregate_rank"],
                    standing["method"].in_field and len(own) == len(collection.datasets),
                    f"timed on {counted(len(own), 'tissue')} ({devices})",
                )
            )
    return points
