"""The atlas metrics of one integration and mapping, with the work that they share done once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bench.errors import BenchError, known
from bench.metrics.atlas import batch, bio, classification, cms, kbet, mapping, unseen
from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.metrics.atlas.cycle import cell_cycle
from bench.metrics.atlas.density import ldf_diff
from bench.metrics.atlas.ellipsoid import Ellipsoid, ellipsoids
from bench.metrics.atlas.milo import milo, neighbours_needed
from bench.metrics.atlas.paths import graph_lisi
from bench.metrics.atlas.split import LabelledCounts, SplitCounts
from bench.metrics.atlas.undefined import undefined_metrics
from bench.metrics.embedding.clustering import concordance
from bench.metrics.scores import Measurement, Score, attempt
from bench.numerics.affinities import umap_graph
from bench.numerics.compute import run_tasks
from bench.numerics.groups import label_means
from bench.numerics.neighbours import Neighbours, nearest_neighbours, neighbours_and_silhouettes

_GRAPH_NEIGHBOURS = 15
_ROUNDING = 1e-9


def score_atlas(
    split: SplitCounts,
    reference: np.ndarray,
    query: np.ndarray,
    *,
    metrics: Iterable[str] = SCORED,
    reconstruction: np.ndarray | None = None,
    threads: int = 1,
) -> list[Score]:
    """Each of `metrics` in turn: a value in [0, 1], or why there is none.

    `reference` and `query` are embeddings, cells × dimensions, and the reference's is the one from
    before mapping. `reconstruction` holds the cosine distances of query cells from a model's
    predictions, if the route has one. A metric that raises fails alone, and neither `threads` nor
    the other metrics asked for change a value.

    >>> cells = LabelledCounts(np.ones((4, 3)), np.array([*"aabb"]), np.array([*"xyxy"]))
    >>> split, points = SplitCounts(cells, cells), np.array([[0.0], [1.0], [10.0], [11.0]])
    >>> f1, unseen = score_atlas(split, points, points, metrics=["F1-macro", "MILO"])
    >>> f1.value, unseen.note
    (1.0, 'The query has no unseen label.')
    """
    metrics = [known("atlas metric", metric, METRICS) for metric in metrics]
    reference = _checked("reference", reference, split.reference)
    query = _checked("query", query, split.query)
    if reference.shape[1] != query.shape[1]:
        raise BenchError(
            f"The reference's embedding has {reference.shape[1]} dimensions, "
            f"and the query's has {query.shape[1]}."
        )
    undefined = undefined_metrics(split, reference.shape[1])
    fit = _Fit(split, reference, query, reconstruction, threads)

    def score(metric: str) -> Score:
        blank = np.full(len(split.label_names), np.nan) if METRICS[metric].per_label else None
        if metric in undefined:
            return Score(metric, 0, np.nan, "undefined", undefined[metric], blank)
        return attempt(metric, partial(_in_range, metric, fit), blank=blank)

    return run_tasks(score, metrics, 1)  # Inside `run_tasks`, BLAS keeps to one thread.


def _checked(part: str, embedding: np.ndarray, cells: LabelledCounts) -> np.ndarray:
    points = np.ascontiguousarray(embedding, np.float64)
    if points.ndim != 2 or len(points) != len(cells.labels) or not points.size:
        raise BenchError(
            f"The {part} has {len(cells.labels)} cells, and its embedding has shape {points.shape}."
        )
    if not np.isfinite(points).all():
        raise BenchError(f"The {part}'s embedding has values that are not finite.")
    return points


class _Pooled(NamedTuple):
    """The reference's cells, then the query's."""

    points: np.ndarray
    neighbours: Neighbours
    batches: np.ndarray
    is_query: np.ndarray


@dataclass
class _Fit:
    """A reference and a query as embedded. What metrics share is computed when the first asks."""

    split: SplitCounts
    reference: np.ndarray
    query: np.ndarray
    reconstruction: np.ndarray | None
    threads: int

    @cached_property
    def search(self) -> tuple[Neighbours, np.ndarray]:
        """The reference's neighbours, and its silhouette widths if it has several labels."""
        labels, k = self.split.reference.labels, cms.NEIGHBOURS + 1
        if not labels.any():
            return nearest_neighbours(self.reference, k, threads=self.threads), np.empty(0)
        return neighbours_and_silhouettes(self.reference, k, labels, threads=self.threads)

    @cached_property
    def graph(self) -> sparse.csr_array:
        return umap_graph(self.search[0].nearest(_GRAPH_NEIGHBOURS))

    @cached_property
    def lisi(self) -> np.ndarray:
        """Of the batches if there are several, then of the labels if there are several."""
        cells = self.split.reference
        groupings = [groups for groups in (cells.batches, cells.labels) if groups.any()]
        return graph_lisi(self.graph, groupings, threads=self.threads)

    @cached_property
    def clusterings(self) -> list[np.ndarray]:
        return bio.sweep(self.graph, threads=self.threads)

    @cached_property
    def tables(self) -> list[np.ndarray]:
        return [bio.contingency(self.split.reference.labels, each) for each in self.clusterings]

    @cached_property
    def ellipsoids(self) -> list[Ellipsoid]:
        return ellipsoids(self.reference, self.split.reference.labels)

    @cached_property
    def probabilities(self) -> np.ndarray:
        labels = self.split.reference.labels
        return classification.transfer_labels(self.reference, labels, self.query)

    @cached_property
    def pooled(self) -> _Pooled:
        reference, query = self.split.reference, self.split.query
        points = np.vstack([self.reference, self.query])
        batches = np.append(reference.batches, reference.batches.max() + 1 + query.batches)
        k = max(_GRAPH_NEIGHBOURS, neighbours_needed(batches))
        neighbours = nearest_neighbours(points, k, threads=self.threads)
        return _Pooled(points, neighbours, batches, np.arange(len(points)) >= len(self.reference))

    def mixing_of(self, neighbours: Neighbours, groups: np.ndarray) -> float:
        graph = umap_graph(neighbours.nearest(_GRAPH_NEIGHBOURS))
        return graph_lisi(graph, [groups.astype(np.int64)], threads=self.threads)[0]


