"""PCA, and the corrections that are applied before or after it."""

import harmonypy
import numba
import numpy as np
import scanpy as sc
from anndata import AnnData

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import (
    given_genes,
    has_one_batch,
    log_variable_genes,
    principal_components,
    scaled_components,
)


def pca(counts: AnnData, *, n_genes: int, n_components: int) -> Embedding:
    logged = log_variable_genes(counts, n_genes)
    return Embedding(scaled_components(logged.X.toarray(), n_components))


def pearson_pca(counts: AnnData, *, n_genes: int, n_components: int) -> Embedding:
    detected = counts[:, counts.X.getnnz(axis=0) > 0].copy()
    if (given := given_genes(detected)) is not None:
        detected = detected[:, given].copy()
    else:
        sc.experimental.pp.highly_variable_genes(detected, n_top_genes=n_genes, subset=True)
    sc.experimental.pp.normalize_pearson_residuals(detected)
    # A cell with none of these genes is expected to have none: its residuals are 0, not 0/0.
    return Embedding(principal_components(np.nan_to_num(np.asarray(detected.X)), n_components))


def harmony(
    counts: AnnData, *, n_genes: int, n_components: int, theta: float, seed: int
) -> Embedding:
    components = pca(counts, n_genes=n_genes, n_components=n_components).values
    if has_one_batch(counts):
        return Embedding(components, note=ONE_BATCH)
    # harmonypy would take every core; numba's limit is this process's share of them.
    result = harmonypy.run_harmony(
        components,
        counts.obs,
        "batch",
        theta=theta,
        random_state=seed,
        verbose=False,
        ncores=numba.get_num_threads(),
    )
    return Embedding(np.asarray(result.Z_corr))


def combat(counts: AnnData, *, n_genes: int, n_components: int) -> Embedding:
    if has_one_batch(counts):
        uncorrected = pca(counts, n_genes=n_genes, n_components=n_components)
        return Embedding(uncorrected.values, note=ONE_BATCH)
    corrected = sc.pp.combat(log_variable_genes(counts, n_genes), "batch", inplace=False)
    # A copy, since under pandas 3 the result is read-only.
    return Embedding(scaled_components(np.array(corrected), n_components))
