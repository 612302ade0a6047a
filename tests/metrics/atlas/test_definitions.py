"""Against scikit-learn, SciPy and cases worked by hand."""

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression

from bench.metrics.atlas import bio, cms, density, kbet, mapping, paths
from bench.metrics.atlas.ellipsoid import Ellipsoid
from bench.numerics.affinities import umap_graph
from bench.numerics.neighbours import Neighbours, nearest_neighbours


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_classification(atlas, values):
    model = LogisticRegression(C=np.inf, class_weight="balanced", max_iter=10_000)
    chances = model.fit(atlas.points, atlas.reference.labels).predict_proba(atlas.mapped)
    labels = atlas.query.labels
    seen = np.isin(labels, model.classes_)
    truth, called = labels[seen], model.predict(atlas.mapped[seen])
    names, sizes = np.unique(truth, return_counts=True)
    assert "d" in called and "d" not in truth
    theirs = {
        "Accuracy": metrics.accuracy_score(truth, called),
        "MCC": (metrics.matthews_corrcoef(truth, called) + 1) / 2,
        "AUPRC": metrics.average_precision_score(truth[:, None] == names, chances[seen, :3]),
        "Uncertainty": 1 - np.mean([chances[labels == new].max(axis=1).mean() for new in "xy"]),
    }
    for name, index in ("F1", metrics.f1_score), ("JaccardIndex", metrics.jaccard_score):
        theirs |= {f"{name}-{how}": index(truth, called, average=how) for how in ("micro", "macro")}
        by_label = index(truth, called, labels=names, average=None)
        theirs[f"{name}-rarity"] = np.average(by_label, weights=1 / sizes)
    assert {metric: values[metric] for metric in theirs} == pytest.approx(theirs)


def mahalanobis(points, group, invert=np.linalg.inv):
    return cdist(points, [group.mean(axis=0)], "mahalanobis", VI=invert(np.cov(group.T)))[:, 0]


def test_distances(atlas, values):
    old = {label: atlas.points[atlas.reference.labels == label] for label in "abcd"}
    new = {label: atlas.mapped[atlas.query.labels == label] for label in "abcxy"}
    radii = {label: np.quantile(mahalanobis(own, own), 0.9) for label, own in old.items()}
    inside = [mahalanobis(new[label], old[label]) <= radii[label] for label in "abc"]
    strangers = np.array([mahalanobis(np.vstack([new["x"], new["y"]]), old[k]) for k in "abcd"])
    beyond = [cell.min() > radii["abcd"[cell.argmin()]] for cell in strangers.T]

    def remoteness(label, others):
        centres = [old[other].mean(axis=0) for other in others]
        own = new[label]
        return min(1, mahalanobis(centres, own).min() / mahalanobis(own, own).max())

    theirs = {  # "c" and "y" have fewer than 12 query cells.
        "cellDist": np.concatenate(inside).mean(),
        "labelDist": 1 - (remoteness("a", "a") + remoteness("b", "b")) / 2,
        "unseenCellDist": np.mean(beyond),
        "unseenLabelDist": remoteness("x", "abcd"),
    }
    assert all(0 < value < 1 for value in theirs.values())
    assert {metric: values[metric] for metric in theirs} == pytest.approx(theirs)


def test_a_label_with_fewer_cells_than_dimensions_uses_the_pseudo_inverse():
    group, others = np.random.default_rng(0).normal(size=(2, 20, 30))
    ellipsoid = Ellipsoid(group)
    theirs = mahalanobis(others, group, lambda matrix: np.linalg.pinv(matrix, 1e-10))
    assert ellipsoid.distances(others) == pytest.approx(theirs)
    assert ellipsoid.radius == pytest.approx(19 / np.sqrt(20))  # Whitened, they form a simplex.


def test_a_collapsed_label_holds_only_its_own_point():
    ellipsoid = Ellipsoid(np.full((7, 2), 0.1))
    assert ellipsoid.distances(np.array([[0.1, 0.1], [0.1, 0.2]])).tolist() == [0, np.inf]
    assert [ellipsoid.remoteness(np.array([[0.1, y]])) for y in (0.1, 0.2)] == [0, 1]


def test_knn_correlation(atlas, values):
    means = []
    for batch in 0, 1:
        counts = atlas.query.counts[atlas.query.batches == batch].toarray()
        logged = np.log1p(1e4 * counts / counts.sum(axis=1, keepdims=True))
        spaces = PCA(20, svd_solver="full").fit_transform(logged), atlas.mapped[batch::2]
        before, after = (cdist(points, points) for points in spaces)
        nearest = before.argsort(axis=1)[:, 1:100]
        rho = [stats.spearmanr(before[i, row], after[i, row])[0] for i, row in enumerate(nearest)]
        means.append((np.mean(rho) + 1) / 2)
    assert values["kNNcorr"] == pytest.approx(np.mean(means), abs=1e-5)


def test_a_query_batch_mapped_to_one_point_has_no_correlation(atlas):
    assert mapping.knn_correlation(np.ones_like(atlas.mapped), atlas.split.query_orders) == 0


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("decimals", [0, 12])
def test_anderson_darling_with_and_without_ties(decimals):
    random = np.random.default_rng(0)
    points = random.normal(scale=2, size=(150, 2)).round(decimals)
    batches = random.choice(4, 150, p=[0.45, 0.3, 0.15, 0.1])
    neighbours = nearest_neighbours(points, 81)
    counts, ours = cms.anderson_darling(neighbours, batches)
    assert len(set(counts)) > 1
    for cell in range(0, 150, 5):
        groups, distances = batches[neighbours.indices[cell, 1:]], neighbours.distances[cell, 1:]
        samples = [distances[groups == b] for b in range(4) if (groups == b).sum() > 10]
        theirs = [stats.anderson_ksamp(samples, midrank=mid).statistic for mid in (False, True)]
        assert ours[cell] == pytest.approx(theirs)


