"""Time the thirteen metrics beside scib-metrics, scanpy and scikit-learn, and compare the values.

python benchmarks/embedding_metrics.py --cells 20000 --dimensions 50 --threads 2
"""

import argparse
import logging
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import anndata
import numpy as np
import pandas as pd
import scanpy
import scib_metrics
from scib_metrics.nearest_neighbors import NeighborsResults
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from threadpoolctl import threadpool_limits

from bench.metrics.catalog import METRICS
from bench.metrics.clustering import FURTHER_RESOLUTIONS, RESOLUTIONS
from bench.metrics.suite import score_embedding

Values = dict[str, float]


def simulate(cells: int, dimensions: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Twenty overlapping cell types of Zipf sizes, in six batches, with variances as in a PCA."""
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, 21)
    labels = pd.factorize(random.choice(20, cells, p=shares / shares.sum()))[0]
    batches = pd.factorize(random.integers(6, size=cells))[0]
    types, effects = random.normal(size=(20, dimensions)), random.normal(size=(6, dimensions))
    points = 0.7 * types[labels] + 0.15 * effects[batches] + random.normal(size=(cells, dimensions))
    return (points / np.sqrt(np.arange(1, dimensions + 1))).astype(np.float32), labels, batches


def ours(points: np.ndarray, labels: np.ndarray, batches: np.ndarray, threads: int) -> Values:
    scores = score_embedding(points, labels, batches, threads=threads)
    return {score.metric: score.value for score in scores}


def exact_neighbours(points: np.ndarray, n_neighbors: int) -> NeighborsResults:
    search = NearestNeighbors(n_neighbors=min(n_neighbors, len(points))).fit(points)
    distances, indices = search.kneighbors(points)
    distances[:, 0] = 0  # UMAP would take a rounding error here for the nearest neighbour.
    return NeighborsResults(indices=indices, distances=distances.astype(np.float32))


def peer(points: np.ndarray, labels: np.ndarray, batches: np.ndarray, threads: int) -> Values:
    """With one shared search, and exact neighbours throughout."""
    # Largest first, or scib-metrics gives later labels a small one's number of eigenvectors.
    labels = np.argsort(-np.bincount(labels)).argsort()[labels]
    with (
        threadpool_limits(threads),
        patch.object(scib_metrics.nearest_neighbors, "pynndescent", exact_neighbours),
    ):
        neighbours = exact_neighbours(points, 90)
        nearest = neighbours.subset_neighbors(15)
        clusters = peer_clustering(nearest, labels)
        folds = StratifiedKFold(5, shuffle=True, random_state=0)
        return {
            "ARI": metrics.adjusted_rand_score(labels, clusters),
            "NMI": metrics.normalized_mutual_info_score(labels, clusters),
            "HOM": metrics.homogeneity_score(labels, clusters),
            "COM": metrics.completeness_score(labels, clusters),
            "FMI": metrics.fowlkes_mallows_score(labels, clusters),
            "Acc@kNN": cross_val_score(KNeighborsClassifier(5), points, labels, cv=folds).mean(),
            "cLISI": scib_metrics.clisi_knn(neighbours, labels),
            "GC": scib_metrics.graph_connectivity(nearest, labels),
            "ASW": metrics.silhouette_score(points, labels),
            "kBET": scib_metrics.kbet_per_label(neighbours.subset_neighbors(50), batches, labels),
            "BRAS": scib_metrics.bras(points, labels, batches),
            "CiLISI": peer_cilisi(points, labels, batches),
            "iLISI": scib_metrics.ilisi_knn(neighbours, batches),
        }


def peer_clustering(neighbours: NeighborsResults, labels: np.ndarray) -> np.ndarray:
    data, graph = anndata.AnnData(shape=(len(labels), 0)), neighbours.knn_graph_connectivities
    scan = []
    for resolution in RESOLUTIONS + FURTHER_RESOLUTIONS:
        if resolution in FURTHER_RESOLUTIONS and max(map(np.max, scan)) >= labels.max():
            break
        scanpy.tl.leiden(data, resolution, adjacency=graph, flavor="igraph", n_iterations=2)
        scan.append(data.obs["leiden"].cat.codes.to_numpy())
    nmi = partial(metrics.normalized_mutual_info_score, labels)
    return min(scan, key=lambda clusters: (abs(clusters.max() - labels.max()), -nmi(clusters)))


def peer_cilisi(points: np.ndarray, labels: np.ndarray, batches: np.ndarray) -> float:
    values = []
    for label in np.unique(labels):
        cells = np.flatnonzero(labels == label)
        if len(cells) >= 10 and (present := len(np.unique(batches[cells]))) > 1:
            inside = exact_neighbours(points[cells], min(90, len(cells) - 1))
            lisi = scib_metrics.lisi_knn(inside, batches[cells], min(30, len(cells) - 1))
            values.append(((lisi - 1) / (present - 1)).clip(0, 1))
    return np.concatenate(values).mean()


def timed(name: str, score: Callable[[], Values]) -> tuple[Values, float, float]:
    """The values, wall seconds, and processor seconds with those of child processes."""
    wall, processor = time.perf_counter(), sum(os.times()[:4])
    values = score()
    wall, processor = time.perf_counter() - wall, sum(os.times()[:4]) - processor
    print(f"{name:<32}{wall:8.1f} s wall {processor:8.1f} s CPU", flush=True)
    return values, wall, processor


def tolerance(metric: str) -> float:
    if METRICS[metric].family == "clustering":
        return 0.1  # The two draw different random numbers, so they differ as two seeds do.
    return 0.02 if metric in ("kBET", "Acc@kNN") else 0.001


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=20_000)
    parser.add_argument("--dimensions", type=int, default=50)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    logging.getLogger("scib_metrics").setLevel(logging.WARNING)
    arguments = *simulate(options.cells, options.dimensions), options.threads

    # JAX compiles anew for each size of label, so a small warm-up spares the peer only part of it.
    for score in (ours, peer):
        score(*simulate(500, options.dimensions), options.threads)
    found, our_wall, our_processor = timed("Cellboard", partial(ours, *arguments))
    for name in ("Peer, new data", "Peer, the same data again"):
        expected, wall, processor = timed(name, partial(peer, *arguments))
        print(f"{'  Cellboard is faster by':<32}{wall / our_wall:8.1f} ×", end="")
        print(f"{processor / our_processor:14.1f} ×")

    table = pd.DataFrame({"Cellboard": found, "peer": expected}, dtype=float)
    table["difference"] = (table["Cellboard"] - table["peer"]).abs()
    table["tolerance"] = table.index.map(tolerance)
    print(table.round(6))
    if not (table["difference"] <= table["tolerance"]).all():
        sys.exit("The values disagree.")


if __name__ == "__main__":
    main()
