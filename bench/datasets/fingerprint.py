"""A short name for a dataset's content, which says whether two scores may be compared."""

import hashlib
import json

import numpy as np
from anndata import AnnData

from bench.datasets.counts import canonical


def fingerprint(adata: AnnData) -> str:
    """16 hex digits that change with any count, gene name, cell id, label or batch.

    The order of cells and genes matters; dtypes, sparsity and the platform don't.
    """
    counts = canonical(adata.X)
    names = [adata.var_names, adata.obs_names, adata.obs["label"], adata.obs["batch"]]
    digest = hashlib.sha256(
        json.dumps([list(map(str, column.tolist())) for column in names]).encode()
    )
    for values, dtype in [(counts.indptr, "<i8"), (counts.indices, "<i4"), (counts.data, "<f4")]:
        digest.update(np.ascontiguousarray(values, dtype=dtype).data)
    return digest.hexdigest()[:16]
