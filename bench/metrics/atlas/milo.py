"""Milo: are unseen cells found in neighbourhoods whose share of query cells stands out?

Dann et al. 2022, as Zappia et al. 2025 use it to score a mapped query.

The test is edgepython's port of edgeR. Version 0.5.0 made the same calls as edgeR 3.40.2 on all
4,725 neighbourhoods of 12 embeddings of six starter datasets, with p-values within a relative
2 × 10⁻⁶. On simulated counts, p-values part by up to 8% where three batches don't mix at all, and
by enough to change a call only where there are under 20 neighbourhoods.
"""

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import edgepython
import numba
import numpy as np
from scipy import sparse

from bench.errors import NotApplicable
from bench.metrics.scores import Measurement
from bench.numerics.affinities import umap_graph
from bench.numerics.compute import run_tasks
from bench.numerics.groups import recode
from bench.numerics.neighbours import Neighbours

_FDR = 0.1


def neighbours_needed(batches: np.ndarray) -> int:
    return min(5 * len(np.unique(batches)), 200)


def milo(
    points: np.ndarray,
    neighbours: Neighbours,
    batches: np.ndarray,
    is_query: np.ndarray,
    labels: np.ndarray,
    unseen: np.ndarray,
    *,
    threads: int = 1,
) -> Measurement:
    """The share of an unseen label's neighbourhoods that differ between reference and query.

    `points` is the pooled cells × dimensions, and `neighbours` lists at least `neighbours_needed`
    for each. The others give each cell's batch code, whether it is in the query, its label code and
    whether that label is unseen. The value is the mean over unseen labels. As in the paper's code,
    a difference counts in either direction.
    """
    if not unseen.any():
        raise NotApplicable("The query has no unseen cell type.")
    batches = recode(batches)
    neighbours = neighbours.nearest(neighbours_needed(batches))
    index_cells, counts = neighbourhoods(points, umap_graph(neighbours), batches, threads=threads)
    p_values = abundance_p_values(counts, np.bincount(batches, is_query) > 0)
    differs = spatial_fdr(p_values, neighbours.distances[index_cells, -1]) < _FDR

    per_label = np.full(labels.max() + 1, np.nan)
    for label in np.unique(labels[unseen]):
        own = differs[labels[index_cells] == label]
        per_label[label] = own.mean() if len(own) else 0
    return Measurement(float(np.nanmean(per_label)), per_label)


def neighbourhoods(
    points: np.ndarray, graph: sparse.csr_array, batches: np.ndarray, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The index cells, and how many of each one's adjacent cells every batch has."""
    cells = len(points)
    # Python's generator and this seed, so that the sample is milopy's.
    drawn = round(cells * max(0.1, min(1, 20_000 / cells)))
    sample = np.array(random.Random(1).sample(range(cells), drawn))
    graph, coordinates = graph.sorted_indices(), np.ascontiguousarray(points.T, np.float64)
    sizes = np.diff(graph.indptr)[sample]

    def centres(size: int) -> np.ndarray:
        members = graph.indices[graph.indptr[sample[sizes == size], None] + np.arange(size)]
        return _central_members(coordinates, members)

    index_cells = np.unique(np.concatenate(run_tasks(centres, np.unique(sizes), threads)))
    return index_cells, (graph[index_cells] != 0) @ np.eye(batches.max() + 1)[batches]


def _central_members(coordinates: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Of each row of `members`, the one nearest to the row's coordinate-wise median."""
    size = members.shape[1]
    values = coordinates.take(members, axis=1)
    # A vectorised sort is several times faster than np.median's selection.
    values -= np.sort(values)[..., [(size - 1) // 2, size // 2]].mean(axis=-1, keepdims=True)
    return members[np.arange(len(members)), np.einsum("dij,dij->ij", values, values).argmin(axis=1)]


def abundance_p_values(counts: np.ndarray, in_query: np.ndarray) -> np.ndarray:
    """edgeR's quasi-likelihood test of query against reference, on neighbourhoods × batches."""
    counted = counts.any(axis=0)
    counts, in_query = counts[:, counted], in_query[counted]
    if len(in_query) < 3 or in_query.all() or not in_query.any():
        raise NotApplicable(
            "Milo needs a reference batch, a query batch and a third to show how batches vary. "
            f"The reference has {(~in_query).sum()} and the query {in_query.sum()}."
        )
    design = np.column_stack([np.ones(len(in_query)), in_query])
    with _one_numba_thread(), warnings.catch_warnings():
        # Usual for a small batch, and TMM allows for it. edgeR silences it too.
        warnings.filterwarnings("ignore", "One or more quantiles are zero")
        table = edgepython.calc_norm_factors(edgepython.make_dgelist(counts))
        try:
            table = edgepython.estimate_disp(table, design, tagwise=False, legacy_span=True)
        except ZeroDivisionError as error:
            raise NotApplicable("Too many neighbourhoods are alike to fit a trend to.") from error
        fit = edgepython.glm_ql_fit(table, design, robust=True, legacy=True)
        return edgepython.glm_ql_ftest(fit, coef=1)["table"]["PValue"].to_numpy()


@contextmanager
def _one_numba_thread() -> Iterator[None]:
    """edgepython would take every core, for loops that last milliseconds."""
    before = numba.get_num_threads()
    numba.set_num_threads(1)
    try:
        yield
    finally:
        numba.set_num_threads(before)


def spatial_fdr(p_values: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's adjustment, with each test weighted by the inverse of its radius.

    >>> spatial_fdr(np.array([0.01, 0.04, 0.5]), np.array([1.0, 2.0, 2.0])).round(4).tolist()
    [0.02, 0.0533, 0.5]
    """
    order = np.argsort(p_values, kind="stable")
    weights = np.divide(1, radii, out=np.zeros(len(radii)), where=radii > 0)[order].cumsum()
    adjusted = np.ones(len(order))
    np.divide(p_values[order] * weights[-1], weights, out=adjusted, where=weights > 0)
    fdr = np.empty(len(order))
    fdr[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return np.minimum(fdr, 1)
