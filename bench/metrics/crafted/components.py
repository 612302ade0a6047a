"""The space that separation, MultiK and DiProPerm work in."""

import numpy as np
from scipy import sparse

from bench.numerics.pca import pca

COMPONENTS = 30


def seurat_components(expression: sparse.csr_matrix, *, threads: int = 1) -> np.ndarray:
    """Seurat's PCA scores of log-normalised cells × genes: standardised, and capped at 10."""
    count = min(COMPONENTS, expression.shape[1] - 1)
    return pca(expression, count, scale=True, cap=10, threads=threads).scores
