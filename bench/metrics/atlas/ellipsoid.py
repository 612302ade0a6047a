"""Mahalanobis distances from a group of cells."""

import numpy as np

from bench.numerics.groups import cells_by_label

# A spread this far below the widest is rounding error, in an embedding of single precision.
_FLAT = 1e-6


class Ellipsoid:
    """A group's mean and covariance.

    With no more cells than dimensions the covariance has no inverse. Its pseudo-inverse is used,
    which measures only along the directions in which the cells vary. If they all coincide, any
    other point is infinitely far.

    >>> Ellipsoid(np.array([[-2.0], [0.0], [2.0]])).distances(np.array([[6.0]])).round(6).tolist()
    [3.0]
    """

    def __init__(self, points: np.ndarray) -> None:
        # Unlike a plain mean, this is exact when all the points coincide.
        self.centre = points[0] + (points - points[0]).mean(axis=0)
        _, spreads, axes = np.linalg.svd(points - self.centre, full_matrices=False)
        varied = spreads > _FLAT * spreads[0]
        self._whitening = axes[varied].T * np.sqrt(len(points) - 1) / spreads[varied]
        own = self.distances(points)
        self.radius = float(np.quantile(own, 0.9))
        """The distance within which 90% of the group's cells lie."""
        self.reach = float(own.max())

    def distances(self, points: np.ndarray) -> np.ndarray:
        if not self._whitening.size:
            return np.where((points == self.centre).all(axis=1), 0, np.inf)
        return np.linalg.norm((points - self.centre) @ self._whitening, axis=1)

    def remoteness(self, points: np.ndarray) -> float:
        """The distance to the nearest of `points`, as a share of `reach`, and at most 1."""
        nearest = self.distances(points).min()
        return min(nearest / self.reach, 1) if self.reach else float(nearest > 0)


def ellipsoids(points: np.ndarray, labels: np.ndarray) -> list[Ellipsoid]:
    """By label code."""
    return [Ellipsoid(points[cells]) for cells in cells_by_label(labels)]


def large_labels(labels: np.ndarray, width: int) -> np.ndarray:
    """The codes of the labels with twice as many cells as dimensions, or more."""
    return np.flatnonzero(np.bincount(labels) >= 2 * width)
