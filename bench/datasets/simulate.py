"""The splat simulation: ten cell types on paths, in six batches of very different depth.

The model is Splatter's in path mode, with the settings of Zappia et al. 2025. The distributions are
theirs; the random numbers are not R's.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

# NumPy means to keep its streams as they are, unlike Generator's. Cards pin what they give.
from numpy.random import RandomState
from scipy import sparse, stats
from scipy.interpolate import CubicSpline

from bench.datasets.loaders.parts import Parts, gene_table
from bench.errors import BenchError

GENES = 10_000
FEWEST_CELLS = 100
_BLOCK_CELLS = 32


class Factors(NamedTuple):
    """A share of the genes gets a log-normal factor, and the others 1."""

    share: float
    location: float
    scale: float
    downward: float = 0.5


class Batch(NamedTuple):
    cells: int
    """Of 100,000."""
    effect: Factors
    depth: float
    """The share of a cell's molecules that is sequenced."""


class CellType(NamedTuple):
    parent: str | None
    change: Factors
    """From the start of its path, which is its parent's end, to its own end."""
    steps: int
    skew: float
    """0 puts cells towards the end of the path, and 1 towards its start."""
    dropout: float
    noise: float


OUTLIERS = Factors(0.05, 4, 0.5, downward=0)
BATCHES = {
    "Batch1": Batch(11_658, Factors(1, 0.08, 0.06), 0.22),
    "Batch2": Batch(12_953, Factors(1, 0.05, 0.08), 0.18),
    "Batch3": Batch(2_850, Factors(1, 0.12, 0.12), 0.90),
    "Batch4": Batch(2_591, Factors(1, 0.18, 0.10), 1.00),  # The paper's 1.05 is more than all.
    "Batch5": Batch(33_679, Factors(1, 0.15, 0.16), 0.05),
    "Batch6": Batch(36_269, Factors(1, 0.25, 0.18), 0.04),
}
CELL_TYPES = {
    "Progenitor": CellType(None, Factors(0, 0, 0), 1, 0.5, -1, 0.04),
    "Intermediate": CellType("Progenitor", Factors(0.05, 0.4, 0.8), 20, 0.5, -0.1, 0.03),
    "Trajectory1": CellType("Intermediate", Factors(0.1, 1, 0.2), 20, 0.3, -0.5, 0.04),
    "Trajectory2": CellType(None, Factors(0.15, 0.8, 0.4), 60, 0.7, -0.2, 0.05),
    "Discrete1": CellType("Trajectory2", Factors(0.05, 0.6, 0.2), 2, 0, -2, 0.08),
    "Common": CellType(None, Factors(0.2, 0.2, 0.6), 2, 0, -0.6, 0.15),
    "Discrete2": CellType(None, Factors(0.1, 1, 0.4), 2, 0, -3, 0.07),
    "Perturbed": CellType("Discrete2", Factors(0.05, 0.6, 0.2), 2, 0, -0.8, 0.1),
    "Discrete3": CellType("Common", Factors(0.08, 1.2, 0.2), 2, 0, -0.4, 0.11),
    "Rare": CellType(None, Factors(0.02, 2.5, 0.2), 2, 0, -0.9, 0.06),
}
# Each cell type's percentage of each batch.
PERCENTS = {
    "Progenitor": (2, 1, 4, 5, 4, 3),
    "Intermediate": (0, 0, 0, 0, 5, 7),
    "Trajectory1": (15, 12, 15, 18, 11, 9),
    "Trajectory2": (13, 16, 10, 10, 16, 15),
    "Discrete1": (8, 6, 17, 12, 6, 9),
    "Common": (35, 38, 24, 26, 21, 20),
    "Discrete2": (14, 12, 14, 16, 5, 4),
    "Perturbed": (0, 0, 0, 0, 15, 13),
    "Discrete3": (13, 15, 16, 13, 14, 17),
    "Rare": (0, 0, 0, 0, 3, 3),
}


def splat(cells: int, seed: int = 1) -> Parts:
    """About `cells` cells × 10,000 genes. A seed gives the same genes and paths at every size."""
    if cells < FEWEST_CELLS:
        raise BenchError(f"The simulation needs at least {FEWEST_CELLS} cells, not {cells}.")
    groups = group_sizes(cells)
    counts = sparse.vstack(list(_blocks(groups, RandomState(seed))), format="csr")
    table = groups.index.repeat(groups).to_frame(index=False)
    table.index = [f"Cell{number + 1}" for number in table.index]
    kept = ~(is_low_outlier(np.ravel(counts.sum(axis=1))) | is_low_outlier(counts.getnnz(axis=1)))
    genes = gene_table(symbol=(f"Gene{number + 1}" for number in range(GENES)))
    return Parts(counts[kept], table[kept], genes)


def group_sizes(cells: int) -> pd.Series:
    """The number of cells by batch and label, rounded down."""
    sizes = {
        (name, label): cells * batch.cells * percents[place] // (100_000 * 100)
        for place, (name, batch) in enumerate(BATCHES.items())
        for label, percents in PERCENTS.items()
    }
    return pd.Series(sizes).rename_axis(["batch", "label"])


