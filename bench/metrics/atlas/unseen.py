"""Unseen populations: do the cell types that the reference lacks stand out? Milo has its own file.

Every function takes the unseen cells alone.
"""

import numpy as np

from bench.metrics.atlas.ellipsoid import Ellipsoid, large_labels
from bench.numerics.groups import label_means, recode


def cell_distance(points: np.ndarray, reference: list[Ellipsoid]) -> float:
    """The share of cells beyond the radius of the reference label that is nearest to them."""
    distances = np.array([known.distances(points) for known in reference])
    radii = np.array([known.radius for known in reference])
    return float((distances.min(axis=0) > radii[distances.argmin(axis=0)]).mean())


def label_distance(points: np.ndarray, labels: np.ndarray, reference: list[Ellipsoid]) -> float:
    """How far the nearest reference centre is from each large label's cells, on average."""
    centres = np.array([known.centre for known in reference])
    large = large_labels(labels, points.shape[1])
    return float(np.mean([Ellipsoid(points[labels == each]).remoteness(centres) for each in large]))


def uncertainty(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """The mean over labels of 1 − the probability of a cell's likeliest class."""
    return 1 - float(label_means(probabilities.max(axis=1), recode(labels)).mean())