def test_cms_rejects_a_lone_batch_and_skips_a_coinciding_one():
    def p_value(groups, distances):
        indices = np.arange(len(groups) + 1)[None]
        neighbours = Neighbours(indices, np.array([[0.0, *distances]]))
        return cms.mixing_p_values(neighbours, np.array([0, *groups]))[0]

    assert p_value([0, 1] * 11, range(1, 23)) == pytest.approx(0.25)
    assert p_value([0] * 11 + [1] * 11, range(1, 23)) == pytest.approx(0.01)
    assert p_value([0, 1] * 10 + [0, 0], range(1, 23)) == 0
    assert np.isnan(p_value([0] * 11 + [1] * 11, [0] * 11 + [*range(1, 12)]))


def test_paths_are_the_shortest(atlas):
    graph = umap_graph(nearest_neighbours(atlas.points, 15))
    ours, theirs = paths.nearest_by_path(graph, 90), dijkstra(graph)
    assert ours.distances == pytest.approx(np.sort(theirs)[:, :91])
    assert ours.distances == pytest.approx(np.take_along_axis(theirs, ours.indices, axis=1))
    assert all(len(set(row)) == 91 for row in ours.indices)


@pytest.mark.parametrize(("island", "mixed"), [(90, 0), (91, 1)])
def test_lisi_needs_90_other_cells_in_reach(island, mixed):
    graph = sparse.csr_array(np.kron(np.eye(2), 1 - np.eye(island)))
    [lisi] = paths.graph_lisi(graph, [np.arange(2 * island) % 2])
    assert lisi == mixed


def test_balanced_indices():
    # Rows of 12 and 4 cells are rescaled to 8: 7.3 and 0.7 are truncated, and 1 and 3 doubled.
    table, balanced = np.array([[11, 1], [1, 3]]), [7, 0, 2, 6]
    labels, clusters = np.repeat([0, 0, 1, 1], balanced), np.repeat([0, 1, 0, 1], balanced)
    assert bio.balanced_nmi(table) == pytest.approx(metrics.v_measure_score(labels, clusters))
    # Squares sum to 89 in the table, 113 by label and 117 by cluster, and there are 16 cells.
    tp, fn, fp, tn = 73, 24, 28, 115
    assert bio.balanced_ari(table) == pytest.approx(
        2 * (tp * tn - fn * fp) / (97 * 139 + 101 * 143)
    )
    assert bio.balanced_nmi(np.array([[12], [4]])) == 0
    assert bio.balanced_nmi(np.diag([12, 4])) == pytest.approx(1)
    assert bio.balanced_ari(np.diag([12, 4])) == 1


def test_all_labels_are_isolated_if_every_batch_has_them():
    assert bio.isolated_labels(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])).all()


def test_connectivity_counts_only_edges_within_a_label():
    chain = sparse.csr_array(np.eye(6, k=1) + np.eye(6, k=-1))
    assert bio.graph_connectivity(chain, np.array([0, 0, 0, 1, 1, 0])) == (3 / 4 + 1) / 2


@pytest.mark.parametrize("scale", [1e-40, 1, 1e40])
def test_density_factors_at_any_scale(scale):
    # The bandwidths are 1, 1 and 2. Only the last cell lies beyond its neighbour's, at twice it.
    points, neighbours = scale * np.array([[0.0], [1.0], [3.0]]), np.array([[1], [0], [1]])
    expected = [0.667, 0.667, round(1 / (np.exp(-2) / np.exp(-0.5) + 0.5), 3)]
    assert density.density_factors(points, neighbours, 30).tolist() == expected


def test_a_bandwidth_of_zero_leaves_the_cells_near_it_without_a_density():
    points = np.array([[0.0], [0.0], [1.0], [10.0], [11.0]])
    factors = density.density_factors(points, np.array([[1], [0], [1], [4], [3]]), 1)
    assert np.isnan(factors).tolist() == [True, True, True, False, False]


def test_kbet_tests_each_neighbourhood_against_the_whole_label():
    # Five cells far away, which the graph cuts off, come first: the rest keep their own batches.
    random = np.random.default_rng(0)
    batches = np.r_[[0] * 5, random.integers(2, size=200)]
    points = random.normal(size=(205, 3)) + 0.8 * batches[:, None]
    points[:5] += 100
    neighbours = nearest_neighbours(points, 5)
    near = 5 + kbet.diffusion_neighbours(umap_graph(neighbours, np.arange(5, 205)), 25)
    observed = np.stack([(batches[near] == batch).sum(axis=1) for batch in (0, 1)])
    p_values = stats.chisquare(observed, 25 * np.bincount(batches)[:, None] / 205).pvalue
    assert 0 < (p_values >= 0.05).mean() < 1
    assert kbet.graph_kbet(neighbours, np.zeros(205, int), batches) == (p_values >= 0.05).mean()


def test_kbet_rejects_a_label_in_fragments():
    points = np.arange(100)[:, None] // 20 * 100 + np.random.default_rng(0).normal(size=(100, 2))
    batches = np.arange(100) % 2
    assert kbet.graph_kbet(nearest_neighbours(points, 15), np.zeros(100, int), batches) == 0


def test_reconstruction(atlas, score):
    def scored(distances):
        return score(atlas, ["Reconstruction"], reconstruction=distances)["Reconstruction"]

    assert scored(np.array([0.2, 0.6])).value == pytest.approx(0.8)
    assert scored(None).status == "undefined"
    assert scored(np.array([])).status == scored(np.array([np.nan])).status == "failed"