def _blocks(groups: pd.Series, random: RandomState) -> Iterator[sparse.csr_matrix]:
    means = gene_means(random)
    effects = {name: draw_factors(batch.effect, random) for name, batch in BATCHES.items()}
    paths = draw_paths(random)
    variation = np.sqrt(60 / random.chisquare(60, GENES))
    for (batch, label), size in groups.items():
        cell_type = CELL_TYPES[label]
        steps = draw_steps(cell_type, size, random)
        for first in range(0, size, _BLOCK_CELLS):
            profiles = means * effects[batch] * paths[label][steps[first : first + _BLOCK_CELLS]]
            libraries = random.lognormal(12, 0.3, (len(profiles), 1))
            expected = profiles * (libraries / profiles.sum(axis=1, keepdims=True))
            rates = draw_rates(expected, variation, cell_type.noise, random)
            rates = drop_out(rates, cell_type.dropout, random)
            yield _compress(sequence(rates, BATCHES[batch].depth, random))


def _compress(counts: np.ndarray) -> sparse.csr_matrix:
    """NumPy finds the entries of a flat mask several times faster than SciPy finds a matrix's."""
    places = np.flatnonzero(counts != 0)
    starts = places.searchsorted(np.arange(len(counts) + 1) * GENES)
    return sparse.csr_matrix((counts.ravel()[places], places % GENES, starts), counts.shape)


def draw_factors(factors: Factors, random: RandomState) -> np.ndarray:
    changed, downward = random.random_sample((2, GENES)) < [[factors.share], [factors.downward]]
    sizes = np.abs(random.normal(factors.location, factors.scale, GENES))
    return np.exp(changed * np.where(downward, -sizes, sizes))


def gene_means(random: RandomState) -> np.ndarray:
    means, outliers = random.gamma(0.6, 1 / 0.3, GENES), draw_factors(OUTLIERS, random)
    return np.where(outliers == 1, means, outliers * np.median(means))


def draw_paths(random: RandomState) -> dict[str, np.ndarray]:
    """Each cell type's factors: steps × genes."""
    ends: dict[str | None, np.ndarray] = {None: np.ones(GENES)}
    paths = {}
    for label, cell_type in CELL_TYPES.items():
        start = ends[cell_type.parent]
        ends[label] = start * draw_factors(cell_type.change, random)
        paths[label] = draw_path(start, ends[label], cell_type.steps, random)
    return paths


def draw_path(start: np.ndarray, end: np.ndarray, steps: int, random: RandomState) -> np.ndarray:
    """A straight line, bent for a tenth of the genes by a spline through a Brownian bridge."""
    knots = np.linspace(0, 1, 5)[:, None]
    spread = (random.random_sample(len(start)) < 0.1) * random.uniform(0, 0.4 * (start + end))
    walk = np.pad(random.normal(0, spread / 2, (4, len(start))).cumsum(axis=0), [(1, 0), (0, 0)])
    values = start + knots * (end - start) + walk - knots * walk[-1]
    path = CubicSpline(knots.ravel(), values, bc_type="natural")(np.linspace(0, 1, steps))
    return np.where(path < 0, 1e-6, path)


def draw_steps(cell_type: CellType, cells: int, random: RandomState) -> np.ndarray:
    weights = np.linspace(cell_type.skew, 1 - cell_type.skew, cell_type.steps)
    return random.choice(cell_type.steps, cells, p=weights / weights.sum())


def draw_rates(
    expected: np.ndarray, variation: np.ndarray, noise: float, random: RandomState
) -> np.ndarray:
    """Gamma rates around `expected` (cells × genes), the more variable the lower it is."""
    dispersion = np.square((0.1 + 1 / np.sqrt(expected)) * variation)
    rates = random.gamma(1 / dispersion, expected * dispersion)
    jitter = random.normal(1, noise, rates.shape)
    return rates * np.where(jitter < 0, 0.01, jitter)


def drop_out(rates: np.ndarray, slope: float, random: RandomState) -> np.ndarray:
    """Zero each rate with probability 1 / (1 + exp(−slope × (ln rate − 1))). `slope` is below 0."""
    return rates * (random.random_sample(rates.shape) * (1 + (rates / np.e) ** -slope) >= 1)


def sequence(rates: np.ndarray, depth: float, random: RandomState) -> np.ndarray:
    """Poisson counts, with each cell's molecules subsampled without replacement to `depth`.

    Given their total, Poisson counts are multinomial, and so is a subsample of them. So only the
    total is drawn in full.
    """
    totals = rates.sum(axis=1)
    molecules = np.rint(depth * random.poisson(totals)).astype(int)
    counts = np.zeros(rates.shape, np.float32)
    for cell, shares in enumerate(rates / totals[:, None]):
        # NumPy's releases differ in whether a share of 0 uses up a random number.
        genes = np.flatnonzero(shares != 0)
        counts[cell, genes] = random.multinomial(molecules[cell], shares[genes])
    return counts


def is_low_outlier(values: np.ndarray) -> np.ndarray:
    """More than 3 MADs below the median on a log scale, with R's scaling of the MAD."""
    logs = np.log(values, dtype=np.float64)
    return logs < np.median(logs) - 3 * stats.median_abs_deviation(logs, scale="normal")
