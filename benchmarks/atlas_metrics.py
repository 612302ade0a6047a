"""Time the atlas metrics beside scib, in CPU seconds on one thread, and compare the values.

python benchmarks/atlas_metrics.py --cells 10000 --dimensions 30

scib gets its three neighbour graphs ready-made and runs one Leiden sweep for all metrics. The PCA
of the full counts, which every gene set shares, is done beforehand on both sides.
"""

import argparse
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from unittest.mock import patch

import anndata
import numpy as np
import pandas as pd
import scanpy
import scib
from scipy import sparse
from threadpoolctl import threadpool_limits

from bench.metrics.atlas.bio import RESOLUTIONS, sweep
from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.metrics.atlas.split import LabelledCounts, SplitCounts
from bench.metrics.atlas.suite import score_atlas
from bench.numerics.affinities import umap_graph
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.normalisation import log_cp10k

Values = dict[str, float]

TOLERANCE = 1e-4


@dataclass
class Atlas:
    split: SplitCounts
    reference: np.ndarray
    query: np.ndarray


def simulate(cells: int, dimensions: int) -> Atlas:
    """Fifteen overlapping types of Zipf sizes in nine batches, three of them the query's.

    One type is unseen, and another is missing from half of the reference's batches.
    """
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 16)
    labels, batches = random.choice(15, cells, p=shares / shares.sum()), np.arange(cells) % 9
    labels[((labels == 2) & (batches < 6)) | ((labels == 5) & (batches < 3))] = 0
    types, effects = random.normal(size=(15, dimensions)), random.normal(size=(9, dimensions))
    biology = 0.7 * types[labels] + random.normal(size=(cells, dimensions))
    loadings, abundances = random.normal(size=(dimensions, 500)), random.normal(-2, size=500)
    means = np.exp((biology + 0.5 * effects[batches]) @ loadings / dimensions**0.5 + abundances)
    counts = sparse.csr_array(random.poisson(means))
    points = (biology + 0.15 * effects[batches]) / np.sqrt(np.arange(1, dimensions + 1))
    parts = batches < 6, batches >= 6
    split = SplitCounts(
        *(LabelledCounts(counts[part], labels[part], batches[part]) for part in parts)
    )
    return Atlas(split, *(points[part] for part in parts))


def ours(atlas: Atlas, metrics: Iterable[str]) -> Values:
    scores = score_atlas(atlas.split, atlas.reference, atlas.query, metrics=metrics)
    if failed := [score for score in scores if score.status == "failed"]:
        sys.exit(f"{failed[0].metric} failed: {failed[0].note}")
    return {score.metric: score.value for score in scores}


def with_graph(points: np.ndarray, **columns: np.ndarray) -> anndata.AnnData:
    graph = umap_graph(nearest_neighbours(points, 15)).sorted_indices()
    obs = pd.DataFrame(columns, index=np.arange(len(points)).astype(str))
    return anndata.AnnData(
        obs=obs.astype(str).astype("category"),
        obsm={"Z": points},
        obsp={"connectivities": sparse.csr_matrix(graph)},
        uns={"neighbors": {"params": {"use_rep": "Z"}}},
    )


