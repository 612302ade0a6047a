"""Kernels that turn single-precision estimates of squared distances into exact neighbours.

The estimates only rule cells out. Each cell keeps a shortlist of the rest, which are measured
again, in double precision and from the coordinates themselves.
"""

from typing import NamedTuple

import numpy as np

from bench.numerics.compute import inlined, step
from bench.numerics.simd import LANES


class Shortlists(NamedTuple):
    """The state of a search. From `owners` to `places`, there is a row for each searching cell."""

    points: np.ndarray
    """All cells, in the order of the scan."""
    rows: np.ndarray
    """Each point's row in the caller's order, which is what `indices` lists."""
    owners: np.ndarray
    """The searching cell's own point."""
    norms: np.ndarray
    """Squared. An estimate is off by at most `rounding` × (|x| + |y|)²."""
    rounding: float
    cutoffs: np.ndarray
    """A cell whose estimate is above this can't be a neighbour."""
    candidates: np.ndarray
    estimates: np.ndarray
    counts: np.ndarray
    """How many candidates are waiting to be measured."""
    filled: np.ndarray
    """How many neighbours have been measured and listed."""
    places: np.ndarray
    """The cell's row in `indices` and `distances`, which collect the result."""
    indices: np.ndarray
    distances: np.ndarray


def empty_shortlists(
    points: np.ndarray,
    rows: np.ndarray,
    owners: np.ndarray,
    norms: np.ndarray,
    places: np.ndarray,
    indices: np.ndarray,
    distances: np.ndarray,
) -> Shortlists:
    """The cutoffs run on past the last cell, for whole vectors to read. Those admit nothing."""
    cells, room = len(owners), 2 * indices.shape[1] + 32
    cutoffs = np.full(cells + LANES, -np.inf, np.float32)
    cutoffs[:cells] = np.finfo(np.float32).max
    return Shortlists(
        points=points,
        rows=rows,
        owners=owners,
        norms=norms,
        rounding=(points.shape[1] + 8) * 2.0**-24,
        cutoffs=cutoffs,
        candidates=np.empty((cells, room), np.uint32),
        estimates=np.empty((cells, room), np.float32),
        counts=np.zeros(cells, np.uint32),
        filled=np.ones(cells, np.int64),
        places=places,
        indices=indices,
        distances=distances,
    )


@inlined
def distance(points: np.ndarray, cell: int, other: int) -> float:
    total = 0.0
    for dimension in range(points.shape[1]):
        difference = points[cell, dimension] - points[other, dimension]
        total += difference * difference
    return np.sqrt(total)


@inlined
def _count_below(values: np.ndarray, limit: float) -> int:
    below = np.int32(0)
    for index in range(len(values)):
        below = np.int32(below + (values[index] < limit))
    return int(below)


@step
def lower_cutoff(lists: Shortlists, cell: int, estimates: np.ndarray) -> None:
    """Lower a cell's cutoff to just above the k-th smallest of `estimates`.

    Positive floats are ordered as their bits are, so that value is found bit by bit, with no sort.
    """
    k, bits = lists.indices.shape[1], 0
    if len(estimates) < k:
        return
    for place in range(30, 11, -1):
        trial = bits | 1 << place
        bits = trial if _count_below(estimates, np.int32(trial).view(np.float32)) < k else bits
    bound = np.int32(bits + (1 << 12)).view(np.float32)
    # As |y| ≤ |x| + d, the error is within rounding × (8|x|² + 2d²), plus any underflow.
    slack = 8 * lists.rounding * lists.norms[cell] + 1e-30
    cutoff = (bound + slack) * (1 + 8 * lists.rounding) + slack
    lists.cutoffs[cell] = min(lists.cutoffs[cell], cutoff)


@inlined
def nominate(lists: Shortlists, cell: int, other: int, estimate: float, order: np.ndarray) -> None:
    """Add `other` to a cell's candidates. `order` is scratch space, as long as a shortlist."""
    row = np.uint64(cell)
    count = lists.counts[row]
    lists.candidates[row, count], lists.estimates[row, count] = other, estimate
    lists.counts[row] = count + 1
    if count + 1 == lists.candidates.shape[1]:
        narrow(lists, cell, 3 * count // 4, order)


@step
def narrow(lists: Shortlists, cell: int, most: int, order: np.ndarray) -> None:
    """Drop the candidates that are ruled out. If more than `most` are left, measure them."""
    candidates, estimates, kept = lists.candidates[cell], lists.estimates[cell], 0
    lower_cutoff(lists, cell, estimates[: lists.counts[cell]])
    cutoff = lists.cutoffs[cell]
    for index in range(lists.counts[cell]):
        estimate = estimates[index]
        candidates[np.uint64(kept)], estimates[np.uint64(kept)] = candidates[index], estimate
        kept += estimate <= cutoff
    if kept > most:
        _sort_roughly(candidates[:kept], estimates[:kept], order)
        _measure(lists, cell, order[:kept])
        kept = 0
    lists.counts[cell] = kept


@step
def _measure(lists: Shortlists, cell: int, candidates: np.ndarray) -> None:
    indices, distances = lists.indices[lists.places[cell]], lists.distances[lists.places[cell]]
    owner = lists.owners[cell]
    indices[0], distances[0] = lists.rows[owner], 0.0
    for other in candidates:
        if other != owner:
            apart = distance(lists.points, owner, other)
            _insert(indices, distances, lists.filled[cell], lists.rows[other], apart)
            lists.filled[cell] = min(lists.filled[cell] + 1, len(indices))


@inlined
def _sort_roughly(candidates: np.ndarray, estimates: np.ndarray, order: np.ndarray) -> None:
    """Write the candidates to `order`, nearest first, and overwrite the estimates.

    A candidate's place is the number of smaller estimates, which is counted without branches.
    """
    spare = 1
    while spare < len(candidates):
        spare = 2 * spare + 1
    # An estimate's last bits give way to its position, so that no two are equal.
    keys = estimates.view(np.int32)
    for index in range(len(keys)):
        keys[index] = keys[index] & ~spare | index
    for index in range(len(keys)):
        order[_count_below(keys, keys[index])] = candidates[index]


@inlined
def _lot(cell: int, other: int) -> np.uint64:
    """A fixed pseudo-random number for a pair, which settles ties without regard to row order."""
    mixed = np.uint64(cell) << np.uint64(32) | np.uint64(other)
    for _ in range(3):
        mixed = (mixed ^ mixed >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return mixed


@inlined
def _insert(
    indices: np.ndarray, distances: np.ndarray, filled: int, other: int, distance: float
) -> None:
    """Put a cell in its place in a sorted list, whose first entry is the list's owner."""
    place = filled
    while place > 1 and (
        distance < distances[place - 1]
        or (
            distance == distances[place - 1]
            and _lot(indices[0], other) < _lot(indices[0], indices[place - 1])
        )
    ):
        if place < len(indices):
            indices[place], distances[place] = indices[place - 1], distances[place - 1]
        place -= 1
    if place < len(indices):
        indices[place], distances[place] = other, distance
