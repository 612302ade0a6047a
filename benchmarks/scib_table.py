"""Time `bench.scib_scores` and `bench.compare` beside a warm pass of scib-metrics' Benchmarker.

python benchmarks/scib_table.py 20k

It fails if our scIB table disagrees with Benchmarker's.
"""

import argparse
import logging
import sys
import warnings
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from anndata import AnnData
from clock import Clock
from embedding_metrics import CASES, report
from joblib import cpu_count

import bench
from bench.numerics.groups import cells_by_label

COLUMNS = {"label": "label", "batch": "batch"}
UNINTEGRATED = "X_pca"
# One run of k-means moves this far with its seed. For kBET, see docs/scib.md.
TOLERANCES = {"KMeans NMI": 0.08, "KMeans ARI": 0.2, "KBET": 0.03}
TOLERANCES |= {"Bio conservation": 0.06, "Batch correction": 0.01, "Total": 0.04}


def dataset(case: str, n_embeddings: int) -> AnnData:
    """A case's PCA, with copies that are corrected for batch, blurred and cut to 30 dimensions."""
    points, labels, batches = CASES[case]()
    corrected = points.copy()
    for cells in cells_by_label(batches):
        corrected[cells] -= points[cells].mean(axis=0)
    noise = np.random.default_rng(1).normal(size=points.shape) * points.std(axis=0)
    embeddings = {
        UNINTEGRATED: points,
        "X_corrected": corrected,
        "X_blurred": (corrected + noise / 2).astype(np.float32),
        "X_narrow": corrected[:, :30].copy(),
    }
    obs = pd.DataFrame({"label": labels, "batch": batches}).rename(index="cell{:07}".format)
    return AnnData(obs=obs.astype(str), obsm=dict(list(embeddings.items())[:n_embeddings]))


def scib_scores(adata: AnnData, threads: int) -> pd.DataFrame:
    return bench.scib_scores(adata, **COLUMNS, unintegrated=UNINTEGRATED, threads=threads)


def compare(adata: AnnData, threads: int) -> object:
    """With all its defaults: twenty repeats, the two controls and the audit for labels."""
    return bench.compare(adata, **COLUMNS, threads=threads)


# Each function to time, and how many times faster than Benchmarker it is meant to be.
OURS: dict[str, tuple[Callable[[AnnData, int], Any], float]] = {
    "bench.scib_scores": (scib_scores, 15),
    "bench.compare": (compare, 2),
}


def benchmarker(adata: AnnData, threads: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Benchmarker's table, and the cost of its second pass: JAX compiles for each shape it meets.

    Its searches are scikit-learn's exact ones, which compile nothing.
    """
    import scib_metrics
    from embedding_peer import Peer
    from scib_metrics.benchmark import Benchmarker
    from threadpoolctl import threadpool_limits

    logging.getLogger("scib_metrics").setLevel(logging.WARNING)
    warnings.filterwarnings("ignore", module="scib_metrics")
    search = Peer(threads, try_default_neighbours=False).search
    with (
        threadpool_limits(threads),
        patch.object(scib_metrics.nearest_neighbors, "pynndescent", search),
    ):
        for _ in range(2):
            peer = Benchmarker(
                adata.copy(),
                batch_key="batch",
                label_key="label",
                embedding_obsm_keys=list(adata.obsm),
                pre_integrated_embedding_obsm_key=UNINTEGRATED,
                n_jobs=threads,
                progress_bar=False,
            )
            clock = Clock()
            peer.prepare(neighbor_computer=search)
            peer.benchmark()
            table = peer.get_results(min_max_scale=False)
    return table.drop("Metric Type").astype(float), clock.read()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--embeddings", type=int, choices=range(1, 5), default=4)
    parser.add_argument("--threads", type=int, default=cpu_count())
    parser.add_argument("--ours-only", action="store_true")
    options = parser.parse_args()
    adata, tiny = (dataset(case, options.embeddings) for case in (options.case, "tiny"))
    print(f"{adata.n_obs:,} cells, {len(adata.obsm)} embeddings, {options.threads} threads")

    results, costs = {}, {}
    for name, (function, _) in OURS.items():
        function(tiny, options.threads)
        clock = Clock()
        results[name] = function(adata, options.threads)
        costs[name] = clock.read()
        report(name, costs[name])
    ours = results["bench.scib_scores"]
    if options.ours_only:
        print(ours.T.round(4))
        return

    theirs, peer_cost = benchmarker(adata, options.threads)
    report("Benchmarker, warmed up", peer_cost)
    for name, (_, target) in OURS.items():
        print(f"{name}, which should be {target:g} times faster,")
        report("  is faster by", peer_cost / costs[name], "×")

    table = pd.DataFrame({"largest difference": (ours - theirs).abs().max(skipna=False)})
    table["tolerance"] = [TOLERANCES.get(name, 0.002) for name in table.index]
    print(table.round(6))
    if not (table["largest difference"] <= table["tolerance"]).all():
        sys.exit("The values disagree.")


if __name__ == "__main__":
    main()
