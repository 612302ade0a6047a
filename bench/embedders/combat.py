"""scanpy's ComBat, between the PCA recipe's choice of genes and its scaling."""

import numpy as np
import scanpy as sc
from anndata import AnnData

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import (
    Once,
    dispersed_genes,
    has_one_batch,
    log_values,
    scaled_components,
    usual_components,
)


def combat(counts: AnnData, *, n_genes: int, n_components: int, once: Once) -> Embedding:
    if has_one_batch(counts):
        return Embedding(usual_components(counts, n_genes, n_components, once), note=ONE_BATCH)
    logged = log_values(counts, dispersed_genes(counts, n_genes, once)).toarray()
    corrected = sc.pp.combat(AnnData(logged, counts.obs.copy()), "batch", inplace=False)
    # A copy, since under pandas 3 the result is read-only.
    return Embedding(scaled_components(np.array(corrected), n_components))