def _in_range(metric: str, fit: _Fit) -> Measurement:
    if (fit.reference == fit.reference[0]).all():
        raise BenchError("Every reference cell has the same embedding.")
    found = _measure(metric, fit)
    found = found if isinstance(found, Measurement) else Measurement(found)
    if not -_ROUNDING <= found.value <= 1 + _ROUNDING:
        raise BenchError(f"The value is {found.value}, which is not between 0 and 1.")
    return replace(found, value=np.clip(found.value, 0, 1))


def _measure(metric: str, fit: _Fit) -> float | Measurement:
    split, points, threads = fit.split, fit.reference, fit.threads
    labels, batches, width = split.reference.labels, split.reference.batches, points.shape[1]
    query, new, seen = split.query, split.unseen, ~split.unseen
    isolated = bio.isolated_labels(labels, batches)
    match metric:
        case "BatchPCR":
            return batch.batch_pcr(points, batches, split.batch_pcr)
        case "CMS":
            return cms.cms(fit.search[0], batches, threads=threads)
        case "graph-iLISI":
            return fit.lisi[0]
        case "batchASW":
            return batch.batch_asw(points, labels, batches, threads=threads)
        case "Mixing":
            return batch.mixing(points, batches, threads=threads)
        case "graph-kBET":
            neighbours = fit.search[0].nearest(kbet.NEIGHBOURS)
            return kbet.graph_kbet(neighbours, labels, batches, threads=threads)

        case "IsolatedLabelASW":
            return (1 + label_means(fit.search[1], labels)[isolated].mean()) / 2
        case "IsolatedLabelF1":
            return np.max([bio.best_f1(table) for table in fit.tables], axis=0)[isolated].mean()
        case "bNMI":
            return max(0, *map(bio.balanced_nmi, fit.tables))
        case "bARI":
            return max(0, *map(bio.balanced_ari, fit.tables))
        case "best-ARI" | "best-NMI":
            index = metric.removeprefix("best-")
            return max(0, *(concordance(labels, each)[index] for each in fit.clusterings))
        case "graph-cLISI":
            return 1 - fit.lisi[-1]
        case "ldfDiff":
            return ldf_diff(points, split.densities(width), threads=threads)
        case "GraphConnectivity":
            return bio.graph_connectivity(fit.graph, labels)
        case "labelASW":
            return (1 + fit.search[1].mean()) / 2
        case "CellCycle":
            return cell_cycle(points, split.cycles)
        case "LocalStructure":
            before = split.batch_neighbours(width)
            return bio.local_structure(points, batches, before, threads=threads).mean()

        case "cellDist":
            return mapping.cell_distance(fit.query[seen], query.labels[seen], fit.ellipsoids)
        case "labelDist":
            return mapping.label_distance(fit.query[seen], query.labels[seen], fit.ellipsoids)
        case "mLISI":
            return fit.mixing_of(fit.pooled.neighbours, fit.pooled.is_query)
        case "qLISI" if not query.batches.any():
            return Measurement(1.0, note="The query has only one batch, which scores 1.")
        case "qLISI":
            neighbours = nearest_neighbours(fit.query, _GRAPH_NEIGHBOURS, threads=threads)
            return fit.mixing_of(neighbours, query.batches)
        case "kNNcorr":
            return mapping.knn_correlation(fit.query, split.query_orders)
        case "Reconstruction":
            return mapping.reconstruction(fit.reconstruction)

        case "MILO":
            pooled = np.append(labels, query.labels)
            return milo(*fit.pooled, pooled, pooled > labels.max(), threads=threads)
        case "unseenCellDist":
            return unseen.cell_distance(fit.query[new], fit.ellipsoids)
        case "unseenLabelDist":
            return unseen.label_distance(fit.query[new], query.labels[new], fit.ellipsoids)
        case "Uncertainty":
            return unseen.uncertainty(fit.probabilities[new], query.labels[new])

    # The rest judge the labels that are transferred to the query's cells of seen types.
    truth, probabilities = query.labels[seen], fit.probabilities[seen]
    match metric:
        case "AUPRC":
            return classification.auprc(truth, probabilities)
        case "MCC":
            return classification.mcc(truth, probabilities.argmax(axis=1))
    return classification.overlaps(truth, probabilities.argmax(axis=1))[metric]
