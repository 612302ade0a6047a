"""Graph LISI (Luecken et al. 2022): LISI among the cells that are nearest by shortest path."""

import numpy as np
from scipy import sparse

from bench.metrics.embedding.lisi import scaled_lisi
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.neighbours import Neighbours

REACH = 90
_TASK_ROWS = 4096


def graph_lisi(
    graph: sparse.csr_array, groupings: list[np.ndarray], *, threads: int = 1
) -> np.ndarray:
    """The median cell's LISI in each grouping, from 0 (one group nearby) to 1 (all, equally).

    As in scib, an edge is as long as its connectivity, so the weakest edges are the shortest.
    """
    paths = nearest_by_path(graph, REACH, threads=threads)
    medians = np.median(scaled_lisi(paths, groupings, REACH // 3, threads=threads), axis=1)
    # Pure neighbourhoods must tie exactly, or scaling by the baselines would magnify rounding.
    return medians.round(12)


def nearest_by_path(graph: sparse.csr_array, count: int, *, threads: int = 1) -> Neighbours:
    """Each cell and its `count` nearest others. One that reaches fewer lists only itself."""
    cells = graph.shape[0]
    found = Neighbours(np.empty((cells, count + 1), np.int32), np.empty((cells, count + 1)))
    order = _shortest_first(graph.indptr, graph.data)
    edges = graph.indptr, graph.indices[order], graph.data[order]

    def search(first: int) -> None:
        rows = slice(first, first + _TASK_ROWS)
        _dijkstra(*edges, first, found.indices[rows], found.distances[rows])

    run_tasks(search, range(0, cells, _TASK_ROWS), threads)
    return found


@kernel
def _shortest_first(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    order = np.arange(len(lengths))
    for cell in range(len(starts) - 1):
        for edge in range(starts[cell], starts[cell + 1]):
            place = edge
            while place > starts[cell] and lengths[order[place - 1]] > lengths[edge]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = edge
    return order


@kernel
def _dijkstra(
    starts: np.ndarray,
    targets: np.ndarray,
    lengths: np.ndarray,
    first: int,
    indices: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Fill in the lists of cells `first`, `first` + 1, …, from rows of edges sorted by length.

    Each listed cell offers only its shortest unused edge, so most edges are never looked at. The
    offers are the leaves of a tournament, whose root names the cell with the best one.
    """
    size, leaves = indices.shape[1], 1
    while leaves < size:
        leaves *= 2
    listed_by = np.full(len(starts) - 1, -1, np.int32)
    edges, offers = np.empty(size, np.int64), np.empty(2 * leaves)
    winners = np.arange(-leaves, leaves)

    def offer(row: int, place: int, edge: int) -> None:
        end = starts[indices[row, place] + 1]
        while edge < end and listed_by[targets[edge]] == row:
            edge += 1
        edges[place], node = edge, leaves + place
        offers[node] = distances[row, place] + lengths[edge] if edge < end else np.inf
        while node > 1:
            node //= 2
            better = 2 * node + (offers[2 * node + 1] < offers[2 * node])
            offers[node], winners[node] = offers[better], winners[better]

    for row in range(len(indices)):
        cell, filled = first + row, 1
        indices[row, 0], distances[row, 0], listed_by[cell] = cell, 0.0, row
        offers[:] = np.inf
        offer(row, 0, starts[cell])
        while filled < size and offers[1] < np.inf:
            place = winners[1]
            other = targets[edges[place]]
            if listed_by[other] != row:
                indices[row, filled], distances[row, filled] = other, offers[1]
                listed_by[other] = row
                offer(row, filled, starts[other])
                filled += 1
            offer(row, place, edges[place] + 1)
        if filled < size:
            indices[row], distances[row] = cell, 0.0