class Peer:
    def __init__(self, atlas: Atlas) -> None:
        cells, points = atlas.split.reference, np.vstack([atlas.reference, atlas.query])
        self.reference = with_graph(atlas.reference, label=cells.labels, batch=cells.batches)
        self.query = with_graph(atlas.query, batch=atlas.split.query.batches)
        self.pooled = with_graph(points, batch=np.arange(len(points)) < len(atlas.reference))
        self.logged = anndata.AnnData(
            sparse.csr_matrix(log_cp10k(cells.counts)), self.reference.obs
        )
        scanpy.pp.pca(self.logged, 50)

    def with_leiden(self) -> Values:
        m, reference = scib.metrics, self.reference
        scan = {"cluster_key": "leiden", "resolutions": RESOLUTIONS}
        best = partial(m.cluster_optimal_resolution, reference, "label", **scan, flavor="leidenalg")
        return {
            "best-NMI": best(metric=m.nmi)[1],
            "best-ARI": best(metric=m.ari)[1],
            "IsolatedLabelF1": m.isolated_labels_f1(reference, "label", "batch", "Z", **scan),
        }

    def with_our_clusters(self) -> Values:
        """Two Leiden programs draw different random numbers, so values are compared on ours."""
        clusterings = sweep(sparse.csr_array(self.reference.obsp["connectivities"]))
        for resolution, clusters in zip(RESOLUTIONS, clusterings, strict=True):
            self.reference.obs[f"leiden_{resolution}"] = pd.Categorical(clusters)
        return self.with_leiden()

    # scib still calls this function, which pandas 3 dropped.
    @patch.object(pd, "value_counts", lambda x: pd.Series(x).value_counts(), create=True)
    def without_leiden(self) -> Values:
        m, reference = scib.metrics, self.reference
        return {
            "IsolatedLabelASW": m.isolated_labels_asw(reference, "label", "batch", "Z"),
            "labelASW": m.silhouette(reference, "label", "Z"),
            "batchASW": m.silhouette_batch(reference, "batch", "label", "Z"),
            "BatchPCR": m.pcr_comparison(self.logged, reference, "batch", embed="Z"),
            "GraphConnectivity": m.graph_connectivity(reference, "label"),
            "graph-cLISI": m.clisi_graph(reference, "label", "knn"),
            "graph-iLISI": m.ilisi_graph(reference, "batch", "knn"),
            "mLISI": m.ilisi_graph(self.pooled, "batch", "knn"),
            "qLISI": m.ilisi_graph(self.query, "batch", "knn"),
        }


@contextlib.contextmanager
def lisi_program() -> Iterator[None]:
    """Build scib's shortest-path program, as the one in its wheel needs a recent C library."""
    source = Path(scib.__file__).with_name("knn_graph") / "knn_graph.cpp"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "knn_graph", "knn_graph.o")
        program.parent.mkdir()
        subprocess.run(["g++", "-O3", source, "-o", program], check=True)
        with patch.object(scib, "__file__", f"{folder}/__init__.py"):
            yield


def timed(work: Callable[[], Values]) -> tuple[Values, float]:
    start = sum(os.times()[:4])  # With child processes.
    return work(), sum(os.times()[:4]) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=10_000, help="reference and query together")
    parser.add_argument("--dimensions", type=int, default=30)
    parser.add_argument("--ours-only", action="store_true")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    small, atlas = simulate(600, 5), simulate(options.cells, options.dimensions)

    ours(small, METRICS)  # Compiles.
    print(f"{options.cells:,} cells × {options.dimensions} dimensions")
    for name, metrics in ("The 19 scored", SCORED), ("All", METRICS):
        first, later = (timed(partial(ours, atlas, metrics))[1] for _ in range(2))
        print(f"{name}: {later:.2f} s, and {first:.2f} s for the first gene set")
    if options.ours_only:
        return

    with lisi_program(), contextlib.redirect_stdout(io.StringIO()):
        Peer(small).without_leiden()  # Compiles.
        peer = Peer(atlas)
        (others, for_others), (own, for_leiden) = map(
            timed, (peer.without_leiden, peer.with_leiden)
        )
        theirs = others | peer.with_our_clusters()
    for metrics, their_seconds in (others, for_others), (theirs, for_others + for_leiden):
        found, seconds = timed(partial(ours, atlas, metrics))
        print(f"{len(metrics)} in common: {seconds:.2f} s, and scib {their_seconds:.2f} s")
    table = pd.DataFrame({"ours": found, "scib": theirs, "scib, its own Leiden": own})
    table["difference"] = (table["ours"] - table["scib"]).abs()
    print(table.to_string(na_rep=""))
    if apart := list(table.index[~(table["difference"] < TOLERANCE)]):
        sys.exit(f"These differ: {', '.join(apart)}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
