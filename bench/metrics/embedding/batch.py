"""Batch mixing within each cell type: kBET, BRAS and CiLISI."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import chdtrc

from bench.errors import BenchError
from bench.metrics.embedding import lisi
from bench.metrics.embedding.diffusion import diffusion_map
from bench.metrics.scores import Measurement
from bench.numerics.affinities import umap_graph
from bench.numerics.compute import Advance, run_tasks, unwatched
from bench.numerics.groups import cells_by_label, counts_by_group, label_means, recode
from bench.numerics.neighbours import Neighbours, Search, nearest_neighbours

FEWEST_CELLS = 10


def why_untestable(labels: np.ndarray, batches: np.ndarray) -> str:
    """Why these batches are too small for any measure of mixing, or "" if they are large enough.

    A cell with no others of its batch to cluster with looks well mixed in any embedding. Batches
    are counted, not their cells: each tiny one adds a degree of freedom to kBET's test, and raises
    the number of batches that LISI expects.
    """
    sizes = np.bincount(batches)
    if (small := np.count_nonzero(sizes < FEWEST_CELLS)) > len(sizes) / 2:
        return (
            f"The batches are too small to test: {small:,} of {len(sizes):,} have fewer than "
            f"{FEWEST_CELLS} cells."
        )
    counted = np.bincount(labels)[labels] >= FEWEST_CELLS
    _, group_sizes = np.unique((labels * len(sizes) + batches)[counted], return_counts=True)
    if np.count_nonzero(group_sizes == 1) > counted.sum() / 2:
        return (
            "The batches are too small to test: most cells are the only one of their type in "
            "their batch."
        )
    return ""


def mixable_labels(labels: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Whether each label counts for kBET and CiLISI."""
    return (_batches_per_label(labels, batches) > 1) & (np.bincount(labels) >= FEWEST_CELLS)


