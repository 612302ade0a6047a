"""Cells split into small regions, by a few rounds of k-means on a sample of them."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bench.numerics.compute import run_tasks
from bench.numerics.neighbours import unit_exponent

_REGION_CELLS, _MOST_REGIONS = 256, 4096
_SAMPLE_PER_REGION, _FEWEST_SAMPLED, _ROUNDS = 64, 4, 8
_TASK_ROWS = 256


@dataclass(frozen=True)
class Regions:
    points: np.ndarray
    """The cells, centred and in single precision."""
    centres: np.ndarray
    homes: np.ndarray
    """Each cell's region. None is empty."""

    def remoteness(self, cells: np.ndarray) -> np.ndarray:
        """Cells × regions. Along a row, it rises with the distance to the region's centre."""
        return _remoteness(self.points[cells], self.centres)


def split_into_regions(points: np.ndarray, threads: int) -> Regions:
    centred = points - np.median(points[:: len(points) // 256 + 1], axis=0)
    single = np.ldexp(centred, unit_exponent(centred), out=centred).astype(np.float32, copy=False)
    count = min(len(points) // _REGION_CELLS + 1, _MOST_REGIONS)
    sample = single[np.random.RandomState(0).permutation(len(points))[: count * _SAMPLE_PER_REGION]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        homes = _nearest(sample, centres, threads)
        members = sparse.csr_array((np.ones(len(sample)), (homes, np.arange(len(sample)))))
        sizes = np.bincount(homes)
        kept = sizes >= min(_FEWEST_SAMPLED, sizes.max())  # An outlier gets no region of its own.
        centres = ((members @ sample)[kept] / sizes[kept, None]).astype(np.float32)
    used, homes = np.unique(_nearest(single, centres, threads), return_inverse=True)
    return Regions(single, centres[used], homes)


def _nearest(points: np.ndarray, centres: np.ndarray, threads: int) -> np.ndarray:
    def nearest(start: int) -> np.ndarray:
        return _remoteness(points[start : start + _TASK_ROWS], centres).argmin(axis=1)

    return np.concatenate(run_tasks(nearest, range(0, len(points), _TASK_ROWS), threads))


def _remoteness(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    products = points @ centres.T
    return np.subtract(np.einsum("ij,ij->i", centres, centres) / 2, products, out=products)
