"""The floor and the ceiling, shown for scale and never ranked."""

import numpy as np
from anndata import AnnData

from bench.embedders.embedding import Embedding


def random(counts: AnnData, *, n_dimensions: int, seed: int) -> Embedding:
    rng = np.random.default_rng(seed)
    return Embedding(rng.standard_normal((counts.n_obs, n_dimensions), dtype=np.float32))


def shuffled_within_labels(counts: AnnData, *, start: Embedding, seed: int) -> Embedding:
    rng = np.random.default_rng(seed)
    codes, labels = counts.obs["label"].factorize()
    source = np.arange(counts.n_obs)
    for code in range(len(labels)):
        cells = np.flatnonzero(codes == code)
        source[cells] = rng.permutation(cells)
    return Embedding(start.values[source])
