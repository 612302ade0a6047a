"""The eigenpairs of largest magnitude of a sparse symmetric matrix whose spectrum is in [−1, 1].

A block of vectors is filtered with Chebyshev polynomials, and rotated towards the eigenvectors in
between. Unlike Lanczos, this multiplies many vectors at once, which is far cheaper per vector, and
finds a repeated eigenvalue as often as it occurs. SciPy's ARPACK also holds the GIL, and restarts
from an unseeded generator, so it serves only when our iteration does not converge.

The filter damps the eigenvalues whose magnitude is below an *edge*, and amplifies the rest. It is
applied to one *panel* at a time: as many of the block's columns as fit the vector registers.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh

from bench.numerics.compute import kernel, run_tasks, step
from bench.numerics.simd import LANES, load, multiply_add, repeat, store

_TOLERANCE = 1e-5
_DEGREES, _LOWEST_EDGE, _MOST_ROUNDS = (2, 100), 1e-3, 200


def dominant_eigenpairs(
    matrix: sparse.csr_array, count: int, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` eigenvalues, by falling magnitude, and their vectors as rows."""
    if matrix.shape[0] <= 4 * count + 50:
        values, vectors = np.linalg.eigh(matrix.toarray())
    else:
        try:
            values, vectors = _refined(matrix, *_iterate(matrix, count, threads))
        except np.linalg.LinAlgError:
            start = np.random.default_rng(0).normal(size=matrix.shape[0])
            values, vectors = eigsh(matrix, count, which="LM", v0=start)
    order = np.argsort(-np.abs(values), kind="stable")[:count]
    return values[order], vectors.T[order]


def _refined(
    matrix: sparse.csr_array, values: np.ndarray, vectors: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Solve again, in double precision, for the values near 1: a diffusion map divides by 1 − λ."""
    vectors, near = vectors.astype(np.float64), values > 0.99
    basis = _orthonormal(vectors[:, near])
    values[near], rotation = np.linalg.eigh(basis.T @ (matrix @ basis))
    vectors[:, near] = basis @ rotation
    return values, vectors


def _iterate(matrix: sparse.csr_array, count: int, threads: int) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues, and their vectors as columns of single precision."""
    edges = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    weights = matrix.data.astype(np.float32)
    # Spare vectors open a gap between the last one wanted and those that the filter damps.
    panels = -(-5 * count // (4 * LANES))

    def filtered(block: np.ndarray, degrees: np.ndarray, edge: float) -> np.ndarray:
        result = np.empty_like(block)
        run_tasks(
            lambda at: _filter(*edges, weights, block, at * LANES, degrees[at], edge, result),
            range(panels),
            threads,
        )
        return result

    once = np.ones(panels, np.int64)
    block = np.random.default_rng(0).random((matrix.shape[0], panels * LANES), np.float32) - 0.5
    # The first filter damps what is below the root mean square of all the eigenvalues.
    edge = np.sqrt(np.square(matrix.data).sum() / matrix.shape[0]).clip(_LOWEST_EDGE, 0.99)
    degrees = once * int(np.clip(np.log(1e4) / _growth(1.0, edge), *_DEGREES))
    for _ in range(_MOST_ROUNDS):
        block = filtered(block, degrees, edge)
        block = _orthonormal(block)
        images = filtered(block, once, 1.0)
        values, rotation = np.linalg.eigh((block.T @ images).astype(np.float64))
        order = np.argsort(-np.abs(values), kind="stable")
        values, rotation = values[order], rotation[:, order].astype(np.float32)
        block = block @ rotation
        images = images @ rotation
        images -= block * values.astype(np.float32)
        residuals = np.sqrt(np.einsum("ij,ij->j", images, images))
        del images  # For a million cells, each array of this shape takes half a gigabyte.
        if residuals[:count].max() < _TOLERANCE:
            return values[:count], block[:, :count]
        degrees, edge = _next_filter(values, residuals, count)
    raise np.linalg.LinAlgError("The eigenvectors did not converge.")


def _next_filter(values: np.ndarray, residuals: np.ndarray, count: int) -> tuple[np.ndarray, float]:
    """Each panel's degree, and the magnitude below which eigenvalues are damped."""
    # A vector that still mixes eigenvalues of both signs has a small value, but a large image.
    magnitudes = np.hypot(values, residuals)
    # The edge stays below the last value wanted, even where that is repeated many times.
    edge = max(min(magnitudes.min(), 0.9995 * magnitudes[:count].min()), _LOWEST_EDGE)
    growth = _growth(magnitudes[:count], edge)
    needed = np.log(np.maximum(3 * residuals[:count] / _TOLERANCE, 1)) / growth
    # Rounding leaves a trace of the first vector in the last. Too high a degree would amplify that
    # trace until it swamped the last vector.
    safe = np.log(1e8) / (_growth(1.0, edge) - growth.min() + 1e-9)
    degrees = np.full(len(values), needed.max())
    degrees[:count] = needed
    degrees = np.ceil(degrees.reshape(-1, LANES).max(axis=1))
    return np.minimum(degrees, safe).clip(*_DEGREES).astype(np.int64), edge


def _growth(magnitudes: np.ndarray | float, edge: float) -> np.ndarray:
    """The logarithm of the factor by which each degree of the filter raises an eigenvalue."""
    return np.arccosh(np.maximum(magnitudes / edge, 1 + 1e-6))


def _orthonormal(block: np.ndarray) -> np.ndarray:
    """Columns of the same span, by Cholesky. It is repeated while they are nearly dependent."""
    for _ in range(3):
        exact = block.astype(np.float64, copy=False)
        overlaps = exact.T @ exact
        overlaps[np.diag_indices_from(overlaps)] *= 1 + 1e-12
        mixes = np.linalg.inv(np.linalg.cholesky(overlaps))
        block = block @ mixes.T.astype(block.dtype)
        if (np.square(mixes) * overlaps.diagonal() < 100).all():  # Few digits were lost.
            break
    return block


@kernel
def _filter(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    block: np.ndarray,
    first: int,
    degree: int,
    edge: float,
    result: np.ndarray,
) -> None:
    """Multiply a panel of columns by the Chebyshev polynomial of the matrix over `edge`."""
    size, width = block.shape
    # Align the rows to cache lines: rows that straddle two take half as long again to read.
    space = np.zeros((2 * size + 1) * LANES, np.float32)
    space = space[-np.int64(space.ctypes.data) // 4 % LANES :]
    current, previous = space[: size * LANES], space[size * LANES :]
    for row in range(size):
        store(current, row * LANES, load(block, row * width + first))
    for power in range(degree):
        _recur(starts, targets, weights, (2 if power else 1) / edge, current, previous)
        current, previous = previous, current
    for row in range(size):
        store(result, row * width + first, load(current, row * LANES))


@step
def _recur(
    starts: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    factor: float,
    current: np.ndarray,
    previous: np.ndarray,
) -> None:
    """Overwrite `previous` with factor × matrix × current − previous."""
    for row in range(len(starts) - 1):
        total = repeat(0)
        for entry in range(starts[row], starts[row + 1]):
            total = multiply_add(
                repeat(weights[entry]), load(current, targets[entry] * LANES), total
            )
        negated = multiply_add(repeat(-1), load(previous, row * LANES), repeat(0))
        store(previous, row * LANES, multiply_add(repeat(factor), total, negated))
