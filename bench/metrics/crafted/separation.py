"""Separation: whether the crafted cells are each other's neighbours."""

import numpy as np

from bench.numerics.neighbours import nearest_neighbours

NEIGHBOURS = 10


def separation(points: np.ndarray, crafted: np.ndarray, *, threads: int = 1) -> float:
    """The share of a crafted cell's ten nearest neighbours that are crafted too, rescaled.

    `points` is the host's cells × dimensions, and `crafted` marks some of them. Those were drawn
    at random, so without a signal the result is 0 on average, however the host is structured. It
    is 1 if each has as many crafted neighbours as it can have.

    >>> points = np.arange(40.0)[:, None] + np.repeat([[0], [100]], 20, axis=0)
    >>> separation(points, np.arange(40) < 20)
    1.0
    """
    # Each cell comes first among its own neighbours.
    nearest = nearest_neighbours(points, NEIGHBOURS + 1, threads=threads).indices[crafted, 1:]
    fellows = crafted.sum() - 1
    chance, most = fellows / (len(points) - 1), min(fellows / nearest.shape[1], 1)
    return float((crafted[nearest].mean() - chance) / (most - chance))
