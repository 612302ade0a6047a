"""Modularity clustering by Leiden (Traag et al. 2019) and Louvain (Blondel et al. 2008).

Every run starts from single cells, and depends only on the graph, its seed and its resolution.
Graphs are symmetric, with no negative weight, and their diagonal is ignored.
"""

from collections.abc import Sequence
from itertools import count, islice

import numpy as np
from scipy import sparse

from bench.numerics.compute import Advance, kernel, run_tasks, unwatched
from bench.numerics.modularity import Network, improve, singletons

Run = tuple[int, float]
"""A seed and a resolution."""

# The randomness of Leiden's refinement: igraph's 0.01, where scanpy lists each edge twice.
_TEMPERATURE = 0.005
_HEAVIEST = 2.0**24


def leiden(
    graph: sparse.csr_array,
    runs: Sequence[Run],
    *,
    threads: int = 1,
    iterations: int | None = 2,
    advance: Advance = unwatched,
) -> dict[Run, np.ndarray]:
    """Each run's clusters, coded from 0. With `iterations=None`, it goes on until nothing moves.

    >>> pairs = sparse.csr_array(np.kron(np.eye(2), np.ones((2, 2))))
    >>> leiden(pairs, [(0, 1.0)])[0, 1.0].tolist()
    [0, 0, 1, 1]
    """
    return _cluster(graph, runs, _TEMPERATURE, iterations, threads, advance)


def louvain(
    graph: sparse.csr_array, runs: Sequence[Run], *, threads: int = 1, iterations: int | None = 10
) -> dict[Run, np.ndarray]:
    """Each run's clusters, coded from 0: one start, iterated while anything moves, as in Seurat."""
    return _cluster(graph, runs, 0.0, iterations, threads, unwatched)


def _cluster(
    graph: sparse.csr_array,
    runs: Sequence[Run],
    temperature: float,
    iterations: int | None,
    threads: int,
    advance: Advance,
) -> dict[Run, np.ndarray]:
    if not runs:
        return {}
    if not graph.has_sorted_indices:
        graph = graph.sorted_indices()
    scale = _HEAVIEST / (float(graph.data.max(initial=0)) or 1)
    weights = np.ceil(scale * graph.data.astype(np.float64, copy=False)).astype(np.int64)
    network, places = _walk(
        graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32), weights
    )
    total = max(int(network.strengths.sum()), 1)

    def run_one(run: Run) -> np.ndarray:
        seed, resolution = run
        membership, random = singletons(len(places)), np.array([seed], np.uint64)
        for _ in islice(count(), iterations):
            moved = improve(
                network, membership, float(resolution) / total, temperature * scale, random
            )
            if not moved:
                break
        return membership[places].astype(np.int32)

    return dict(zip(runs, run_tasks(run_one, runs, threads, advance), strict=True))


@kernel
def _walk(
    starts: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> tuple[Network, np.ndarray]:
    """The network and each cell's node: breadth first, so that neighbours are near in memory."""
    cells = len(starts) - 1
    order, places = np.empty(cells, np.int64), np.full(cells, -1, np.int64)
    new_starts, strengths = np.zeros(cells + 1, np.uint32), np.zeros(cells, np.int64)
    new_targets, new_weights = np.empty_like(targets), np.empty_like(weights)
    found = root = kept = 0
    for node in range(cells):
        if node == found:
            while places[root] >= 0:
                root += 1
            order[found], places[root], found = root, found, found + 1
        cell = order[node]
        for edge in range(starts[cell], starts[cell + 1]):
            other = targets[edge]
            if other == cell or weights[edge] <= 0:
                continue
            if places[other] < 0:
                order[found], places[other], found = other, found, found + 1
            new_targets[kept], new_weights[kept], kept = places[other], weights[edge], kept + 1
            strengths[node] += weights[edge]
        new_starts[node + 1] = kept
    return Network(new_starts, new_targets[:kept], new_weights[:kept], strengths), places