def bras_labels(labels: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Whether each label counts for BRAS."""
    present = _batches_per_label(labels, batches)
    return (present > 1) & (present < np.bincount(labels))


def _batches_per_label(labels: np.ndarray, batches: np.ndarray) -> np.ndarray:
    return np.array([len(np.unique(batches[cells])) for cells in cells_by_label(labels)])


def _measure_labels(
    measure: Callable[[np.ndarray, int], float],
    labels: np.ndarray,
    counted: np.ndarray,
    threads: int,
    advance: Advance = unwatched,
) -> np.ndarray:
    """`measure` of each counted label's rows, given a number of threads.

    A label that would outlast the rest gets all the threads. The others get one each, largest
    first, so that the threads end together. Work grows about as size to the power 1.5.
    """
    members, sizes = cells_by_label(labels), np.bincount(labels)
    waiting = sorted(np.flatnonzero(counted), key=lambda label: -sizes[label])
    values, done = np.full(len(members), np.nan), ~counted

    def measure_label(label: int, threads: int) -> None:
        values[label], done[label] = measure(members[label], threads), True
        advance(np.average(done, weights=sizes * counted))

    while waiting and sizes[waiting[0]] ** 1.5 * threads > (sizes[waiting] ** 1.5).sum():
        run_tasks(partial(measure_label, threads=threads), [waiting.pop(0)], 1)
    run_tasks(partial(measure_label, threads=1), waiting, threads)
    return values


def kbet(
    neighbours: Neighbours,
    labels: np.ndarray,
    batches: np.ndarray,
    *,
    threads: int = 1,
    search: Search = nearest_neighbours,
    advance: Advance = unwatched,
) -> Measurement:
    """The mean over labels of kBET's acceptance rate (Büttner et al. 2019), in a diffusion map."""

    def acceptance(cells: np.ndarray, threads: int) -> float:
        graph = umap_graph(neighbours, cells)
        k = kbet_neighbours(batches[cells])
        if (kept := testable_cells(graph, k)) is None:
            return 0.0
        if len(kept) < len(cells):
            graph, cells = graph[kept][:, kept], cells[kept]
        present = recode(batches[cells])
        if not present.any():  # The other batches lay wholly outside the components kept.
            return 0.0
        coordinates = diffusion_map(graph, threads=threads)
        del graph  # A large label's graph takes as much memory as the search.
        return acceptance_rate(search(coordinates, k + 1, threads=threads).indices, present)

    per_label = _measure_labels(
        acceptance, labels, mixable_labels(labels, batches), threads, advance
    )
    return Measurement(np.nanmean(per_label), per_label)


def kbet_neighbours(batches: np.ndarray) -> int:
    """For one label's cells: a quarter of its mean batch, from 10 to 70."""
    return min(max(len(batches) // (4 * len(np.unique(batches))), 10), 70)


def testable_cells(graph: sparse.csr_array, k: int) -> np.ndarray | None:
    """Of a split graph, the cells in components of 3k or more. None if they are under 75%."""
    n_components, components = connected_components(graph, directed=False)
    kept = (np.bincount(components)[components] >= 3 * k) | (n_components == 1)
    return np.flatnonzero(kept) if kept.mean() >= 0.75 else None


def acceptance_rate(neighbourhoods: np.ndarray, batches: np.ndarray) -> float:
    """The share of the rows of cells whose batches pass a χ² test against those of all cells."""
    expected = np.bincount(batches) / len(batches) * neighbourhoods.shape[1]
    observed = counts_by_group(batches[neighbourhoods], len(expected))
    statistics = (np.square(observed - expected) / expected).sum(axis=1)
    return (chdtrc(len(expected) - 1, statistics) >= 0.05).mean()


def cilisi(
    points: np.ndarray,
    labels: np.ndarray,
    batches: np.ndarray,
    *,
    threads: int = 1,
    search: Search = nearest_neighbours,
    advance: Advance = unwatched,
) -> Measurement:
    """The mean over cells of the scaled LISI of batches, among neighbours of the same label."""

    def mixing(cells: np.ndarray, threads: int) -> float:
        k, perplexity = min(lisi.NEIGHBOURS, len(cells) - 1), min(30, len(cells) - 1)
        neighbours = search(points[cells], k, threads=threads)
        present = recode(batches[cells])
        return lisi.scaled_lisi(neighbours, [present], perplexity, threads=threads).mean()

    per_label = _measure_labels(mixing, labels, mixable_labels(labels, batches), threads, advance)
    return Measurement(np.nanmean(per_label[labels]), per_label)


def bras(
    points: np.ndarray, labels: np.ndarray, batches: np.ndarray, *, threads: int = 1
) -> Measurement:
    """The batch-removal-adapted silhouette (Rautenstrauch 2025), by cosine distance."""
    counted = bras_labels(labels, batches)
    per_label = _measure_labels(
        lambda cells, _: _bras_of_label(points[cells], recode(batches[cells])),
        labels,
        counted,
        threads,
    )
    zeros = np.count_nonzero(counted[labels] & ~points.any(axis=1))
    note = f"A zero vector has no direction, and scores 0: there are {zeros}." if zeros else ""
    return Measurement(np.nanmean(per_label), per_label, note)


def _bras_of_label(points: np.ndarray, batches: np.ndarray) -> float:
    """Zero vectors score 0, as do cells that they leave with nothing to be compared with."""
    cells, directed = len(points), points.any(axis=1)
    alone = (np.bincount(batches) == 1)[batches[directed]]
    points, batches = points[directed].astype(np.float64), recode(batches[directed])
    if not batches.any():
        return 0.0
    within, between = _mean_cosine_distances(points, batches)
    larger = np.maximum(within, between)
    widths = np.divide(between - within, larger, out=np.zeros(len(points)), where=larger > 0)
    has_company = np.bincount(batches)[batches] > 1
    # By the silhouette's convention, the only cell of a batch has width 0.
    return np.where(has_company, 1 - np.abs(widths), alone).sum() / cells


def _mean_cosine_distances(
    points: np.ndarray, batches: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """From each cell to the rest of its batch, and to all other batches, without forming pairs."""
    units = points / np.abs(points).max(axis=1, keepdims=True)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    # Cosine distance is |u − v|²/2. Unlike 1 − u·v, that keeps its digits when u and v are near.
    units -= units[0].copy()
    if np.abs(units).max() < 1e-14 and (points != points[0]).any():
        raise BenchError(
            "A cell type lies along one direction from the origin, "
            "so cosine distance can't tell its batches apart."
        )
    squares = np.einsum("ij,ij->i", units, units)
    sizes = np.bincount(batches)[batches]
    batch_sums = np.array([units[cells].sum(axis=0) for cells in cells_by_label(batches)])
    to_batch = sizes * (squares + label_means(squares, batches)[batches]) / 2
    to_batch -= np.einsum("ij,ij->i", units, batch_sums[batches])
    to_all = (len(units) * squares + squares.sum()) / 2 - units @ batch_sums.sum(axis=0)
    within, between = (
        to_batch / np.maximum(sizes - 1, 1),
        (to_all - to_batch) / (len(units) - sizes),
    )
    return within.clip(0), between.clip(0)
