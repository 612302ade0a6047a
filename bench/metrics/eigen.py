"""The eigenpairs of largest magnitude of a sparse symmetric matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh


def dominant_eigenpairs(matrix: sparse.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `count` eigenvalues, and their vectors as columns."""
    size = matrix.shape[0]
    if size > 500:
        return eigsh(matrix, count, v0=np.random.default_rng(0).normal(size=size), tol=1e-8)
    values, vectors = np.linalg.eigh(matrix.toarray())
    dominant = np.argsort(-np.abs(values), kind="stable")[:count]
    return values[dominant], vectors[:, dominant]
