"""The steps that several recipes share."""

import numpy as np
import scanpy as sc
from anndata import AnnData


def log_normalised(counts: AnnData) -> AnnData:
    """A copy holding ln(1 + counts per 10,000), by scanpy, as the methods' own tutorials do."""
    logged = sc.pp.normalize_total(counts, target_sum=1e4, copy=True)
    sc.pp.log1p(logged)
    return logged


def given_genes(counts: AnnData) -> np.ndarray | None:
    """A mask, if `genes` takes the place of the method's own choice."""
    return counts.var["selected"].to_numpy() if "selected" in counts.var else None


def variable_genes(logged: AnnData, n_genes: int, *, per_batch: bool = False) -> np.ndarray:
    """A mask of the most dispersed genes, by scanpy's `seurat` flavour."""
    if (given := given_genes(logged)) is not None:
        return given
    table = sc.pp.highly_variable_genes(
        logged,
        flavor="seurat",
        n_top_genes=min(n_genes, logged.n_vars),
        batch_key="batch" if per_batch else None,
        inplace=False,
    )
    # By name: scanpy has returned this table in another order before.
    return table["highly_variable"].loc[logged.var_names].to_numpy()


def log_variable_genes(counts: AnnData, n_genes: int) -> AnnData:
    """The log-normalised values of the most dispersed genes."""
    logged = log_normalised(counts)
    return logged[:, variable_genes(logged, n_genes)].copy()


def principal_components(values: np.ndarray, n_components: int) -> np.ndarray:
    """The leading components, or as many as a small matrix has."""
    return sc.pp.pca(values, n_comps=min(n_components, min(values.shape) - 1), random_state=0)


def scaled_components(values: np.ndarray, n_components: int) -> np.ndarray:
    """The leading components after scaling each gene to unit variance, clipped at 10."""
    return principal_components(sc.pp.scale(values, max_value=10), n_components)


def has_one_batch(counts: AnnData) -> bool:
    return counts.obs["batch"].nunique() == 1
