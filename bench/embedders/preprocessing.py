"""The steps that several recipes share."""

from collections.abc import Callable
from typing import Protocol

import numba
import numpy as np
from anndata import AnnData
from scipy import sparse

from bench.errors import NotApplicable
from bench.numerics.normalisation import per_10k
from bench.numerics.pca import Standardised, pca
from bench.selectors.counts import depths_of
from bench.selectors.dispersion import scaled_dispersions

_CLIP = 10
# Recipes that take fewer components than this still compute so many, and so share them.
_SHARED_COMPONENTS = 50


class Once(Protocol):
    """Gives `make()`, or what it gave for another method on the same counts.

    `step` and `inputs` name all else that the result depends on. Results are kept in the cache,
    so give a step a new name when its output changes.
    """

    def __call__(
        self, step: str, make: Callable[[], np.ndarray], **inputs: object
    ) -> np.ndarray: ...


def unshared(step: str, make: Callable[[], np.ndarray], **inputs: object) -> np.ndarray:
    return make()


def given_genes(counts: AnnData) -> np.ndarray | None:
    """A mask, if `genes` takes the place of the method's own choice."""
    return counts.var["selected"].to_numpy() if "selected" in counts.var else None


def has_one_batch(counts: AnnData) -> bool:
    return counts.obs["batch"].nunique() == 1


def dispersed_genes(counts: AnnData, n_genes: int, once: Once = unshared) -> np.ndarray:
    """A mask of the genes that scanpy's `seurat` flavour selects, with ties for the last place."""
    if (given := given_genes(counts)) is not None:
        return given
    scores = once("dispersions", lambda: scaled_dispersions(per_10k(counts.X, depths_of(counts.X))))
    return scores >= np.sort(scores[~np.isnan(scores)])[-n_genes:].min(initial=np.inf)


def log_values(counts: AnnData, genes: np.ndarray) -> sparse.csr_matrix:
    """ln(1 + counts per 10,000) of the genes in a mask. Depths are taken over all genes."""
    return per_10k(counts.X[:, genes], depths_of(counts.X), log=True).matrix()


def usual_components(counts: AnnData, n_genes: int, n_components: int, once: Once) -> np.ndarray:
    """The PCA recipe."""
    genes, count = dispersed_genes(counts, n_genes, once), max(n_components, _SHARED_COMPONENTS)
    components = once(
        "components",
        lambda: scaled_components(log_values(counts, genes), count),
        genes=np.flatnonzero(genes).tolist(),
        count=count,
    )
    return components[:, :n_components].copy()


def principal_components(values: np.ndarray | sparse.csr_array, n_components: int) -> np.ndarray:
    """The leading components, or as many as a small matrix has. `values` may be overwritten."""
    if min(values.shape) < 2:
        raise NotApplicable("Principal components need two cells, and two genes that vary.")
    count = min(n_components, min(values.shape) - 1)
    found = pca(values, count, overwrite=True, threads=numba.get_num_threads())
    return found.scores.astype(np.float32)


def scaled_components(values: np.ndarray | sparse.csr_matrix, n_components: int) -> np.ndarray:
    """The leading components after scaling each gene to unit variance, clipped at ±10."""
    table = Standardised(values, scale=True, cap=_CLIP, overwrite=True)
    scaled = table.values
    if isinstance(scaled, np.ndarray):
        np.maximum(scaled, -_CLIP, out=scaled)
    elif (floors := np.maximum(table.offsets - _CLIP, 0).astype(scaled.dtype)).any():
        # Zeros must stay zeros, so the rest of such a gene moves down, which PCA doesn't see.
        np.maximum(scaled.data - floors[scaled.indices], 0, out=scaled.data)
    return principal_components(scaled, n_components)


def log_normalised(counts: AnnData) -> AnnData:
    """A copy holding ln(1 + counts per 10,000), by scanpy, as the models' own tutorials do."""
    import scanpy as sc

    logged = sc.pp.normalize_total(counts, target_sum=1e4, copy=True)
    sc.pp.log1p(logged)
    return logged
