"""Harmony on the reference, and Symphony's mapping of a query (Kang et al. 2021)."""

import harmonypy
import numba
import numpy as np
from anndata import AnnData
from scipy import sparse
from scipy.special import softmax

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.numerics.normalisation import log_cp10k
from bench.numerics.pca import pca

COMPONENTS = 30
CAP = 10
SIGMA = 0.1
# The defaults of harmonypy 0.0.9, which Zappia et al. 2025 ran.
HARMONY = {
    "theta": 1.0,
    "lamb": 1.0,
    "sigma": SIGMA,
    "max_iter_harmony": 10,
    "max_iter_kmeans": 20,
    "epsilon_cluster": 1e-5,
    "epsilon_harmony": 1e-4,
}
_CELLS_PER_BLOCK = 1024


def integrate(reference: AnnData, *, seed: int) -> Embedding:
    threads = numba.get_num_threads()
    found = pca(_logged(reference), COMPONENTS, scale=True, cap=CAP, threads=threads)
    harmony = harmonypy.run_harmony(
        found.scores.T,
        reference.obs,
        "batch",
        random_state=seed,
        verbose=False,
        ncores=threads,
        **HARMONY,
    )
    values, memberships = np.asarray(harmony.Z_corr), np.asarray(harmony.R)
    return Embedding(
        values,
        note=ONE_BATCH if reference.obs["batch"].nunique() == 1 else "",
        state={
            "means": found.means,
            "sds": found.sds,
            "loadings": found.loadings,
            "cluster_sizes": memberships.sum(axis=0),
            "cluster_sums": memberships.T @ values,
        },
    )


def map_query(reference: AnnData, atlas: Embedding, query: AnnData) -> Embedding:
    logged, state = _logged(query), atlas.state
    blocks = (
        logged[start : start + _CELLS_PER_BLOCK].toarray()
        for start in range(0, query.n_obs, _CELLS_PER_BLOCK)
    )
    standardised = (((block - state["means"]) / state["sds"]).clip(-CAP, CAP) for block in blocks)
    projected = np.concatenate([block @ state["loadings"] for block in standardised])
    batches = query.obs["batch"].factorize()[0]
    return Embedding(correct(projected, batches, state["cluster_sizes"], state["cluster_sums"]))


def correct(
    points: np.ndarray, batches: np.ndarray, cluster_sizes: np.ndarray, cluster_sums: np.ndarray
) -> np.ndarray:
    """Take from each cell its batch's offsets from the reference clusters that it belongs to."""
    cosines = _unit(points) @ _unit(cluster_sums).T
    memberships = softmax(-2 * (1 - cosines) / SIGMA, axis=1)
    design = np.column_stack([np.ones(len(points)), np.eye(batches.max() + 1)[batches]])
    corrected = points.copy()
    for weights, size, total in zip(memberships.T, cluster_sizes, cluster_sums, strict=True):
        weighted = design.T * weights
        # The reference's cells pin the intercept, and a ridge of 1 shrinks the batches' offsets.
        normal = weighted @ design + np.diag([size] + [1] * (batches.max() + 1))
        sums = weighted @ points
        sums[0] += total
        corrected -= weighted[1:].T @ np.linalg.solve(normal, sums)[1:]
    return corrected


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=np.finfo(float).tiny)


def _logged(cells: AnnData) -> sparse.csr_array:
    """Log counts per 10,000 of the selected genes, with depths taken over all genes."""
    return log_cp10k(cells.X, cells.var["selected"].to_numpy())
