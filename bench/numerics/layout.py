"""A two-dimensional UMAP (McInnes et al. 2018) of a few thousand cells, for looking at.

umap-learn compiles for far longer in each process than a small job takes, and igraph's layout
breaks cell types into fragments, so the descent is written here, over the scorer's own graph.
"""

import numpy as np

from bench.numerics.affinities import umap_graph
from bench.numerics.compute import kernel
from bench.numerics.neighbours import nearest_neighbours

# Similarity on the map is 1 / (1 + A × distance^2B). These fit scanpy's minimum distance of 0.5.
_A, _B = 0.583, 1.334
_NEIGHBOURS, _EPOCHS, _REPULSIONS, _LONGEST_STEP = 15, 300, 5, 4.0


def umap_layout(points: np.ndarray, *, threads: int = 1) -> np.ndarray:
    """Cells × 2 coordinates, starting from the first two principal components."""
    rng = np.random.default_rng(0)
    edges = umap_graph(nearest_neighbours(points, _NEIGHBOURS, threads=threads)).tocoo()
    components = np.linalg.svd(points - points.mean(axis=0, dtype=float), full_matrices=False)[0]
    leading = components[:, :2]
    layout = rng.normal(scale=1e-3, size=(len(points), 2))
    layout[:, : leading.shape[1]] += 10 * leading / np.abs(leading).max()
    for epoch in range(_EPOCHS):
        drawn = rng.random(edges.nnz) < edges.data
        strangers = rng.integers(len(points), size=(drawn.sum(), _REPULSIONS))
        _descend(layout, edges.row[drawn], edges.col[drawn], strangers, 1 - epoch / _EPOCHS)
    return layout


@kernel
def _descend(
    layout: np.ndarray, cells: np.ndarray, partners: np.ndarray, strangers: np.ndarray, rate: float
) -> None:
    """Pull each cell and its partner together, and push the cell away from its strangers."""
    for edge, cell in enumerate(cells):
        for turn in range(-1, _REPULSIONS):
            other = partners[edge] if turn < 0 else strangers[edge, turn]
            offset = layout[cell, 0] - layout[other, 0], layout[cell, 1] - layout[other, 1]
            squared = offset[0] ** 2 + offset[1] ** 2
            if squared == 0:
                continue
            odds = _A * squared**_B
            force = 2 * _B / (1 + odds) * (-odds / squared if turn < 0 else 1 / (squared + 1e-3))
            for axis in range(2):
                step = rate * min(max(force * offset[axis], -_LONGEST_STEP), _LONGEST_STEP)
                layout[cell, axis] += step
                if turn < 0:
                    layout[other, axis] -= step
