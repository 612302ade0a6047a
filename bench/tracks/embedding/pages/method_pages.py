"""A page per method, and their list."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bench.contributions.folder import CARD_FILE
from bench.metrics.embedding.catalog import FAMILIES
from bench.report.heatmap import Heatmap
from bench.report.page import Page, records
from bench.tracks.embedding.pages.cell_types import FEWEST_CELLS, losses
from bench.tracks.embedding.pages.methods import Method
from bench.tracks.embedding.pages.view import EmbeddingView


@dataclass(frozen=True)
class Showing:
    """One method's results in one collection."""

    collection: EmbeddingView
    method: Method
    jobs: list[dict[str, Any]]
    """A job for each dataset, with the `ScoredDataset` and its row of `ranks`, if any."""
    losses: Heatmap | None

    @property
    def standing(self) -> dict[str, Any] | None:
        return self.collection.standings.get(self.method.id)

    def recorded(self, column: str) -> dict[str, str]:
        """The entries of a JSON column of the jobs, each with all the values that it took."""
        entries: dict[str, dict[str, None]] = defaultdict(dict)
        for text in dict.fromkeys(job[column] for job in self.jobs if job[column]):
            for key, value in json.loads(text).items():
                entries[key][value if isinstance(value, str) else json.dumps(value)] = None
        return {key: ", ".join(values) for key, values in entries.items()}

    @property
    def command(self) -> str:
        """Runs the same jobs. Capitals stand for the files that only their owner has."""
        datasets = [job["dataset"] for job in self.jobs]
        method = shlex.quote(self.method.id) if self.method.card else "CARD.yaml"
        if self.method.contributed and self.method.contributed.command:
            method = f"contributions/{self.method.id}/{CARD_FILE}"
        options = [f"--dataset {dataset.id if dataset.card else 'FILE'}" for dataset in datasets]
        if not all(dataset.card for dataset in datasets):
            options.append("--label KEY --batch KEY")
        lines = [f"bench run embedding --method {method} --results reproduced"]
        lines += [" ".join(options[start : start + 3]) for start in range(0, len(options), 3)]
        return " \\\n  ".join(lines)


def method_list(collections: list[EmbeddingView]) -> Page:
    methods: dict[str, tuple[Method, EmbeddingView]] = {}
    for collection in collections:
        for method in collection.methods.values():
            methods.setdefault(method.id, (method, collection))
    return Page(
        "method/",
        "Methods",
        "The methods that have results, by type.",
        "embedding/methods.html",
        {"methods": list(methods.values())},
        tab="Methods",
    )


def method_pages(collections: list[EmbeddingView]) -> Iterator[Page]:
    showings = defaultdict(list)
    for collection in collections:
        for showing in _showings(collection):
            showings[showing.method.id].append(showing)
    for own in showings.values():
        method = own[0].method
        yield Page(
            method.url,
            method.marked_name,
            f"{method.marked_name}: its recipe, ranks and provenance. {method.summary}",
            "embedding/method.html",
            {"method": method, "showings": own, "fewest_cells": FEWEST_CELLS},
        )


def _showings(collection: EmbeddingView) -> Iterator[Showing]:
    board = collection.board
    columns = ["method", "dataset", *FAMILIES, "aggregate_rank", "baseline_rank"]
    ranks = {(row["method"], row["dataset"]): row for row in records(board.ranks[columns])}
    jobs = {(row["method"], row["dataset"]): row for row in records(board.jobs)}
    worst = losses(collection)
    for method in collection.methods.values():
        own = [
            jobs[key] | {"dataset": dataset, "ranks": ranks.get(key)}
            for dataset in collection.datasets.values()
            if (key := (method.id, dataset.id)) in jobs
        ]
        yield Showing(collection, method, own, worst.get(method.id))
