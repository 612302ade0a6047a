"""Scanorama, which stitches batches together along their mutual neighbours."""

import numpy as np
import scanorama
from anndata import AnnData

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import Once, dispersed_genes, has_one_batch, log_values


def stitch(
    counts: AnnData, *, n_genes: int, n_components: int, n_neighbors: int, seed: int, once: Once
) -> Embedding:
    genes = dispersed_genes(counts, n_genes, once)
    logged = log_values(counts, genes)
    codes, batches = counts.obs["batch"].factorize()
    rows = [np.flatnonzero(codes == code) for code in range(len(batches))]
    stitched, _ = scanorama.integrate(
        [logged[cells] for cells in rows],
        [counts.var_names[genes].to_numpy()] * len(rows),
        dimred=n_components,
        knn=n_neighbors,
        seed=seed,
        # Some builds of Annoy, its approximate search, return wrong neighbours without an error.
        approx=False,
        verbose=False,
    )
    # The result comes batch by batch.
    values = np.concatenate(stitched)[np.argsort(np.concatenate(rows))]
    return Embedding(values, note=ONE_BATCH if has_one_batch(counts) else "")
