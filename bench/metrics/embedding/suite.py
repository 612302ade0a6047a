"""The thirteen metrics of one embedding, with the work that they share done once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from bench.errors import BenchError
from bench.metrics.embedding import batch, estimates, lisi, local
from bench.metrics.embedding.catalog import METRICS
from bench.metrics.embedding.clustering import choose_clusterings, concordance
from bench.metrics.scores import Measurement, Score, attempt
from bench.numerics.affinities import umap_graph
from bench.numerics.approximate import approximate_neighbours
from bench.numerics.compute import Advance, unwatched
from bench.numerics.groups import label_means
from bench.numerics.neighbours import (
    Neighbours,
    Search,
    nearest_neighbours,
    neighbours_and_silhouettes,
    unit_exponent,
)

_GRAPH_NEIGHBOURS = 15
_KBET_NEIGHBOURS = 50

MOST_EXACT_CELLS = 250_000
"""Above this, every metric but BRAS is an estimate, unless exact values are asked for."""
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
    progress: Progress = unwatched,
) -> list[Score]:
    """Each of `metrics` in order, for each seed in turn.

    `embedding` is finite, cells × dimensions, with three cells or more. `labels` (two or more) and
    `batches` are codes from 0, by first appearance. They alone decide which metrics are undefined.
    A metric that raises fails alone, and `threads` changes no value. With more than
    `MOST_EXACT_CELLS` and not `exact`, values are estimates, and their notes say so.

    >>> points = np.array([[0.0], [1.0], [10.0], [11.0]])
    >>> scores = {s.metric: s for s in score_embedding(points, np.array([0, 0, 1, 1]), None)}
    >>> round(scores["ASW"].value, 3), scores["kBET"].status
    (0.9, 'undefined')
    """
    seeds = [int(seed) for seed in seeds]
    labels = labels.astype(np.int64)
    batches = np.zeros_like(labels) if batches is None else batches.astype(np.int64)
    undefined = _undefined_metrics(labels, batches)
    estimated = len(labels) > MOST_EXACT_CELLS and not exact
    work = _SharedWork(embedding, labels, batches, seeds, threads, estimated, progress)
    outcomes: dict[tuple[str, int | None], Score] = {}

    def score(metric: str, seed: int) -> Score:
        blank = np.full(labels.max() + 1, np.nan) if METRICS[metric].per_label else None
        if metric in undefined:
            return Score(metric, seed, np.nan, "undefined", undefined[metric], blank)
        key = metric, seed if METRICS[metric].seeded else None
        if key not in outcomes:
            outcomes[key] = attempt(metric, partial(_checked, metric, work, seed), blank=blank)
        return replace(outcomes[key], seed=seed)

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
    estimated: bool
    progress: Progress

    def start(self, step: str) -> Advance:
        self.progress(step, 0)
        return partial(self.progress, step)

    @cached_property
    def points(self) -> np.ndarray:
        if (self.embedding == self.embedding[0]).all():
            raise BenchError("Every cell has the same embedding.")
        if self.embedding.dtype == np.float32:
            return self.embedding
        # Distances between doubles can overflow, and no metric depends on scale.
        return np.ldexp(self.embedding, unit_exponent(self.embedding))

    @cached_property
    def all_pairs(self) -> tuple[Neighbours, np.ndarray]:
        advance = self.start("Finding neighbours")
        return neighbours_and_silhouettes(
            self.points, lisi.NEIGHBOURS, self.labels, threads=self.threads, advance=advance
        )

    @cached_property
    def lists(self) -> Neighbours:
        if not self.estimated:
            return self.all_pairs[0]
        advance = self.start("Finding neighbours")
        return approximate_neighbours(
            self.points, lisi.NEIGHBOURS, threads=self.threads, advance=advance
        )

    def neighbours(self, k: int = lisi.NEIGHBOURS) -> Neighbours:
        return self.lists.nearest(k)

    def silhouette(self) -> Measurement:
        if not self.estimated:
            _, widths = self.all_pairs
            return Measurement(widths.mean(), label_means(widths, self.labels))
        per_label = estimates.sampled_widths(
            self.points, self.labels, threads=self.threads, advance=self.start("ASW")
        )
        return Measurement(per_label[self.labels].mean(), per_label)

    @cached_property
    def search_in_label(self) -> Search:
        if not self.estimated:
            return nearest_neighbours
        n_labels = int(batch.mixable_labels(self.labels, self.batches).sum())
        return partial(estimates.sampled_neighbours, n_labels=n_labels)

    @cached_property
    def concordances(self) -> dict[int, dict[str, float]]:
        neighbours, advance = self.neighbours(_GRAPH_NEIGHBOURS), self.start("Clustering")
        chosen = choose_clusterings(
            umap_graph(neighbours),
            self.labels,
            self.seeds,
            threads=self.threads,
            skipping=self.estimated,
            advance=advance,
        )
        return {seed: concordance(self.labels, clusters) for seed, clusters in chosen.items()}

    @cached_property
    def median_lisi(self) -> np.ndarray:
        """Of the labels, then of the batches if there are several."""
        neighbours = self.neighbours()
        self.start("cLISI and iLISI")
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
            search = approximate_neighbours if work.estimated else nearest_neighbours
            return local.knn_accuracy(
                work.points, work.neighbours(), labels, seed, threads=threads, search=search
            )
        case "cLISI":
            return Measurement(1 - work.median_lisi[0])
        case "GC":
            return local.graph_connectivity(work.neighbours(_GRAPH_NEIGHBOURS), labels)
        case "ASW":
            return work.silhouette()
        case "kBET":
            return batch.kbet(
                work.neighbours(_KBET_NEIGHBOURS),
                labels,
                batches,
                threads=threads,
                search=work.search_in_label,
                advance=work.start(metric),
            )
        case "BRAS":
            return batch.bras(work.points, labels, batches, threads=threads)
        case "CiLISI":
            return batch.cilisi(
                work.points,
                labels,
                batches,
                threads=threads,
                search=work.search_in_label,
                advance=work.start(metric),
            )
        case "iLISI":
            return Measurement(work.median_lisi[1])
    raise NotImplementedError(metric)


def _checked(metric: str, work: _SharedWork, seed: int) -> Measurement:
    if not np.isfinite((found := _measure(metric, work, seed)).value):
        raise BenchError("The value is not finite.")
    if work.estimated and metric != "BRAS":  # It forms no pairs, so it is quick at any size.
        note = f"An estimate, as there are more than {MOST_EXACT_CELLS:,} cells."
        return replace(found, note=note)
    return found
