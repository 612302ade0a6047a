"""Mapping: do query cells land among the reference cells of their own type?"""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from bench.errors import BenchError, NotApplicable
from bench.metrics.atlas.density import distances_to
from bench.metrics.atlas.ellipsoid import Ellipsoid, large_labels
from bench.metrics.atlas.expression import by_batch
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.normalisation import log_cp10k
from bench.numerics.pca import Matrix, pca

_COMPONENTS, _NEIGHBOURS = 20, 100
FEWEST_ORDERED = 3
"""The fewest cells in a query batch that give each cell some neighbours to rank."""


def cell_distance(points: np.ndarray, labels: np.ndarray, reference: list[Ellipsoid]) -> float:
    """The share of seen query cells within the radius of their label in the reference."""
    inside = sum(
        np.count_nonzero(known.distances(points[labels == label]) <= known.radius)
        for label, known in enumerate(reference)
    )
    return inside / len(points)


def label_distance(points: np.ndarray, labels: np.ndarray, reference: list[Ellipsoid]) -> float:
    """1 − how far each large seen label's reference centre is from its query cells, on average."""
    remoteness = [
        Ellipsoid(points[labels == label]).remoteness(reference[label].centre[None])
        for label in large_labels(labels, points.shape[1])
    ]
    return 1 - float(np.mean(remoteness))


@dataclass(frozen=True)
class Order:
    """One query batch before mapping."""

    cells: np.ndarray
    neighbours: np.ndarray
    """Each cell's nearest others, as places in `cells`."""
    ranks: np.ndarray


def orders_before(counts: Matrix, batches: np.ndarray) -> list[Order]:
    orders = []
    for cells, own in by_batch(counts, batches):
        if len(cells) >= FEWEST_ORDERED:
            found = nearest_neighbours(pca(log_cp10k(own), _COMPONENTS).scores, _NEIGHBOURS)
            orders.append(Order(cells, found.indices[:, 1:], _ranks(found.distances[:, 1:])))
    return orders


def knn_correlation(points: np.ndarray, before: list[Order]) -> float:
    """Rank correlation of distances to the same neighbours, rescaled: by cell, then by batch."""

    def agreement(batch: Order) -> float:
        ranks = _ranks(distances_to(points[batch.cells], batch.neighbours))
        spreads = np.linalg.norm(ranks, axis=1) * np.linalg.norm(batch.ranks, axis=1)
        products = np.einsum("ij,ij->i", ranks, batch.ranks)
        return np.divide(products, spreads, out=-np.ones(len(ranks)), where=spreads > 0).mean()

    return (1 + float(np.mean([agreement(batch) for batch in before]))) / 2


def _ranks(distances: np.ndarray) -> np.ndarray:
    """Within each row, centred."""
    return rankdata(distances, axis=1) - (distances.shape[1] + 1) / 2


def reconstruction(cosine_distances: np.ndarray | None) -> float:
    if cosine_distances is None:
        raise NotApplicable("The route has no model that predicts counts.")
    if not len(cosine_distances):
        raise BenchError("No query cell has enough counts in the selected genes.")
    return 1 - float(np.mean(cosine_distances, dtype=np.float64)) / 2
