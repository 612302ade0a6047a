"""The cell-specific mixing score (Lütge et al. 2021): are all batches equally far from a cell?"""

import numpy as np

from bench.errors import BenchError
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.neighbours import Neighbours

NEIGHBOURS = 200
FEWEST_NEIGHBOURS = 11
"""How many of a cell's neighbours a batch needs, to take part in that cell's test."""
_TASK_ROWS = 4096

# Scholz and Stephens 1987: with m + 1 samples, a level's critical value is b₀ + b₁/√m + b₂/m.
_LEVELS = np.array([0.25, 0.1, 0.05, 0.025, 0.01])
_COEFFICIENTS = np.array(
    [
        [0.675, 1.281, 1.645, 1.960, 2.326],
        [-0.245, 0.250, 0.678, 1.149, 1.822],
        [-0.105, -0.305, -0.362, -0.391, -0.396],
    ]
)


def cms(neighbours: Neighbours, batches: np.ndarray, *, threads: int = 1) -> float:
    """The share of cells whose neighbours' distances don't differ by batch, at the 0.1 level."""
    p_values = mixing_p_values(neighbours, batches, threads=threads)
    if np.isnan(p_values).all():
        raise BenchError("Every cell coincides with all its neighbours from some batch.")
    return float((p_values[~np.isnan(p_values)] >= 0.1).mean())


def mixing_p_values(neighbours: Neighbours, batches: np.ndarray, *, threads: int = 1) -> np.ndarray:
    """By cell, between 0.01 and 0.25; 0 with under two batches nearby, and NaN if untestable."""
    samples, statistics = anderson_darling(neighbours, batches, threads=threads)
    p_values = np.zeros(len(samples))
    for count in np.unique(samples[samples > 1]):
        critical = (count - 1.0) ** np.array([0, -0.5, -1]) @ _COEFFICIENTS
        logs = np.interp(statistics[samples == count], critical, np.log(_LEVELS))
        p_values[samples == count] = np.exp(logs).mean(axis=1)
    return p_values


def anderson_darling(
    neighbours: Neighbours, batches: np.ndarray, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """How many batches each cell's test has, and its right-sided and midrank statistics."""
    cells, n_batches = len(neighbours.indices), batches.max() + 1
    sums = np.full((cells, 2), np.nan)
    k, n, inverse_sizes = np.zeros((3, cells))

    def test(first: int) -> None:
        rows = slice(first, first + _TASK_ROWS)
        groups, distances = batches[neighbours.indices[rows]], neighbours.distances[rows]
        _sums(groups, distances, n_batches, k[rows], n[rows], inverse_sizes[rows], sums[rows])

    run_tasks(test, range(0, cells, _TASK_ROWS), threads)
    tested = k > 1
    sums[tested] -= k[tested, None] - 1
    sums[tested] /= np.sqrt(_variance(k[tested], n[tested], inverse_sizes[tested]))[:, None]
    return k, sums


def _variance(k: np.ndarray, n: np.ndarray, inverse_sizes: np.ndarray) -> np.ndarray:
    """Of the statistic of k samples and n values in all, when they share one distribution."""
    h, g = np.empty((2, len(n)))
    for total in np.unique(n):
        tails = np.cumsum(1 / np.arange(total - 1, 1, -1))
        h[n == total], g[n == total] = tails[-1] + 1, (tails / np.arange(2, total)).sum()
    a = (4 * g - 6) * (k - 1) + (10 - 6 * g) * inverse_sizes
    b = (2 * g - 4) * k**2 + 8 * h * (k - 1) + (2 * g - 14 * h - 4) * inverse_sizes + 4 * g - 6
    c = (6 * h + 2 * g - 2) * k**2 + (4 * h - 4 * g + 6) * k + (2 * h - 6) * inverse_sizes + 4 * h
    d = (2 * h + 6) * k**2 - 4 * h * k
    return (a * n**3 + b * n**2 + c * n + d) / ((n - 1) * (n - 2) * (n - 3))


@kernel
def _sums(
    groups: np.ndarray,
    distances: np.ndarray,
    n_groups: int,
    samples: np.ndarray,
    totals: np.ndarray,
    inverse_sizes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Each row's k-sample Anderson–Darling sums, from sorted distances; column 0 is left out.

    With Mᵢ of sample i's nᵢ values passed, and B of all N, Σᵢ (N Mᵢ − B nᵢ)²/nᵢ is N² Σᵢ Mᵢ²/nᵢ −
    N B². So a running Σᵢ Mᵢ²/nᵢ serves any number of samples.
    """
    width = groups.shape[1]
    sizes, passed, tied = np.empty(n_groups), np.empty(n_groups), np.zeros(n_groups)
    kept = np.empty(width, np.int64)
    for row in range(len(groups)):
        group_of, distance_of = groups[row], distances[row]
        sizes[:], passed[:], total = 0, 0, 0
        for column in range(1, width):
            sizes[group_of[column]] += 1
        for column in range(1, width):
            kept[total] = column
            total += sizes[group_of[column]] >= FEWEST_NEIGHBOURS
        for size in sizes:
            if size >= FEWEST_NEIGHBOURS:
                samples[row] += 1
                inverse_sizes[row] += 1 / size
        totals[row] = total
        if samples[row] < 2:
            continue

        right, midrank, squares, start = 0.0, 0.0, 0.0, 0
        while start < total:
            end, distance = start, distance_of[kept[start]]
            while end < total and distance_of[kept[end]] == distance:
                tied[group_of[kept[end]]] += 1
                end += 1
            midway = squares
            for place in range(start, end):
                group = group_of[kept[place]]
                if distance == 0 and tied[group] == sizes[group]:
                    right = midrank = np.nan
                share = tied[group] / sizes[group]
                midway += share * (passed[group] + tied[group] / 4)
                squares += share * (2 * passed[group] + tied[group])
                passed[group] += tied[group]
                tied[group] = 0
            ties, middle = end - start, (start + end) / 2
            if end < total:
                right += ties * (total * squares - end**2) / (end * (total - end))
            if ties < total:
                spread = middle * (total - middle) - total * ties / 4
                midrank += ties * (total * midway - middle**2) / spread
            start = end
        sums[row, 0], sums[row, 1] = right, midrank * (total - 1) / total
