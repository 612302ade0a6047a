"""Every metric beside scikit-learn, scanpy or scib-metrics, on the mouse pancreas."""

import anndata
import numpy as np
import pandas as pd
import pytest
import scanpy
import scib_metrics
from scib_metrics.nearest_neighbors import NeighborsResults
from scib_metrics.utils import _diffusion_nn
from scipy.sparse import csr_matrix
from scipy.stats import mannwhitneyu
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from bench.metrics.embedding.clustering import RESOLUTIONS
from bench.numerics.affinities import umap_graph
from bench.numerics.leiden import leiden
from bench.numerics.neighbours import nearest_neighbours


def exact_neighbours(points, n_neighbors):
    points = points.astype(np.float64)
    search = NearestNeighbors(n_neighbors=min(n_neighbors, len(points)), algorithm="kd_tree")
    distances, indices = search.fit(points).kneighbors(points)
    return NeighborsResults(indices=indices, distances=distances.astype(np.float32))


@pytest.fixture(scope="module")
def points(pancreas):
    return np.asarray(pancreas.obsm["X_pca"], dtype=np.float32)


@pytest.fixture(scope="module")
def labels(pancreas):
    return pd.factorize(pancreas.obs["label"])[0]


@pytest.fixture(scope="module")
def batches(pancreas):
    return pd.factorize(pancreas.obs["batch"])[0]


@pytest.fixture(scope="module")
def ours(scores, points, labels, batches):
    return scores(points, labels, batches)


@pytest.fixture(scope="module")
def neighbours(points):
    return exact_neighbours(points, 90)


@pytest.fixture(scope="module")
def graph(points):
    return umap_graph(nearest_neighbours(points, 15))


@pytest.fixture(scope="module")
def five_types(scores, points, labels, batches):
    """Types of 894, 139, 41, 10 and 6 cells: scib-metrics compiles for seconds for each size."""
    kept = np.isin(np.bincount(labels), [894, 139, 41, 10, 6])[labels]
    arrays = points[kept], pd.factorize(labels[kept])[0], batches[kept]
    assert arrays[1].max() == 4
    return scores(*arrays), *arrays


def test_neighbours(points, neighbours):
    found = nearest_neighbours(points, 90)
    np.testing.assert_array_equal(found.indices, neighbours.indices)
    np.testing.assert_allclose(found.distances, neighbours.distances, rtol=1e-6)


def test_asw(ours, points, labels):
    widths = metrics.silhouette_samples(points.astype(np.float64), labels)
    assert ours["ASW"].value == pytest.approx(widths.mean(), abs=1e-6)
    by_label = pd.Series(widths).groupby(labels).mean()
    np.testing.assert_allclose(ours["ASW"].per_label, by_label, atol=1e-6)


def test_knn_accuracy(ours, points, labels):
    assert np.bincount(labels).min() >= 5
    credit, plain, shared = np.empty(len(labels)), [], []
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(points, labels):
        model = KNeighborsClassifier(5).fit(points[train], labels[train])
        votes = model.predict_proba(points[test])
        winners = votes == votes.max(axis=1, keepdims=True)
        credit[test] = winners[np.arange(len(test)), labels[test]] / winners.sum(axis=1)
        plain.append(model.score(points[test], labels[test]))
        shared.append(credit[test].mean())
    assert ours["Acc@kNN"].value == pytest.approx(np.mean(plain), abs=0.005)
    assert ours["Acc@kNN"].value == pytest.approx(np.mean(shared))
    np.testing.assert_allclose(ours["Acc@kNN"].per_label, pd.Series(credit).groupby(labels).mean())


def test_graph_connectivity(ours, neighbours, labels):
    expected = scib_metrics.graph_connectivity(neighbours.subset_neighbors(15), labels)
    assert ours["GC"].value == pytest.approx(expected)


@pytest.mark.parametrize("cells", [None, 60])
def test_clisi_and_ilisi(scores, points, labels, batches, cells):
    # All components leave cLISI at its ceiling, where any formula would agree.
    points, labels, batches = points[:cells, 2:5], labels[:cells], batches[:cells]
    ours, neighbours = scores(points, labels, batches), exact_neighbours(points, 90)
    assert ours["cLISI"].value < 0.999
    assert ours["cLISI"].value == pytest.approx(
        scib_metrics.clisi_knn(neighbours, labels), abs=1e-4
    )
    assert ours["iLISI"].value == pytest.approx(
        scib_metrics.ilisi_knn(neighbours, batches), abs=1e-4
    )


