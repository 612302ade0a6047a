"""Exact Euclidean neighbours, and silhouette widths from the same pass over all pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from bench.numerics.compute import Advance, unwatched, workers
from bench.numerics.groups import recode
from bench.numerics.scan import TILE, Sums, close_shortlists, open_shortlists, scan_tiles
from bench.numerics.shortlist import Shortlists, empty_shortlists


@dataclass(frozen=True)
class Neighbours:
    """Each cell's neighbours, nearest first, starting with itself. Both arrays are cells × k."""

    indices: np.ndarray
    distances: np.ndarray

    @staticmethod
    def empty(cells: int, k: int) -> "Neighbours":
        return Neighbours(np.empty((cells, k), np.int32), np.empty((cells, k)))

    def nearest(self, k: int) -> "Neighbours":
        return Neighbours(self.indices[:, :k], self.distances[:, :k])


Search = Callable[..., Neighbours]
"""`nearest_neighbours`, or something quicker that is called as it is."""


def nearest_neighbours(points: np.ndarray, k: int, *, threads: int = 1) -> Neighbours:
    """The k nearest of the finite `points` (cells × dimensions) to each, or all if there are fewer.

    Cells at the same distance are drawn by a fixed lottery, so their order in `points` gives none
    of them an advantage.

    >>> found = nearest_neighbours(np.array([[0.0], [1.0], [3.0]]), 2)
    >>> found.indices.tolist(), found.distances.tolist()
    ([[0, 1], [1, 0], [2, 1]], [[0.0, 1.0], [0.0, 1.0], [0.0, 2.0]])
    """
    return _search(points, k, np.zeros(len(points), np.int64), False, threads, unwatched)[0]


def neighbours_and_silhouettes(
    points: np.ndarray,
    k: int,
    labels: np.ndarray,
    *,
    threads: int = 1,
    advance: Advance = unwatched,
) -> tuple[Neighbours, np.ndarray]:
    """`nearest_neighbours`, and each cell's silhouette width among two or more coded labels."""
    return _search(points, k, recode(labels), True, threads, advance)


def unit_exponent(points: np.ndarray) -> int:
    """The power of two that brings the largest coordinate near 1. Scaling by it rounds nothing."""
    return -int(np.frexp(max(float(points.max()), -float(points.min())))[1])


def unit_points(points: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, int]:
    """Some rows in double precision, scaled by two to the `unit_exponent`, and that exponent."""
    exponent = unit_exponent(points)
    scaled = np.ascontiguousarray(points[rows], dtype=np.float64)
    return np.ldexp(scaled, exponent, out=scaled), exponent


def _search(
    points: np.ndarray,
    k: int,
    labels: np.ndarray,
    with_silhouettes: bool,
    threads: int,
    advance: Advance,
) -> tuple[Neighbours, np.ndarray]:
    cells = len(points)
    k = min(k, cells)
    rows, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    points, exponent = unit_points(points, rows)
    left, right, norms = distance_factors(points)

    found = Neighbours.empty(cells, k)
    lists = empty_shortlists(
        points, rows, np.arange(cells), norms, rows, found.indices, found.distances
    )
    sums = Sums(
        wanted=with_silhouettes,
        labels=labels[rows],
        starts=np.append(0, sizes.cumsum()),
        running=np.zeros(cells),
        within=np.zeros(cells),
        between=np.full(cells, np.inf),
    )
    _scan(left, right, lists, sums, threads, advance)
    np.ldexp(found.distances, -exponent, out=found.distances)

    widths = np.zeros(cells)
    if with_silhouettes:
        larger = np.maximum(sums.within, sums.between)
        measurable = (sizes[sums.labels] > 1) & (larger > 0)  # A label's only cell has width 0.
        widths[rows[measurable]] = (sums.between - sums.within)[measurable] / larger[measurable]
    return found, widths


def _scan(
    left: np.ndarray,
    right: np.ndarray,
    lists: Shortlists,
    sums: Sums,
    threads: int,
    advance: Advance,
) -> None:
    """Sweep the upper triangle of tiles in waves, each an anti-diagonal.

    The tiles of a wave share no cell, so threads need no locks, and every cell meets the others in
    one order, however many threads there are.
    """
    firsts = np.arange(0, len(left), TILE)
    with workers(threads) as each:
        each(partial(open_shortlists, left, right, lists), firsts)
        for wave in range(0, 2 * firsts[-1] + 1, TILE):
            tops = firsts[(wave - firsts[-1] <= firsts) & (2 * firsts <= wave)]
            shares = [tops[start::threads].copy() for start in range(min(threads, len(tops)))]
            each(partial(scan_tiles, left, right, lists, sums, wave=wave), shares)
            # The waves grow up to the middle of the sweep, and then shrink.
            advance((1 - np.cos(np.pi * (wave + TILE) / (2 * firsts[-1] + TILE))) / 2)
        each(partial(close_shortlists, lists), firsts)


def distance_factors(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two matrices whose product estimates squared distances, and the squared norms they use."""
    # Estimates lose precision far from the origin, so centre on the median, which ignores outliers.
    centre = np.median(points[:: len(points) // 256 + 1], axis=0)
    left = np.ones((len(points), points.shape[1] + 2), np.float32)
    centred = np.subtract(points, centre, out=left[:, :-2])
    norms = np.einsum("ij,ij->i", centred, centred, dtype=np.float64)
    right = -2 * left
    left[:, -2], right[:, -2], right[:, -1] = norms, 1, norms
    return left, right, norms
