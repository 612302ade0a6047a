"""The parts of the metrics, on cases small enough to work by hand or by brute force."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold

from bench.metrics.embedding import batch, clustering, local
from bench.metrics.embedding.lisi import scaled_lisi
from bench.numerics.affinities import lisi_weights
from bench.numerics.neighbours import Neighbours, nearest_neighbours, neighbours_and_silhouettes


def on_a_line(*positions):
    return np.array(positions, dtype=float)[:, None]


def test_silhouettes():
    _, widths = neighbours_and_silhouettes(on_a_line(0, 2, 6, 10, 30), 2, np.array([0, 0, 1, 1, 2]))
    np.testing.assert_allclose(widths, [6 / 8, 4 / 6, 1 / 5, 5 / 9, 0], atol=1e-6)


def test_connectivity_needs_paths_both_ways():
    # 0 ⇄ 1 ← 2, and 3 ⇄ 4.
    neighbours = nearest_neighbours(on_a_line(0, 1, 3, 10, 11), 2)
    result = local.graph_connectivity(neighbours, np.array([0, 0, 0, 1, 1]))
    np.testing.assert_allclose([*result.per_label, result.value], [2 / 3, 1, 5 / 6])


def test_lisi_of_equally_near_neighbours():
    others = (np.arange(5)[:, None] + np.arange(5)) % 5
    neighbours = Neighbours(others, np.tile([0.0, 1, 1, 1, 1], (5, 1)))
    # Shares of 1/2 and 1/2 give a LISI of 2; 3/4 and 1/4 give 1.6.
    values = scaled_lisi(neighbours, [np.array([0, 0, 0, 1, 1])], 2)
    np.testing.assert_allclose(values, [[1, 1, 1, 0.6, 0.6]])


@pytest.mark.parametrize("power", [0.01, 1, 5, 12])
def test_lisi_weights_reach_the_perplexity(power):
    weights = lisi_weights(np.sort(np.random.default_rng(0).random((200, 90)) ** power), 30)
    entropies = -(weights * np.log(np.maximum(weights, 1e-300))).sum(axis=1)
    np.testing.assert_allclose(entropies, np.log(30), atol=1e-5)


def test_bras():
    east, north = [2.0, 0.0], [0.0, 5.0]
    points = np.array([east, north, east, east, east, east, north, north, east, north])
    labels, batches = np.repeat([0, 1, 2], [4, 4, 2]), np.array([0, 0, 1, 1] * 2 + [0, 1])
    # Label 0 has (a, b) = (1, 0), (1, 1), (0, 1/2) and (0, 1/2). Label 1's batches lie apart.
    result = batch.bras(points, labels, batches)
    np.testing.assert_allclose([*result.per_label, result.value], [1 / 4, 0, np.nan, 1 / 8])


@pytest.mark.parametrize(
    ("batches", "expected"), [(np.arange(60) % 2, 1), (np.arange(60) // 30, 12 / 60)]
)
def test_kbet_on_a_ring(batches, expected):
    angles = np.arange(60) / 60 * 2 * np.pi
    neighbours = nearest_neighbours(np.column_stack([np.cos(angles), np.sin(angles)]), 5)
    # Of 11 neighbours, 9 or more from one batch fail the test: all but 3 each side of a border.
    value = batch.kbet(neighbours, np.zeros(60, int), batches).value
    assert value == expected


@pytest.mark.parametrize(
    ("sizes", "batches"),
    [([20, 20, 20], np.arange(60) % 2), ([55, 5], np.arange(60) >= 55)],
    ids=["in small pieces", "one batch left"],
)
def test_kbet_of_a_broken_label_is_zero(sizes, batches):
    points = on_a_line(*(np.repeat(np.arange(len(sizes)), sizes) * 1000 + np.arange(60)))
    neighbours = nearest_neighbours(points, 5)
    assert batch.kbet(neighbours, np.zeros(60, int), batches.astype(int)).value == 0


@pytest.mark.parametrize("seed", range(3))
def test_folds_are_those_of_scikit_learn(seed):
    labels = np.append([0, 1, 2], np.random.default_rng(seed).integers(3, size=50))
    folds = local.stratified_folds(labels, seed)
    splits = StratifiedKFold(5, shuffle=True, random_state=seed).split(labels, labels)
    for fold, (_, test) in enumerate(splits):
        np.testing.assert_array_equal(np.flatnonzero(folds == fold), test)


def test_rare_labels_neither_vote_nor_crowd_out_voters():
    labels = np.append(np.repeat([0, 1], 10), 2 + np.arange(400) // 2)
    points = 10.0 * (labels[:, None] % 2) + np.random.default_rng(0).random((420, 2))
    result = local.knn_accuracy(points, nearest_neighbours(points, 90), labels, 0)
    assert result.value == 1
    np.testing.assert_array_equal(result.per_label, [1, 1] + [np.nan] * 200)


@pytest.mark.parametrize("n_clusters", [1, 2, 7, 40])
@pytest.mark.parametrize("cells", [40, 200_000])
def test_concordance_is_that_of_scikit_learn(n_clusters, cells):
    labels = np.random.default_rng(0).integers(3, size=cells)
    clusters = np.arange(cells) % n_clusters
    assert clustering.concordance(labels, clusters) == pytest.approx(
        {
            "ARI": metrics.adjusted_rand_score(labels, clusters),
            "NMI": metrics.normalized_mutual_info_score(labels, clusters),
            "HOM": metrics.homogeneity_score(labels, clusters),
            "COM": metrics.completeness_score(labels, clusters),
            "FMI": metrics.fowlkes_mallows_score(labels, clusters),
        },
        abs=1e-12,
    )


def test_scan_goes_on_only_until_there_are_enough_clusters(monkeypatch):
    labels = np.arange(12) // 3
    found = {
        (0, 4.0): np.arange(12) // 2,
        (0, 4.5): labels,  # Not reached: 4.0 already has too many.
        (0, 1.0): np.arange(12) // 4,
        (1, 6.0): labels,
        (2, 0.5): np.arange(12) % 4,
        (2, 0.7): labels,  # As many clusters as 0.5, and a higher NMI.
    }

    def leiden(graph, runs, **options):
        return {run: found.get(run, np.zeros(12, int)) for run in runs}

    monkeypatch.setattr(clustering, "leiden", leiden)
    chosen = clustering.choose_clusterings(None, labels, [0, 1, 2])
    np.testing.assert_array_equal(list(chosen.values()), [found[0, 1.0], labels, labels])
