"""The thirteen metrics by scib-metrics, scanpy and scikit-learn, with one shared search."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import anndata
import numpy as np
import scanpy
import scib_metrics
from clock import Clock
from scib_metrics.nearest_neighbors import NeighborsResults, pynndescent
from scib_metrics.utils import _diffusion_nn
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from threadpoolctl import threadpool_limits

from bench.metrics.embedding.clustering import FURTHER_RESOLUTIONS, RESOLUTIONS

logging.getLogger("scib_metrics").setLevel(logging.WARNING)
_eigenpairs = _diffusion_nn._compute_eigen


class Peer:
    """Its clock is charged only for warm calls, and for the faster of two searches."""

    def __init__(self, threads: int, try_default_neighbours: bool) -> None:
        self.threads, self.try_default_neighbours = threads, try_default_neighbours
        self.clock = Clock()

    def score(
        self, points: np.ndarray, labels: np.ndarray, batches: np.ndarray
    ) -> dict[str, float]:
        # Largest first, or scib-metrics gives later labels a small one's number of eigenvectors.
        labels = np.argsort(-np.bincount(labels)).argsort()[labels]
        with (
            threadpool_limits(self.threads),
            patch.object(scib_metrics.nearest_neighbors, "pynndescent", self.search),
            patch.object(_diffusion_nn, "_compute_eigen", with_exact_ones),
        ):
            neighbours = self.search(points, 90)
            nearest = neighbours.subset_neighbors(15)
            clusters = chosen_clustering(nearest, labels)
            folds = StratifiedKFold(5, shuffle=True, random_state=0)
            voter = KNeighborsClassifier(5)
            return {
                "ARI": metrics.adjusted_rand_score(labels, clusters),
                "NMI": metrics.normalized_mutual_info_score(labels, clusters),
                "HOM": metrics.homogeneity_score(labels, clusters),
                "COM": metrics.completeness_score(labels, clusters),
                "FMI": metrics.fowlkes_mallows_score(labels, clusters),
                "Acc@kNN": cross_val_score(voter, points, labels, cv=folds).mean(),
                "cLISI": self.warmed(scib_metrics.clisi_knn, neighbours, labels),
                "GC": scib_metrics.graph_connectivity(nearest, labels),
                "ASW": metrics.silhouette_score(points, labels),
                "kBET": self.warmed(kbet, neighbours, labels, batches),
                "BRAS": self.warmed(scib_metrics.bras, points, labels, batches),
                "CiLISI": self.cilisi(points, labels, batches),
                "iLISI": self.warmed(scib_metrics.ilisi_knn, neighbours, batches),
            }

    def warmed(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """JAX compiles anew for each shape, so whatever uses it runs once off the clock."""
        with self.clock.paused():
            np.asarray(function(*arguments))
        return function(*arguments)

    def search(self, points: np.ndarray, n_neighbors: int) -> NeighborsResults:
        """Exact neighbours, for the price of scib-metrics' default ones if those are faster."""
        exact = Clock()
        search = NearestNeighbors(n_neighbors=min(n_neighbors, len(points))).fit(points)
        distances, indices = search.kneighbors(points)
        exact_cost = exact.read()
        if self.try_default_neighbours and len(points) >= 1000:
            with self.clock.paused():
                default = Clock()
                pynndescent(points, n_neighbors, n_jobs=self.threads)
                saving = exact_cost - default.read()
            self.clock.start += saving * (saving[0] > 0)
        distances[:, 0] = 0  # UMAP would take a rounding error here for the nearest neighbour.
        return NeighborsResults(indices=indices, distances=distances.astype(np.float32))

    def cilisi(self, points: np.ndarray, labels: np.ndarray, batches: np.ndarray) -> float:
        values = []
        for label in np.unique(labels):
            cells = np.flatnonzero(labels == label)
            if len(cells) >= 10 and (present := len(np.unique(batches[cells]))) > 1:
                inside = self.search(points[cells], min(90, len(cells) - 1))
                perplexity = min(30, len(cells) - 1)
                lisi = self.warmed(scib_metrics.lisi_knn, inside, batches[cells], perplexity)
                values.append(((lisi - 1) / (present - 1)).clip(0, 1))
        return np.concatenate(values).mean()


def with_exact_ones(*arguments: Any, **options: Any) -> tuple[np.ndarray, np.ndarray]:
    """scib-metrics lets an eigenvalue that was rounded off 1 swamp the diffusion map."""
    values, vectors = _eigenpairs(*arguments, **options)
    return np.where(values > 1 - 1e-6, 1, values), vectors


def kbet(neighbours: NeighborsResults, labels: np.ndarray, batches: np.ndarray) -> float:
    return scib_metrics.kbet_per_label(neighbours.subset_neighbors(50), batches, labels)


def chosen_clustering(neighbours: NeighborsResults, labels: np.ndarray) -> np.ndarray:
    data, graph = anndata.AnnData(shape=(len(labels), 0)), neighbours.knn_graph_connectivities
    scan = []
    for resolution in RESOLUTIONS + FURTHER_RESOLUTIONS:
        if resolution in FURTHER_RESOLUTIONS and max(map(np.max, scan)) >= labels.max():
            break
        scanpy.tl.leiden(data, resolution, adjacency=graph, flavor="igraph", n_iterations=2)
        scan.append(data.obs["leiden"].cat.codes.to_numpy())
    nmi = partial(metrics.normalized_mutual_info_score, labels)
    return min(scan, key=lambda clusters: (abs(clusters.max() - labels.max()), -nmi(clusters)))
