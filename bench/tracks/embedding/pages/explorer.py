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
from bench.results.grouping import of_datasets
from bench.tracks.embedding.pages.view import EmbeddingView
from bench.tracks.embedding.ranking import standings

_RUN = Group("run", "Coverage and cost")
_DOWNLOADS = ("scores", "ranks", "standings", "labels", "jobs", "composition")


def explorer_page(collection: EmbeddingView, explorer: Explorer) -> Page:
    url = collection.url("explorer")
    downloads = {name: getattr(collection.board, name) for name in _DOWNLOADS}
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
        "is real only if the 95% interval of the paired difference excludes 0.",
        (layout.matrix(board.ranks, "baseline_rank") - rank.values).round(9),
        kind="lead",
        digits=2,
        remark="places ahead",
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
    datasets, ranks = collection.datasets.values(), collection.board.ranks
    for key, name, chosen in (
        ("all", "All tissues", [d.id for d in datasets]),
        ("human", "Human only", [d.id for d in datasets if d.card and d.card.species == "human"]),
        ("technical", "Technical batches only", [d.id for d in datasets if not d.warning]),
    ):
        if key == "all" or 1 < len(chosen) < len(datasets):
            table = standings(of_datasets(ranks, chosen)).set_index("method")
            yield collection.layout.preset(key, name, chosen, table)
