"""Diffusion maps (Coifman et al. 2005), in which kBET looks for neighbours."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee

from bench.numerics.eigen import dominant_eigenpairs
from bench.numerics.groups import cells_by_label

_DIMENSIONS = 100


def diffusion_map(graph: sparse.csr_array, *, threads: int = 1) -> np.ndarray:
    """Multiscale coordinates for a symmetric graph in which every cell has an edge."""
    cells = graph.shape[0]
    dimensions = min(_DIMENSIONS, cells - 1)

    # In this order, neighbours are near in memory. Components are cheaper to solve one by one.
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    membership = connected_components(graph, directed=False)[1][order]
    components = [order[places] for places in cells_by_label(membership)]
    spectra = [
        dominant_eigenpairs(part, dimensions, threads=threads)
        for part in _transitions(graph, components)
    ]
    pairs = [
        (value, vector, rows)
        for rows, (values, vectors) in zip(components, spectra, strict=True)
        for value, vector in zip(values, vectors, strict=True)
    ]
    pairs.sort(key=lambda pair: -abs(pair[0]))

    coordinates = np.zeros((cells, dimensions))
    for column, (value, vector, rows) in enumerate(pairs[:dimensions]):
        coordinates[rows, column] = vector * (value / (1 - value) if value < 1 - 1e-6 else 1)
    return coordinates


def _transitions(graph: sparse.csr_array, components: list[np.ndarray]) -> list[sparse.csr_array]:
    """Each component's symmetric random walk, with the cells' density divided out."""
    graph = _divide_by_ends(graph, graph.sum(axis=1))
    graph = _divide_by_ends(graph, np.sqrt(graph.sum(axis=1)))
    return [graph[rows][:, rows] for rows in components]


def _divide_by_ends(graph: sparse.csr_array, divisors: np.ndarray) -> sparse.csr_array:
    ends = np.repeat(divisors, np.diff(graph.indptr)) * divisors[graph.indices]
    return sparse.csr_array((graph.data / ends, graph.indices, graph.indptr), shape=graph.shape)
