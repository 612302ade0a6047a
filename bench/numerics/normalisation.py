"""Counts scaled by each cell's depth. Genes' means and variances need no second matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from bench.numerics.compute import kernel
from bench.numerics.pca import Matrix

# The logarithms of a cell's smallest counts are taken once, not once for each gene.
_SMALL = 16


@dataclass(frozen=True, eq=False)
class Normalised:
    """Each count times its cell's `scale`, and then log(1 + that) if there is a `log_base`."""

    counts: sparse.csr_matrix
    scale: np.ndarray
    log_base: float | None = None

    @property
    def means(self) -> np.ndarray:
        return self._sums[0] / len(self.scale)

    @property
    def variances(self) -> np.ndarray:
        sums, squares = self._sums
        return variances_from(sums, squares, len(self.scale))

    def matrix(self, dtype: type = np.float32) -> sparse.csr_matrix:
        """Cells × genes, made anew at each call. It shares the counts' indices: change none."""
        values: np.ndarray = np.empty(self.counts.nnz, dtype)
        _fill(self.counts.indptr, self.counts.data, self.scale, self._log_factor, values)
        return sparse.csr_matrix(
            (values, self.counts.indices, self.counts.indptr), self.counts.shape
        )

    @property
    def _log_factor(self) -> float:
        return 1 / np.log(self.log_base) if self.log_base else 0.0

    @cached_property
    def _sums(self) -> np.ndarray:
        counts = self.counts
        return _sums_and_squares(
            counts.indptr,
            counts.indices,
            counts.data,
            self.scale,
            self._log_factor,
            counts.shape[1],
        ).T


def per_10k(counts: sparse.csr_matrix, depths: np.ndarray, *, log: bool = False) -> Normalised:
    """Counts per 10,000 of each cell's depth, or with `log`, ln(1 + that)."""
    return Normalised(counts, 1e4 / np.where(depths > 0, depths, 1), np.e if log else None)


def log_cp10k(counts: Matrix, genes: np.ndarray | None = None) -> sparse.csr_array:
    """ln(1 + counts per 10,000), as a new matrix of `genes`. Depths are taken over all genes.

    >>> log_cp10k(np.array([[1, 3], [0, 0]]), np.array([1])).expm1().toarray().round().tolist()
    [[7500.0], [0.0]]
    """
    counts = sparse.csr_array(counts)
    kept = counts.copy() if genes is None else counts[:, genes]
    return sparse.csr_array(per_10k(kept, counts.sum(axis=1, dtype=float), log=True).matrix())


def variances_from(sums: np.ndarray, squares: np.ndarray, n_cells: int) -> np.ndarray:
    """Sample variances, which are exactly 0 where rounding alone would make them differ from it."""
    spread = squares - sums * (sums / n_cells)
    return np.where(spread > 1e-11 * squares, spread, 0) / max(n_cells - 1, 1)


@kernel
def _normalise_cell(counts: np.ndarray, scale: float, log_factor: float, out: np.ndarray) -> None:
    if not log_factor:
        for entry in range(len(counts)):
            out[entry] = counts[entry] * scale
        return
    small = np.log1p(np.arange(_SMALL) * scale) * log_factor
    for entry, count in enumerate(counts):
        is_small = count < _SMALL and count == int(count)
        out[entry] = small[int(count)] if is_small else np.log1p(count * scale) * log_factor


@kernel
def _fill(
    starts: np.ndarray, counts: np.ndarray, scale: np.ndarray, log_factor: float, out: np.ndarray
) -> None:
    for cell in range(len(scale)):
        first, last = starts[cell], starts[cell + 1]
        _normalise_cell(counts[first:last], scale[cell], log_factor, out[first:last])


@kernel
def _sums_and_squares(
    starts: np.ndarray,
    genes: np.ndarray,
    counts: np.ndarray,
    scale: np.ndarray,
    log_factor: float,
    n_genes: int,
) -> np.ndarray:
    sums, values = np.zeros((n_genes, 2)), np.empty(n_genes)
    for cell in range(len(scale)):
        first, last = starts[cell], starts[cell + 1]
        _normalise_cell(counts[first:last], scale[cell], log_factor, values)
        for entry, gene in enumerate(genes[first:last]):
            sums[gene, 0] += values[entry]
            sums[gene, 1] += values[entry] ** 2
    return sums
