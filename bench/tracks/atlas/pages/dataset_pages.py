"""A page for each dataset: its split, and its own ranking along each route."""

from collections.abc import Iterator

from bench.datasets.catalog import dataset_cards
from bench.report.page import Page
from bench.report.wording import dataset_name
from bench.tracks.atlas.pages.figure import unshaded, whole_number
from bench.tracks.atlas.pages.ranking import on_one_dataset
from bench.tracks.atlas.pages.view import AtlasView, dataset_url


def dataset_pages(view: AtlasView) -> Iterator[Page]:
    collection = view.collection
    for dataset, boards in view.singles.items():
        cells, split = collection.cells(dataset), collection.split(dataset)
        by_label = cells.groupby(["label", "part"])["cells"].sum().unstack()
        by_label = by_label.reindex(columns=["reference", "query"]).rename(columns=str.capitalize)
        by_label = by_label.sort_values("Reference", ascending=False).rename_axis("cell type")
        parts = cells.groupby("part").agg({"cells": "sum", "batch": "nunique", "label": "nunique"})
        yield Page(
            dataset_url(dataset),
            f"Atlas track: {dataset_name(dataset)}",
            f"The reference and query of {dataset_name(dataset)}, and the selectors' scores there.",
            "atlas/dataset.html",
            {
                "view": view,
                "dataset": dataset,
                "card": dataset_cards().get(dataset),
                "split": split,
                "parts": parts.to_dict("index"),
                "n_genes": collection.gene_counts.get(dataset),
                "composition": view.heatmap(by_label, unshaded, whole_number),
                "boards": [(board, list(on_one_dataset(view, board))) for board in boards],
            },
        )
