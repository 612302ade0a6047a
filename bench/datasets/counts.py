"""Count matrices: the one layout they are kept in, and how to tell them from other values."""

from typing import TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.spmatrix | sparse.sparray


def canonical(matrix: Matrix) -> sparse.csr_matrix:
    """`matrix` as float32 CSR, with sorted indices and no repeated or stored zero entries."""
    counts = sparse.csr_matrix(matrix, dtype=np.float32)
    if not (counts.has_canonical_format and counts.data.all()):
        counts = counts.copy()  # It may share its arrays with the caller's.
        counts.sum_duplicates()
        counts.eliminate_zeros()
    return counts


def why_not_counts(matrix: Matrix) -> str | None:
    """What shows that `matrix` doesn't hold raw counts, or None if it does."""
    values = np.asarray(matrix.data if sparse.issparse(matrix) else matrix)
    if not np.isfinite(values).all():
        return "has missing or infinite values"
    if (values < 0).any():
        return "has negative values, so it looks scaled"
    if (values != np.rint(values)).any():
        return "has fractions, so it looks normalised"
    if not values.any():
        return "is all zeros"
    return None
