"""The embedding track's results, as the explorer takes them."""

from collections.abc import Iterator

import pandas as pd

from bench.embedders.catalog import UNRANKED_TYPES
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.report.explorer.columns import OVERALL_GROUP, headline_column, metric_columns
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Column, Explorer, Group, Preset
from bench.report.explorer.payload import explorer_files
from bench.report.explorer.table import published_table
from bench.report.page import Page, slug
from bench.tracks.embedding.pages.view import EmbeddingView

_RUN = Group("run", "Coverage and cost")
_DOWNLOADS = ("scores", "ranks", "standings", "labels", "jobs", "composition")


def explorer_page(collection: EmbeddingView, explorer: Explorer) -> Page:
    url = collection.url("explorer")
    downloads = {name: getattr(collection.board, name) for name in _DOWNLOADS}
    if len(collection.board.repeats):
        downloads["repeats"] = collection.board.repeats
    jobs = collection.board.jobs
    downloads["jobs"] = jobs.assign(badges=collection.results.badges_of(jobs["method"]))
    return Page(
        url,
        "Results explorer",
        "Sort, filter and re-weight every score of every embedding method.",
        "embedding/explorer.html",
        {"collection": collection, "table": published_table(explorer)},
        tab="Embedding" if collection.first else "",
        files=explorer_files(url, explorer, downloads),
    )


def explorer_of(collection: EmbeddingView) -> Explorer:
    board, layout = collection.board, collection.layout
    ranked = board.jobs[~board.jobs["method_type"].isin(UNRANKED_TYPES)]
    rank = headline_column(layout, "tissue", board.ranks, ranked)
    lead = Column(
        "lead",
        "Lead over baseline",
        OVERALL_GROUP,
        "Places ahead of the baseline of its type, with wins–ties–losses over tissues. A lead "
        "is real only if the 95% interval of the paired difference excludes 0. A lead over "
        "Harmony counts only tissues with batches.",
        (layout.matrix(board.ranks, "baseline_rank") - rank.values).round(9),
        kind="lead",
        digits=2,
        remark="places ahead; Harmony: only with batches",
    )
    return Explorer(
        name=f"cellboard-embedding-{slug(board.collection)}",
        unit="tissue",
        rows=list(collection.methods.values()),
        units=list(collection.datasets.values()),
        columns=[
            rank,
            lead,
            *metric_columns(layout, FAMILIES, METRICS, board.values, board.ranks),
            *_run(layout, board.jobs),
        ],
        presets=list(_presets(collection)),
        scale=collection.scale,
    )


def _run(layout: Layout, jobs: pd.DataFrame) -> list[Column]:
    devices = pd.Categorical(jobs["device"])
    jobs = jobs.assign(covers=1, device=pd.Series(devices.codes, jobs.index).where(devices.notna()))
    return [
        Column(
            "coverage",
            "Tissues",
            _RUN,
            "How many of the chosen tissues the method was run on and applies to.",
            layout.matrix(jobs[jobs["status"] != "undefined"], "covers"),
            kind="coverage",
        ),
        Column(
            "cpu_seconds",
            "CPU",
            _RUN,
            "CPU seconds to make one embedding, without scoring it; the mean over tissues. Time "
            "on a GPU is not counted.",
            layout.matrix(jobs, "cpu_seconds").round(3),
            better="low",
            digits=1,
            remark="seconds",
        ),
        Column(
            "peak_memory_mb",
            "Memory",
            _RUN,
            "Peak memory of the process, with its libraries and the counts; the mean over tissues.",
            layout.matrix(jobs, "peak_memory_mb").round(1),
            better="low",
            digits=0,
            remark="MB",
        ),
        Column(
            "device",
            "Device",
            _RUN,
            "What the method ran on.",
            layout.matrix(jobs, "device"),
            kind="text",
            better="low",
            levels=tuple(devices.categories),
        ),
    ]


def _presets(collection: EmbeddingView) -> Iterator[Preset]:
    board = collection.board
    # One of a user's datasets has its verdict instead.
    has_headlines = len(board.ranks) and len(board.verdicts) != 1
    for selection in [board.overall, *board.presets]:
        yield collection.layout.preset(
            selection.id,
            selection.name,
            collection.datasets if selection is board.overall else selection.datasets,
            selection.standings.set_index("method"),
            board.headline(selection, collection.results) if has_headlines else None,
            selection.combines,
        )
