"""The one form that every dataset takes, wherever it came from."""

import hashlib
import warnings

import pandas as pd
from anndata import AnnData

from bench.datasets.counts import Matrix, canonical
from bench.datasets.fingerprint import fingerprint

SINGLE_BATCH = "all"


def opaque_id(*parts: str) -> str:
    """Source ids can give a label away. Sorting by a hash also shuffles, with no generator."""
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def as_dataset(
    counts: Matrix, cells: pd.DataFrame, genes: pd.DataFrame, *, name: str, species: str | None
) -> AnnData:
    """Put cells × genes `counts` in the order of the cells' ids, and fingerprint them.

    `cells` is indexed by unique id, and has `label`, `batch` and `source_id`.
    """
    order = cells.index.argsort()
    obs = cells.iloc[order][["label", "batch", "source_id"]].astype(str).astype("category")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Variable names are not unique|Suffix used")
        adata = AnnData(
            canonical(counts)[order], obs.rename_axis(None), genes.rename_axis(None).copy()
        )
        adata.var_names_make_unique()
    adata.uns.update(dataset=name, species=species, fingerprint=fingerprint(adata))
    return adata
