"""Truncated PCA of a sparse or dense cells × genes matrix. A sparse one is never made dense."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from bench.numerics.compute import kernel, run_tasks

Matrix: TypeAlias = np.ndarray | sparse.csr_array

_SMALL_SIDE = 256  # Up to here a full eigendecomposition in double precision costs next to nothing.
_BLOCK_ENTRIES = 2**22
# Chooses between Lanczos and a Gram matrix: for each stored value, Lanczos costs about as much
# time as this many of the Gram matrix's operations.
_FLOPS_PER_NONZERO = 25_000
_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Components:
    """`scores` (cells × k) is `minimum((matrix − means) / sds, cap) @ loadings` (genes × k)."""

    scores: np.ndarray
    loadings: np.ndarray
    variances: np.ndarray
    means: np.ndarray
    sds: np.ndarray


def pca(
    matrix: Matrix,
    n_components: int,
    *,
    centre: bool = True,
    scale: bool = False,
    cap: float = np.inf,
    overwrite: bool = False,
    threads: int = 1,
) -> Components:
    """The leading components of a finite cells × genes matrix, or as many as its shape allows.

    `scale=True, cap=10` is Seurat's PCA: standardise each gene, cap it from above, and don't centre
    again. Each component's largest loading is positive, and one beyond the matrix's rank is all
    zero. The result is the same on any number of threads. `overwrite` is as in `Standardised`.

    >>> found = pca(np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]]), 1)
    >>> found.scores.round(6).tolist(), found.loadings.round(6).tolist()
    ([[-5.0], [0.0], [5.0]], [[0.6], [0.8]])
    """
    cells, genes = matrix.shape
    count = max(min(n_components, cells - centre, genes), 0)
    table = Standardised(matrix, centre=centre, scale=scale, cap=cap, overwrite=overwrite)
    loadings = np.zeros((genes, 0))
    if count:  # Inside `run_tasks`, BLAS keeps to one thread and so always rounds alike.
        [loadings] = run_tasks(lambda k: _loadings(table, k, threads), [count], 1)
        loadings *= np.sign(loadings[np.abs(loadings).argmax(axis=0), np.arange(count)])
    scores = table.times(loadings, threads)
    variances = np.einsum("ij,ij->j", scores, scores) / max(cells - 1, 1)
    rounding = _TOLERANCE**2 * np.square(table.offsets).sum()
    empty = variances <= _TOLERANCE**2 * variances.max(initial=rounding)
    scores[:, empty] = loadings[:, empty] = variances[empty] = 0
    return Components(scores, loadings, variances, table.means, table.sds)


class Standardised:
    """`minimum((matrix − means) / sds, cap)`, held as `values − offsets` so that it stays sparse.

    A constant gene has an sd of 1. The cap leaves a sparse matrix's zeros alone, which is exact for
    values that are never negative. `overwrite` changes a dense matrix in place, in its own
    precision, rather than a copy in double precision.
    """

    def __init__(
        self,
        matrix: Matrix,
        *,
        centre: bool = True,
        scale: bool = False,
        cap: float = np.inf,
        overwrite: bool = False,
    ) -> None:
        cells, genes = self.shape = matrix.shape
        if sparse.issparse(matrix):
            matrix = sparse.csr_array(matrix, dtype=np.result_type(matrix.dtype, np.float32))
            means, squares = _sparse_moments(matrix.data, matrix.indices, cells, genes)
        else:
            matrix = matrix if overwrite else np.array(matrix, dtype=np.float64)
            means, squares = matrix.mean(axis=0, dtype=np.float64), cells * matrix.var(axis=0)
        sds = np.sqrt(squares / max(cells - 1, 1))
        self.means = means if centre else np.zeros(genes)
        self.sds = np.where(scale & (sds > 1e-10 * np.abs(means)), sds, 1.0)

        if isinstance(matrix, np.ndarray):
            matrix -= self.means
            matrix /= self.sds
            self.values = np.minimum(matrix, cap, out=matrix)
            self.offsets = np.zeros(genes)
        else:
            self.values, self.offsets = matrix, self.means / self.sds
            if scale or cap < np.inf:
                data = _rescale(matrix.data, matrix.indices, 1 / self.sds, cap + self.offsets)
                self.values = sparse.csr_array((data, matrix.indices, matrix.indptr), self.shape)

    def times(self, weights: np.ndarray, threads: int = 1) -> np.ndarray:
        """The product with `weights` (genes × k)."""

        def of_rows(rows: slice) -> np.ndarray:
            return self.values[rows] @ weights - self.offsets @ weights

        weights = np.ascontiguousarray(weights)
        return np.vstack(run_tasks(of_rows, _slices(self.shape[0], 4096), threads))

    def gram(self, *, of_cells: bool = False) -> np.ndarray:
        """The inner products of every two genes, or cells, in the lower triangle alone."""
        length, side = self.shape[::-1] if of_cells else self.shape
        dtype = np.float64 if side <= _SMALL_SIDE else np.float32
        gram = np.zeros((side, side), dtype, order="F")
        add_products = linalg.get_blas_funcs("syrk", [gram])
        for part in _slices(length, max(_BLOCK_ENTRIES // side, 256)):
            rows, columns = (slice(None), part) if of_cells else (part, slice(None))
            block = self.values[rows, columns].astype(dtype)
            block = block if isinstance(block, np.ndarray) else block.toarray()
            block -= self.offsets[columns].astype(dtype)
            add_products(1, block.T, beta=1, c=gram, trans=of_cells, lower=True, overwrite_c=True)
        return gram


def leading_eigenvectors(gram: np.ndarray, count: int) -> np.ndarray:
    """As columns, by falling eigenvalue, from the lower triangle of a Gram matrix."""
    side = len(gram)
    if side <= max(_SMALL_SIDE, 5 * count):
        return np.linalg.eigh(gram.astype(np.float64))[1][:, ::-1][:, :count]
    gram = np.asfortranarray(gram)
    product = linalg.get_blas_funcs("symv", [gram])
    return _lanczos(lambda vector: product(1, gram, vector, lower=True), side, count, gram.dtype)


def _loadings(table: Standardised, count: int, threads: int) -> np.ndarray:
    cells, genes = table.shape
    side, values = min(cells, genes), table.values
    if (
        not isinstance(values, np.ndarray)
        and side > max(_SMALL_SIDE, 5 * count)
        and side * cells * genes > _FLOPS_PER_NONZERO * values.nnz
    ):
        return _lanczos(_gram_product(values, table.offsets, threads), genes, count, np.dtype("f8"))
    if genes <= cells or genes <= _SMALL_SIDE:
        return leading_eigenvectors(table.gram(), count)
    left = leading_eigenvectors(table.gram(of_cells=True), count)
    right = values.T @ left - np.outer(table.offsets, left.sum(axis=0))
    return np.linalg.svd(right, full_matrices=False)[0]


def _gram_product(
    values: sparse.csr_array, offsets: np.ndarray, threads: int
) -> Callable[[np.ndarray], np.ndarray]:
    """Multiplies a vector by the genes' Gram matrix without forming it."""
    # The parts don't depend on the threads, and so neither does their sum.
    parts = _slices(values.shape[0], max(_BLOCK_ENTRIES * values.shape[0] // (values.nnz + 1), 1))
    # Unsigned indices spare the kernel a test for negative ones.
    indices = values.indices.view(f"u{values.indices.itemsize}")

    def product(vector: np.ndarray) -> np.ndarray:
        def of_rows(rows: slice) -> np.ndarray:
            starts = values.indptr[rows.start : rows.stop + 1]
            return _through_cells(values.data, indices, starts, offsets, vector)

        return np.sum(run_tasks(of_rows, parts, min(threads, len(parts))), axis=0)

    return product


def _lanczos(
    product: Callable[[np.ndarray], np.ndarray], side: int, count: int, dtype: np.dtype
) -> np.ndarray:
    start = np.random.default_rng(0).normal(size=side).astype(dtype)
    # ARPACK's tolerance is relative to each eigenvalue, so none may be zero.
    size = float(np.abs(product(start)).max()) or 1.0
    shifted = LinearOperator((side, side), lambda v: product(v) / size + 1e-3 * v, dtype=dtype)
    values, vectors = eigsh(shifted, count, which="LA", v0=start, tol=_TOLERANCE)
    return vectors[:, np.argsort(-values, kind="stable")].astype(np.float64)


def _slices(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]


@kernel
def _sparse_moments(
    data: np.ndarray, indices: np.ndarray, cells: int, genes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's mean, and its sum of squared deviations."""
    means, zeros = np.zeros(genes), np.full(genes, cells)
    for entry in range(len(data)):
        means[indices[entry]] += data[entry]
        zeros[indices[entry]] -= 1
    means /= cells
    squares = zeros * means**2
    for entry in range(len(data)):
        squares[indices[entry]] += (data[entry] - means[indices[entry]]) ** 2
    return means, squares


@kernel
def _rescale(
    data: np.ndarray, indices: np.ndarray, factors: np.ndarray, caps: np.ndarray
) -> np.ndarray:
    scaled = np.empty_like(data)
    for entry in range(len(data)):
        scaled[entry] = min(data[entry] * factors[indices[entry]], caps[indices[entry]])
    return scaled


@kernel
def _through_cells(
    data: np.ndarray, indices: np.ndarray, starts: np.ndarray, offsets: np.ndarray, v: np.ndarray
) -> np.ndarray:
    """Zᵀ(Z v) over some rows of Z = values − offsets, reading each row from memory once."""
    result, shift, total = np.zeros(len(v)), (offsets * v).sum(), 0.0
    for cell in range(len(starts) - 1):
        row, genes = data[starts[cell] : starts[cell + 1]], indices[starts[cell] : starts[cell + 1]]
        score = -shift
        for entry in range(len(row)):
            score += row[entry] * v[genes[entry]]
        for entry in range(len(row)):
            result[genes[entry]] += row[entry] * score
        total += score
    return result - total * offsets
