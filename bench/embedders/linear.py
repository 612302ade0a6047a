"""Principal components, of log-normalised counts or of Pearson residuals."""

import numpy as np
from anndata import AnnData

from bench.embedders.embedding import Embedding
from bench.embedders.preprocessing import (
    Once,
    given_genes,
    principal_components,
    unshared,
    usual_components,
)
from bench.selectors.counts import Counts
from bench.selectors.residuals import pearson, pearson_residuals


def pca(counts: AnnData, *, n_genes: int, n_components: int, once: Once = unshared) -> Embedding:
    return Embedding(usual_components(counts, n_genes, n_components, once))


def pearson_pca(counts: AnnData, *, n_genes: int, n_components: int) -> Embedding:
    if (genes := given_genes(counts)) is None:
        genes = _most_variable_residuals(Counts.of(counts.X), n_genes)
    return Embedding(principal_components(pearson_residuals(counts.X[:, genes]), n_components))


def _most_variable_residuals(counts: Counts, n_genes: int) -> np.ndarray:
    return np.flatnonzero(counts.expressed)[np.sort(pearson(counts).best(n_genes))]
