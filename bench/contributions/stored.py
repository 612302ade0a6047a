"""Rows of a results folder as plain values, for the check. A `Store` would slow it down."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any

from bench.contributions.rules import Rules
from bench.contributions.scores import Field
from bench.datasets.catalog import dataset_cards


@dataclass(frozen=True)
class Result:
    """One method's result on one field."""

    method: str
    field: Field
    saw_labels: bool
    values: dict[str, float]
    """By metric, the mean over the seeds."""
    genes: list[str]

    @cached_property
    def gene_set(self) -> frozenset[str]:
        return frozenset(self.genes)


def mean_values(scores: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    values = defaultdict(list)
    for metric, value in scores:
        if value is not None:
            values[metric].append(value)
    return {metric: fmean(each) for metric, each in values.items()}


def stored_rows(results: Path, dataset: str, rules: Rules) -> list[Result]:
    """Those of the current data and protocol. Whatever can't be read is another check's to tell."""
    folder = results / rules.track / dataset
    current = rules.fingerprint(dataset_cards()[dataset]), rules.protocol
    scores = defaultdict(list)
    for job, seed, metric, value in _read(folder, "scores", "job seed metric value"):
        if seed in rules.seeds and metric in rules.metrics:
            scores[job].append((metric, value))
    genes = dict(_read(folder, "genes", "job genes"))
    jobs = _read(folder, "jobs", "job method method_type route fingerprint protocol")
    return [
        Result(
            method,
            Field(dataset, route),
            kind == rules.label_type or method in rules.label_controls,
            mean_values(scores[job]),
            genes.get(job, []),
        )
        for job, method, kind, route, *version in jobs
        if tuple(version) == current
    ]


def _read(folder: Path, table: str, columns: str) -> list[Any]:
    if not (path := folder / f"{table}.parquet").is_file():
        return []
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            rows = file.read(columns.split())
        return list(zip(*(rows[name].to_pylist() for name in columns.split()), strict=True))
    except (OSError, KeyError, ValueError, pa.ArrowException):
        return []
