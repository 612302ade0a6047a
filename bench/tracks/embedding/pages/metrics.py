"""The metrics page, with the controls' scores as evidence of each metric's weaknesses."""

from typing import NamedTuple

import pandas as pd

from bench.metrics.embedding.catalog import METRICS
from bench.report.page import Page
from bench.tracks.embedding.pages.methods import Method
from bench.tracks.embedding.pages.view import EmbeddingView


class Control(NamedTuple):
    method: Method
    mean: float
    unbeaten: int
    """The datasets where no ranked method scores higher."""


class ControlComparison(NamedTuple):
    """Means of one metric, all over the same datasets."""

    collection: EmbeddingView
    datasets: int
    worst: float
    best: float
    """The range of the ranked methods."""
    controls: list[Control]


def metrics_page(collections: list[EmbeddingView]) -> Page:
    evidence: dict[str, list[ControlComparison]] = {metric: [] for metric in METRICS}
    for collection in collections:
        for metric, rows in collection.board.values.dropna(subset="value").groupby("metric"):
            values = rows.pivot(index="dataset", columns="method", values="value")
            evidence[metric] += filter(None, [_evidence(collection, values)])
    return Page(
        "metrics/",
        "Metrics",
        f"Definitions, ranges and known weaknesses of {', '.join(METRICS)}.",
        "embedding/metrics.html",
        {"evidence": evidence},
        tab="Metrics",
    )


def _evidence(collection: EmbeddingView, values: pd.DataFrame) -> ControlComparison | None:
    methods = [collection.methods[method] for method in values]
    methods = [method for method in methods if method.in_field or not method.community]
    controls = [method for method in methods if method.type == "control"]
    values = values.dropna(subset=[control.id for control in controls])
    ranked = values[[method.id for method in methods if method.ranked]]
    means = ranked.dropna(axis=1).mean().dropna()
    if not controls or means.empty:
        return None
    top = ranked.max(axis=1).round(4)
    return ControlComparison(
        collection,
        len(values),
        means.min(),
        means.max(),
        [Control(c, values[c.id].mean(), (values[c.id].round(4) >= top).sum()) for c in controls],
    )
