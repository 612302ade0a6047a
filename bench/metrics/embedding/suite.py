"""The thirteen metrics of one embedding, with the work that they share done once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.errors import BenchError
from bench.metrics.embedding import batch, lisi, local
from bench.metrics.embedding.catalog import METRICS
from bench.metrics.embedding.clustering import choose_clusterings, concordance
from bench.metrics.scores import Measurement, Score, why_failed
from bench.numerics.affinities import umap_graph
from bench.numerics.groups import label_means
from bench.numerics.neighbours import Neighbours, neighbours_and_silhouettes, unit_exponent

_GRAPH_NEIGHBOURS = 15
_KBET_NEIGHBOURS = 50

MOST_EXACT_CELLS = 250_000
Progress = Callable[[str, float], None]
"""Is told the step under way, in a user's words, and the share of it that is done."""


def score_embedding(
    embedding: np.ndarray,
    labels: np.ndarray,
    batches: np.ndarray | None,
    *,
    metrics: Sequence[str] = tuple(METRICS),
    seeds: Sequence[int] = (0,),
    threads: int = 1,
    exact: bool = False,
    progress: Progress = lambda step, share: None,
) -> list[Score]:
    """Each of `metrics` in order, for each seed in turn.

    `embedding` is finite, cells × dimensions, with three cells or more. `labels` (two or more) and
    `batches` are codes from 0, by first appearance. They alone decide which metrics are undefined.
    A metric that raises fails alone, and `threads` changes no value.

    >>> points = np.array([[0.0], [1.0], [10.0], [11.0]])
    >>> scores = {s.metric: s for s in score_embedding(points, np.array([0, 0, 1, 1]), None)}
    >>> round(scores["ASW"].value, 3), scores["kBET"].status
    (0.9, 'undefined')
    """
    seeds = [int(seed) for seed in seeds]
    labels = labels.astype(np.int64)
    batches = np.zeros_like(labels) if batches is None else batches.astype(np.int64)
    undefined = _undefined_metrics(labels, batches)
    work = _SharedWork(embedding, labels, batches, seeds, threads)
    outcomes: dict[tuple[str, int | None], Measurement | str] = {}

    def score(metric: str, seed: int) -> Score:
        blank = np.full(labels.max() + 1, np.nan) if METRICS[metric].per_label else None
        if metric in undefined:
            return Score(metric, seed, np.nan, "undefined", undefined[metric], blank)
        key = metric, seed if METRICS[metric].seeded else None
        if key not in outcomes:
            progress(metric, 0)
            outcomes[key] = _attempt(metric, work, seed)
        if isinstance(outcome := outcomes[key], str):
            return Score(metric, seed, np.nan, "failed", outcome, blank)
        return Score(metric, seed, float(outcome.value), "ok", outcome.note, outcome.per_label)

    return [score(metric, seed) for seed in seeds for metric in metrics]


def _undefined_metrics(labels: np.ndarray, batches: np.ndarray) -> dict[str, str]:
    reasons = {}
    if labels.max() + 1 == len(labels):
        reasons["ASW"] = "Every cell has a label of its own."
    if local.foldable_labels(labels).sum() < 2:
        reasons["Acc@kNN"] = f"Fewer than two labels have {local.FOLDS} cells."
    reason = batch.why_untestable(labels, batches) if batches.any() else "There is only one batch."
    if reason:
        mixing = (metric.id for metric in METRICS.values() if metric.family == "batch")
        return reasons | dict.fromkeys(mixing, reason)
    if not batch.mixable_labels(labels, batches).any():
        reason = f"No label has at least {batch.FEWEST_CELLS} cells and two batches."
        reasons |= dict.fromkeys(("kBET", "CiLISI"), reason)
    if not batch.bras_labels(labels, batches).any():
        reasons["BRAS"] = "No label has two batches, one of them with two cells or more."
    return reasons


@dataclass
class _SharedWork:
    """What several metrics need, computed when the first asks for it."""

    embedding: np.ndarray
    labels: np.ndarray
    batches: np.ndarray
    seeds: list[int]
    threads: int

    @cached_property
    def points(self) -> np.ndarray:
        if (self.embedding == self.embedding[0]).all():
            raise BenchError("Every cell has the same embedding.")
        if self.embedding.dtype == np.float32:
            return self.embedding
        # Distances between doubles can overflow, and no metric depends on scale.
        return np.ldexp(self.embedding, unit_exponent(self.embedding))

    @cached_property
    def search(self) -> tuple[Neighbours, np.ndarray]:
        return neighbours_and_silhouettes(
            self.points, lisi.NEIGHBOURS, self.labels, threads=self.threads
        )

    def neighbours(self, k: int = lisi.NEIGHBOURS) -> Neighbours:
        return self.search[0].nearest(k)

    @cached_property
    def concordances(self) -> dict[int, dict[str, float]]:
        graph = umap_graph(self.neighbours(_GRAPH_NEIGHBOURS))
        chosen = choose_clusterings(graph, self.labels, self.seeds, threads=self.threads)
        return {seed: concordance(self.labels, clusters) for seed, clusters in chosen.items()}

    @cached_property
    def median_lisi(self) -> np.ndarray:
        """Of the labels, then of the batches if there are several."""
        neighbours = self.neighbours()
        groupings = [groups for groups in (self.labels, self.batches) if groups.any()]
        perplexity = neighbours.indices.shape[1] // 3
        scaled = lisi.scaled_lisi(neighbours, groupings, perplexity, threads=self.threads)
        return np.median(scaled, axis=1)


def _measure(metric: str, work: _SharedWork, seed: int) -> Measurement:
    labels, batches, threads = work.labels, work.batches, work.threads
    match metric:
        case "ARI" | "NMI" | "HOM" | "COM" | "FMI":
            return Measurement(work.concordances[seed][metric])
        case "Acc@kNN":
            return local.knn_accuracy(work.points, work.neighbours(), labels, seed, threads=threads)
        case "cLISI":
            return Measurement(1 - work.median_lisi[0])
        case "GC":
            return local.graph_connectivity(work.neighbours(_GRAPH_NEIGHBOURS), labels)
        case "ASW":
            _, widths = work.search
            return Measurement(widths.mean(), label_means(widths, labels))
        case "kBET":
            return batch.kbet(work.neighbours(_KBET_NEIGHBOURS), labels, batches, threads=threads)
        case "BRAS":
            return batch.bras(work.points, labels, batches, threads=threads)
        case "CiLISI":
            return batch.cilisi(work.points, labels, batches, threads=threads)
        case "iLISI":
            return Measurement(work.median_lisi[1])
    raise NotImplementedError(metric)


def _attempt(metric: str, work: _SharedWork, seed: int) -> Measurement | str:
    """The measurement, or why it failed."""
    try:
        measurement = _measure(metric, work, seed)
    except Exception as error:
        return why_failed(error)
    return measurement if np.isfinite(measurement.value) else "The value is not finite."
