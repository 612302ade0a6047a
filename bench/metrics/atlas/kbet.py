"""kBET (Büttner et al. 2019) as scib runs it, among the cells that a short random walk reaches."""

import numpy as np
from scipy import sparse

from bench.metrics.embedding import batch
from bench.numerics.affinities import umap_graph
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.groups import cells_by_label, recode
from bench.numerics.neighbours import Neighbours

NEIGHBOURS = 50
FEWEST_CELLS = 11
_FEWEST_STEPS, _MOST_STEPS = 3, 25


def counted_labels(labels: np.ndarray, batches: np.ndarray) -> np.ndarray:
    return batch.mixable_labels(labels, batches) & (np.bincount(labels) >= FEWEST_CELLS)


def graph_kbet(
    neighbours: Neighbours, labels: np.ndarray, batches: np.ndarray, *, threads: int = 1
) -> float:
    """The mean over labels of the share of neighbourhoods with the label's own mix of batches."""

    def acceptance(cells: np.ndarray) -> float:
        graph, present = umap_graph(neighbours, cells), recode(batches[cells])
        k = batch.kbet_neighbours(present)
        if (kept := batch.testable_cells(graph, k)) is None:
            return 0.0
        if (found := diffusion_neighbours(graph[kept][:, kept], k)) is None:
            return 0.0
        return batch.acceptance_rate(kept[found], present)

    members = cells_by_label(labels)
    tested = [members[label] for label in np.flatnonzero(counted_labels(labels, batches))]
    return float(np.mean(run_tasks(acceptance, tested, threads)))


def diffusion_neighbours(graph: sparse.csr_array, k: int) -> np.ndarray | None:
    """Each cell and the k − 1 that walks from it visit most; None if some walks reach too few."""
    cells = np.arange(graph.shape[0])
    chances = graph.data / np.repeat(graph.sum(axis=1), np.diff(graph.indptr))
    edges = graph.indptr, graph.indices, chances
    # Lengthen the walks until every cell reaches k others. One with more than k edges already does.
    confined = cells[np.diff(graph.indptr) <= k]
    for steps in range(_FEWEST_STEPS, _MOST_STEPS + 1):
        confined = confined[_most_visited(*edges, confined, steps, k + 1)[:, -1] < 0]
        if not len(confined):
            return _most_visited(*edges, cells, steps, k)
    return None


@kernel
def _most_visited(
    starts: np.ndarray,
    targets: np.ndarray,
    chances: np.ndarray,
    cells: np.ndarray,
    steps: int,
    k: int,
) -> np.ndarray:
    """Each of `cells`, then the largest others in its row of T + T² + …, padded with −1."""
    size = len(starts) - 1
    found, reached = np.full((len(cells), k), -1), np.empty(size, np.int64)
    now, following, visits = np.zeros(size), np.zeros(size), np.zeros(size)
    reached_by, most = np.full(size, -1), np.empty(k)
    for row, cell in enumerate(cells):
        reached[0], reached_by[cell], now[cell], count = cell, row, 1.0, 1
        for _ in range(steps):
            for source in reached[:count]:
                chance = now[source]
                for edge in range(starts[source], starts[source + 1]):
                    other = targets[edge]
                    following[other] += chance * chances[edge]
                    if reached_by[other] != row:
                        reached_by[other], reached[count] = row, other
                        count += 1
            for other in reached[:count]:
                visits[other] += following[other]
                now[other], following[other] = following[other], 0.0

        most[:], visits[cell] = -1.0, np.inf
        for other in reached[:count]:
            if visits[other] > most[-1]:
                place = k - 1
                while place and visits[other] > most[place - 1]:
                    most[place], found[row, place] = most[place - 1], found[row, place - 1]
                    place -= 1
                most[place], found[row, place] = visits[other], other
            now[other] = visits[other] = 0.0
    return found
