"""Nearly all of each cell's neighbours, from the regions nearest to it alone (an inverted file).

How many regions that takes depends on the data: a few along a trajectory, and most of them in
structureless noise. So a trial of cells is first searched in full, and sets the number.
"""

from functools import partial

import numpy as np

from bench.numerics.compute import Advance, inlined, kernel, run_tasks, unwatched
from bench.numerics.groups import cells_by_label
from bench.numerics.neighbours import Neighbours, distance_factors, unit_points
from bench.numerics.regions import Regions, split_into_regions
from bench.numerics.shortlist import Shortlists, empty_shortlists, narrow, nominate
from bench.numerics.simd import LANES, at_most, load, lowest_bit, multiply_add, repeat, store

RECALL = 0.98
"""The share of the trial's true neighbours that the search must reach."""
_TRIAL_CELLS = 1024
_TASK_CELLS = 512


def approximate_neighbours(
    points: np.ndarray,
    k: int,
    cells: np.ndarray | None = None,
    *,
    threads: int = 1,
    advance: Advance = unwatched,
) -> Neighbours:
    """As `nearest_neighbours`, for all cells or a row for each of `cells`, but missing about 2%.

    Slightly farther cells take the place of those missed. The distances listed are exact.
    """
    k, cells = min(k, len(points)), np.arange(len(points)) if cells is None else cells
    regions = split_into_regions(points, threads)
    search = partial(_Index(points, regions).search, k=k, threads=threads)
    trial = np.random.RandomState(1).permutation(cells)[:_TRIAL_CELLS]
    truth = search(trial, len(regions.centres), advance=unwatched)
    return search(cells, _regions_needed(regions, truth), advance=advance)


def _regions_needed(regions: Regions, truth: Neighbours) -> int:
    (remoteness,) = run_tasks(regions.remoteness, [truth.indices[:, 0]], 1)
    ranks = remoteness.argsort(axis=1, kind="stable").argsort(axis=1)
    needed = 1 + np.take_along_axis(ranks, regions.homes[truth.indices], axis=1)
    # The mean could hide a small population that is much harder to search than the rest.
    for_hardest_cells = np.quantile(np.quantile(needed, 0.75, axis=1), 0.99)
    to_fill_a_list = np.sort(np.bincount(regions.homes)).cumsum().searchsorted(needed.shape[1]) + 1
    return int(np.ceil(max(np.quantile(needed, RECALL), for_hardest_cells, to_fill_a_list)))


class _Index:
    """The cells by region, in *panels* of as many as fit the vector registers."""

    def __init__(self, points: np.ndarray, regions: Regions) -> None:
        self.regions = regions
        members = cells_by_label(regions.homes)
        padded = [np.pad(cells, (0, -len(cells) % LANES), constant_values=-1) for cells in members]
        self.starts = np.cumsum([0, *map(len, padded)]) // LANES
        self.rows = np.concatenate(padded)
        self.slots = np.argsort(self.rows)[-len(points) :]
        self.points, self.exponent = unit_points(points, self.rows)
        self.left, right, self.norms = distance_factors(self.points)
        right[self.rows < 0, -1] = np.inf  # The padding is near no cell.
        self.panels = _aligned(right.reshape(-1, LANES, right.shape[1]).transpose(0, 2, 1))

    def search(
        self, cells: np.ndarray, reach: int, *, k: int, threads: int, advance: Advance
    ) -> Neighbours:
        """The neighbours of each of `cells` within the `reach` regions that are nearest to it."""
        found = Neighbours.empty(len(cells), k)

        def search_some(places: np.ndarray) -> None:
            remoteness = self.regions.remoteness(cells[places])
            wanted = remoteness <= np.partition(remoteness, reach - 1, axis=1)[:, reach - 1, None]
            demand = wanted.sum(axis=0, dtype=np.int16)
            # The likeliest regions come first, since they lower the cutoffs most.
            order = np.argsort(-demand, kind="stable")[: np.count_nonzero(demand)]
            owners = self.slots[cells[places]]
            lists = empty_shortlists(
                self.points,
                self.rows,
                owners,
                self.norms[owners],
                places,
                found.indices,
                found.distances,
            )
            left = np.pad(self.left[owners], [(0, 1), (0, 0)])
            _search_regions(left, self.panels, self.starts, order, wanted.T[order], lists)

        # Cells of one region want much the same others, which then stay in the cache.
        by_region = np.argsort(self.slots[cells])
        tasks = np.array_split(by_region, len(cells) // _TASK_CELLS + 1)
        run_tasks(search_some, tasks, threads, advance)
        np.ldexp(found.distances, -self.exponent, out=found.distances)
        return found


@kernel
def _aligned(values: np.ndarray) -> np.ndarray:
    """A flat copy that starts on a cache line: vectors that straddle two are slower to read."""
    space = np.empty(values.size + LANES, np.float32)
    space = space[-np.int64(space.ctypes.data) // 4 % LANES :]
    for place, value in enumerate(values.flat):
        space[place] = value
    return space


@kernel
def _search_regions(
    left: np.ndarray,
    panels: np.ndarray,
    starts: np.ndarray,
    regions: np.ndarray,
    wanted: np.ndarray,
    lists: Shortlists,
) -> None:
    """Show each of `regions` to the cells that want it, four at a time, and close their lists.

    The last row of `left` is a blank that makes up the fours.
    """
    blank, width = len(left) - 1, left.shape[1]
    order, spare = np.empty(lists.candidates.shape[1], np.uint32), np.empty(LANES, np.float32)
    cells = np.empty(blank + 4, np.int64)
    for turn, region in enumerate(regions):
        count = 0
        for cell in range(blank):
            cells[count] = cell
            count += wanted[turn, cell]
        for extra in range(3):
            cells[count + extra] = blank
        for at in range(0, count, 4):
            a, b, c, d = cells[at], cells[at + 1], cells[at + 2], cells[at + 3]
            for panel in range(starts[region], starts[region + 1]):
                to_a = to_b = to_c = to_d = repeat(0)
                for axis in range(width):
                    others = load(panels, (panel * width + axis) * LANES)
                    to_a = multiply_add(repeat(left[a, axis]), others, to_a)
                    to_b = multiply_add(repeat(left[b, axis]), others, to_b)
                    to_c = multiply_add(repeat(left[c, axis]), others, to_c)
                    to_d = multiply_add(repeat(left[d, axis]), others, to_d)
                for cell, estimates in ((a, to_a), (b, to_b), (c, to_c), (d, to_d)):
                    _offer(lists, cell, panel * LANES, estimates, spare, order)
    for cell in range(blank):
        narrow(lists, cell, np.int64(0), order)


@inlined
def _offer(
    lists: Shortlists,
    cell: int,
    first: int,
    estimates: object,
    spare: np.ndarray,
    order: np.ndarray,
) -> None:
    hits = at_most(estimates, repeat(lists.cutoffs[cell]))
    store(spare, 0, estimates)
    while hits:
        lane, hits = lowest_bit(hits), hits & hits - 1
        nominate(lists, cell, first + lane, spare[np.uint64(lane)], order)
