"""A page per dataset, and their list."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from bench.metrics.cards import Metric
from bench.metrics.embedding.catalog import METRICS
from bench.report.explorer.model import Explorer
from bench.report.explorer.table import ShownTable, unit_table
from bench.report.heatmap import DEEPEST, Heading, Heatmap, Square, shades, squares
from bench.report.maps import maps_json
from bench.report.page import Page
from bench.report.wording import counted, number
from bench.results.grouping import of_datasets
from bench.tracks.embedding.board import EmbeddingBoard
from bench.tracks.embedding.pages.datasets import ScoredDataset
from bench.tracks.embedding.pages.explorer import explorer_of
from bench.tracks.embedding.pages.methods import Method
from bench.tracks.embedding.pages.view import EmbeddingView


def dataset_list(collections: list[EmbeddingView]) -> Page:
    winners = {
        dataset: [collection.methods[method] for method in best]
        for collection in collections
        for dataset in collection.datasets
        if (best := _best(collection.board, dataset))
    }
    return Page(
        "tissue/",
        "Tissues",
        "The datasets that the methods are scored on.",
        "embedding/datasets.html",
        {"winners": winners},
        tab="Tissues",
    )


def _best(board: EmbeddingBoard, dataset: str) -> list[str]:
    if dataset in board.verdicts:
        return board.verdicts[dataset].best
    ranks = of_datasets(board.ranks[board.ranks["in_field"]], [dataset])
    return list(ranks["method"][ranks["aggregate_rank"] == ranks["aggregate_rank"].min()])


def _table(collection: EmbeddingView, explorer: Explorer, dataset: str) -> ShownTable:
    """As in its verdict, a user's dataset ranks every method that was run on it."""
    if dataset in collection.board.verdicts:
        return unit_table(explorer_of(replace(collection, board=collection.board.only(dataset))), 0)
    return unit_table(explorer, list(collection.datasets).index(dataset))


def dataset_pages(collection: EmbeddingView, explorer: Explorer) -> Iterator[Page]:
    board = collection.board
    failures = board.values[board.values["status"] == "failed"]
    for dataset in collection.datasets.values():
        labels, maps = (of_datasets(table, [dataset.id]) for table in (board.labels, board.maps))
        failed, mapped = of_datasets(failures, [dataset.id]), _among(collection, maps)
        yield Page(
            dataset.url,
            dataset.name,
            f"The ranking, cell types and maps of the tissue {dataset.name}. {dataset.about}",
            "embedding/dataset.html",
            {
                "collection": collection,
                "dataset": dataset,
                "table": _table(collection, explorer, dataset.id),
                "composition": _composition(dataset),
                "by_label": _by_label(collection, dataset, labels, failed),
                "mapped": mapped,
                "n_mapped": maps.groupby("method").size().max(),
            },
            files={f"{dataset.url}maps.json": _maps(dataset, mapped, maps)} if mapped else {},
        )


def _among(collection: EmbeddingView, rows: pd.DataFrame) -> list[Method]:
    """The methods that have any of these rows, in the order of the leaderboard."""
    present = set(rows["method"].unique())
    return [method for method in collection.methods.values() if method.id in present]


def _cell_types(dataset: ScoredDataset) -> list[Heading]:
    sizes = dataset.composition.sum(axis=1)
    return [Heading(label, detail=counted(size, "cell")) for label, size in sizes.items()]


def _composition(dataset: ScoredDataset) -> Heatmap:
    cells = dataset.composition.to_numpy(float)
    # Square roots keep a rare type's cells visible beside a common type's.
    levels = np.where(cells > 0, np.round(np.sqrt(cells / cells.max(initial=1)) * DEEPEST), np.nan)
    batches = dataset.composition.sum()
    return Heatmap(
        "Cell type",
        _cell_types(dataset),
        [Heading(batch, detail=counted(size, "cell")) for batch, size in batches.items()],
        squares(cells, levels, lambda count: number(count, 0)),
    )


def _by_label(
    collection: EmbeddingView, dataset: ScoredDataset, labels: pd.DataFrame, failed: pd.DataFrame
) -> list[tuple[Metric, Heatmap]]:
    """Cell types × ranked methods, for each metric that has values by cell type."""
    methods = [m for m in _among(collection, pd.concat([labels, failed])) if m.ranked]
    columns = {method.id: index for index, method in enumerate(methods)}
    heatmaps = []
    by_metric = dict(iter(labels.dropna(subset="value").groupby("metric")))
    for metric in (metric for metric in METRICS.values() if metric.id in by_metric and methods):
        table = by_metric[metric.id].pivot(index="label", columns="method", values="value")
        values = table.reindex(index=dataset.composition.index, columns=columns).to_numpy(float)
        cells = squares(values, shades(values), number)
        for failure in failed[failed["metric"] == metric.id].itertuples():
            for row in cells if failure.method in columns else []:
                row[columns[failure.method]] = Square("failed", "failed", failure.note)
        headings = [Heading(method.marked_name, method.url) for method in methods]
        heatmaps.append((metric, Heatmap("Cell type", _cell_types(dataset), headings, cells)))
    return heatmaps


def _maps(dataset: ScoredDataset, methods: list[Method], maps: pd.DataFrame) -> str:
    orders = dict(zip(("label", "batch"), dataset.composition.axes, strict=True))
    return maps_json([maps[maps["method"] == method.id] for method in methods], orders)
