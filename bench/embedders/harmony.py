"""Harmony, on the PCA recipe's components."""

import harmonypy
import numba
import numpy as np
from anndata import AnnData

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import Once, has_one_batch, usual_components


def harmony(
    counts: AnnData, *, n_genes: int, n_components: int, theta: float, seed: int, once: Once
) -> Embedding:
    components = usual_components(counts, n_genes, n_components, once)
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
