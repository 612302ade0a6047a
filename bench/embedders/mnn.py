"""fastMNN, by the steps of scranpy's own workflow."""

import numba
import numpy as np
import scranpy
from anndata import AnnData

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import given_genes, has_one_batch
from bench.selectors.counts import depths_of


def fast_mnn(counts: AnnData, *, n_genes: int, n_components: int, n_neighbors: int) -> Embedding:
    # scranpy's matrices have cells in their columns.
    matrix = counts.X.T
    block = None if has_one_batch(counts) else counts.obs["batch"].factorize()[0].tolist()
    # scranpy knows NumPy's own float64 alone, and not the copy of it that numba keeps on disk.
    sizes = scranpy.center_size_factors(depths_of(counts.X).astype(np.float64), block=block)
    logged = scranpy.normalize_counts(matrix, sizes)
    if (given := given_genes(counts)) is not None:
        genes = np.flatnonzero(given)
    else:
        residuals = scranpy.model_gene_variances(logged, block=block)["statistics"]["residual"]
        genes = np.sort(scranpy.choose_highly_variable_genes(residuals, top=n_genes))
    components = scranpy.run_pca(logged[genes, :], number=n_components, block=block)["components"]
    if block is None:
        return Embedding(components.T, note=ONE_BATCH)
    corrected = scranpy.correct_mnn(
        components, block, num_neighbors=n_neighbors, num_threads=numba.get_num_threads()
    )
    return Embedding(corrected["corrected"].T)