def test_cilisi(five_types):
    ours, points, labels, batches = five_types
    per_label, values = np.full(labels.max() + 1, np.nan), []
    for label in np.unique(labels):
        cells = np.flatnonzero(labels == label)
        if len(cells) >= 10 and (present := len(set(batches[cells]))) > 1:
            inside = exact_neighbours(points[cells], min(90, len(cells) - 1))
            lisi = scib_metrics.lisi_knn(inside, batches[cells], min(30, len(cells) - 1))
            values.append(((lisi - 1) / (present - 1)).clip(0, 1))
            per_label[label] = values[-1].mean()
    assert ours["CiLISI"].value == pytest.approx(np.concatenate(values).mean(), abs=1e-4)
    np.testing.assert_allclose(ours["CiLISI"].per_label, per_label, atol=1e-4)


def test_bras(five_types):
    ours, points, labels, batches = five_types
    expected = scib_metrics.bras(points, labels, batches, chunk_size=len(points))
    assert ours["BRAS"].value == pytest.approx(expected, abs=1e-5)


def test_kbet(five_types, monkeypatch):
    ours, points, labels, batches = five_types
    eigenpairs = _diffusion_nn._compute_eigen

    def with_exact_ones(*arguments, **options):
        """scib-metrics lets an eigenvalue that was rounded off 1 swamp the diffusion map."""
        values, vectors = eigenpairs(*arguments, **options)
        return np.where(values > 1 - 1e-6, 1, values), vectors

    monkeypatch.setattr(_diffusion_nn, "_compute_eigen", with_exact_ones)
    monkeypatch.setattr(scib_metrics.nearest_neighbors, "pynndescent", exact_neighbours)
    # Largest first, or scib-metrics gives later labels a small one's number of eigenvectors.
    by_size = np.argsort(-np.bincount(labels)).argsort()
    expected, table = scib_metrics.kbet_per_label(
        exact_neighbours(points, 50), batches, by_size[labels], return_df=True
    )
    assert ours["kBET"].value == pytest.approx(expected, abs=0.001)
    np.testing.assert_allclose(ours["kBET"].per_label, table["kBET"][by_size], atol=0.003)


def test_umap_graph(graph, points):
    data = anndata.AnnData(obsm={"X_pca": points}, shape=(len(points), 0))
    scanpy.pp.neighbors(data, n_neighbors=15, use_rep="X_pca")
    assert graph.nnz == data.obsp["connectivities"].nnz
    assert abs(graph - data.obsp["connectivities"]).max() < 1e-4


@pytest.mark.parametrize("k", [15, 50])
def test_umap_graph_with_repeated_cells(points, k):
    found = nearest_neighbours(np.repeat(points[:100], np.arange(100) % 20 + 1, axis=0), k)
    expected = NeighborsResults(found.indices, found.distances.astype(np.float32))
    assert abs(umap_graph(found) - expected.knn_graph_connectivities).max() < 1e-4


def test_clusterings_are_scanpys_within_seed_noise(graph, labels):
    data, adjacency = anndata.AnnData(shape=(len(labels), 0)), csr_matrix(graph)
    ours, theirs = leiden(graph, [(seed, 1.0) for seed in range(15)]).values(), []
    for seed in range(15):
        scanpy.tl.leiden(
            data, adjacency=adjacency, flavor="igraph", n_iterations=2, random_state=seed
        )
        theirs.append(data.obs["leiden"].astype(int).to_numpy())
    for measure in (metrics.adjusted_rand_score, metrics.normalized_mutual_info_score):
        samples = [[measure(labels, clusters) for clusters in side] for side in (ours, theirs)]
        assert mannwhitneyu(*samples).pvalue > 0.001


def test_chosen_clustering(ours, graph, labels):
    scan = list(leiden(graph, [(0, resolution) for resolution in RESOLUTIONS]).values())
    nmi = metrics.normalized_mutual_info_score
    assert max(map(max, scan)) >= labels.max()
    best = min(scan, key=lambda found: (abs(found.max() - labels.max()), -nmi(labels, found)))
    assert ours["ARI"].value == pytest.approx(metrics.adjusted_rand_score(labels, best))
    assert ours["NMI"].value == pytest.approx(nmi(labels, best))
    assert ours["HOM"].value == pytest.approx(metrics.homogeneity_score(labels, best))
    assert ours["COM"].value == pytest.approx(metrics.completeness_score(labels, best))
    assert ours["FMI"].value == pytest.approx(metrics.fowlkes_mallows_score(labels, best))
