"""One pass over all pairs of cells, in square tiles, that serves both cells of each pair.

A tile is a matrix product that estimates squared distances. It feeds the cells' shortlists and,
for silhouettes, their sums of distances by label.
"""

from typing import NamedTuple

import numpy as np

from bench.numerics.compute import inlined, kernel, step
from bench.numerics.shortlist import Shortlists, distance, lower_cutoff, narrow, nominate
from bench.numerics.simd import LANES, at_most, load, lowest_bit, repeat

# Fixed, so that BLAS sees the same products, and rounds alike, on any number of threads.
TILE = 320


class Sums(NamedTuple):
    """Each cell's distances to the labels, for its silhouette.

    Cells are sorted by label, so a cell meets one label after another and needs one running sum.
    """

    wanted: bool
    labels: np.ndarray
    starts: np.ndarray
    """Each label's first cell, then the number of cells."""
    running: np.ndarray
    """The distances so far to the label that a cell is meeting."""
    within: np.ndarray
    """The mean distance to the rest of its own label."""
    between: np.ndarray
    """The least mean distance to another label."""


@kernel
def open_shortlists(left: np.ndarray, right: np.ndarray, lists: Shortlists, first: int) -> None:
    """Give a tile's cells a first cutoff from the cells around them, which share their label."""
    width = min(max(TILE, 4 * lists.indices.shape[1]), len(right))
    start = min(first, len(right) - width)
    estimates = np.dot(left[first : first + TILE], right[start : start + width].T)
    for offset in range(len(estimates)):
        lower_cutoff(lists, first + offset, estimates[offset])


@kernel
def close_shortlists(lists: Shortlists, first: int) -> None:
    order = np.empty(lists.candidates.shape[1], np.uint32)
    for cell in range(first, min(first + TILE, len(lists.points))):
        narrow(lists, cell, np.int64(0), order)


@kernel
def scan_tiles(
    left: np.ndarray,
    right: np.ndarray,
    lists: Shortlists,
    sums: Sums,
    firsts: np.ndarray,
    wave: int,
) -> None:
    """Scan the tiles whose rows start at `firsts`, and whose columns start at `wave` less that."""
    buffer = np.empty(TILE * TILE + LANES, np.float32)
    order, column_sums = np.empty(lists.candidates.shape[1], np.uint32), np.zeros(TILE, np.float32)
    for top in firsts:
        rows, columns = left[top : top + TILE], right[wave - top : wave - top + TILE]
        tile = buffer[: len(rows) * len(columns)].reshape(len(rows), len(columns))
        np.dot(rows, columns.T, tile)
        _scan_tile(tile, top, wave - top, lists, sums, column_sums, order)


@step
def _scan_tile(
    tile: np.ndarray,
    top: int,
    first: int,
    lists: Shortlists,
    sums: Sums,
    column_sums: np.ndarray,
    order: np.ndarray,
) -> None:
    # A tile on the diagonal holds each pair twice, so there the rows alone are served.
    mirrored, end = top != first, first + tile.shape[1]
    for cell in range(top, top + len(tile)):
        row = tile[cell - top]
        if mirrored:
            for start in range(0, len(row), LANES):
                hits = at_most(load(row, start), load(lists.cutoffs, first + start))
                hits &= _first_lanes(len(row) - start)
                while hits:
                    column, hits = start + lowest_bit(hits), hits & hits - 1
                    nominate(lists, first + column, cell, row[np.uint64(column)], order)

        for label in range(sums.labels[first], sums.labels[end - 1] + 1):
            low, high = max(sums.starts[label], first), min(sums.starts[label + 1], end)
            piece = row[low - first : high - first]
            _scan_piece(piece, cell, low, mirrored, lists, sums, order)
            if sums.wanted:
                sums.running[cell] += _add_roots(piece, column_sums[low - first :])
                if high == sums.starts[label + 1]:
                    _close_sum(sums, cell, label)

        closes = cell + 1 == sums.starts[sums.labels[cell] + 1]
        if sums.wanted and (closes or cell + 1 == top + len(tile)):
            for other in range(first, end):
                if mirrored:
                    sums.running[other] += column_sums[other - first]
                    if closes:
                        _close_sum(sums, other, sums.labels[cell])
                column_sums[other - first] = 0


@inlined
def _scan_piece(
    piece: np.ndarray,
    cell: int,
    first: int,
    mirrored: bool,
    lists: Shortlists,
    sums: Sums,
    order: np.ndarray,
) -> None:
    """Nominate a cell's candidates in `piece`: its estimates to the tile's cells of one label.

    A tiny estimate is mostly rounding error, so the silhouette gets the measured distance instead,
    and the estimate is set to 0 so that the pair is not counted twice.
    """
    rough = np.float32(1e-3 * lists.norms[cell] + 1e-30 if sums.wanted else -np.inf)
    limit = repeat(max(lists.cutoffs[cell], rough))
    for start in range(0, len(piece), LANES):
        hits = at_most(load(piece, start), limit) & _first_lanes(len(piece) - start)
        while hits:
            column, hits = start + lowest_bit(hits), hits & hits - 1
            estimate = piece[np.uint64(column)]
            if estimate <= rough:
                piece[column], apart = 0, distance(lists.points, cell, first + column)
                sums.running[cell] += apart
                sums.running[first + column] += apart * mirrored
            if estimate <= lists.cutoffs[cell]:
                nominate(lists, cell, first + column, estimate, order)


@inlined
def _first_lanes(count: int) -> int:
    return (1 << min(count, LANES)) - 1


@inlined
def _add_roots(squares: np.ndarray, column_sums: np.ndarray) -> float:
    total = np.float32(0)
    for index in range(len(squares)):
        root = np.sqrt(squares[index])
        total += root
        column_sums[index] += root
    return float(total)


@inlined
def _close_sum(sums: Sums, cell: int, label: int) -> None:
    size = sums.starts[label + 1] - sums.starts[label]
    if label == sums.labels[cell]:
        sums.within[cell] = sums.running[cell] / max(size - 1, 1)
    else:
        sums.between[cell] = min(sums.between[cell], sums.running[cell] / size)
    sums.running[cell] = 0
