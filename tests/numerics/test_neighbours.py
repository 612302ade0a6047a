"""The search against every pair measured in double precision, where single precision misleads."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from bench.numerics.neighbours import nearest_neighbours, neighbours_and_silhouettes

CELLS = 700
LABELS = np.arange(CELLS) % 4


def with_outlier(points):
    points[5] = 1e30
    return points


SHAPES = {
    "plain": lambda points: points,
    "single precision": lambda points: points.astype(np.float32),
    "column-major": np.asfortranarray,
    "one dimension": lambda points: points[:, :1],
    "wide": lambda points: np.tile(points, 100),
    "far from the origin": lambda points: points + 1e9,
    "far, in single precision": lambda points: (points + 1e6).astype(np.float32),
    "huge": lambda points: (points * 1e37).astype(np.float32),
    "tiny": lambda points: (points * 1e-40).astype(np.float32),
    "islands": lambda points: points + 1e7 * (LABELS[:, None] // 2),
    "near islands": lambda points: points + 300 * (LABELS[:, None] // 3),
    "outlier": with_outlier,
    "grid": lambda points: points[:, :3].round(),
    "near ties": lambda points: points[:, :3].round() + 1e-9 * points[:, 3:6],
    "copies": lambda points: points[np.maximum(np.arange(CELLS), 149)],
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("k", [1, 15, 90])
def test_search_is_exact(shape, k):
    points = SHAPES[shape](np.random.default_rng(k).normal(size=(CELLS, 10)) + LABELS[:, None])
    pairs = cdist(points, points)
    found, widths = neighbours_and_silhouettes(points, k, LABELS)

    np.testing.assert_array_equal(found.indices[:, 0], np.arange(CELLS))
    assert (np.diff(np.sort(found.indices)) > 0).all()
    np.testing.assert_allclose(found.distances, np.sort(pairs)[:, :k], rtol=1e-13)
    np.testing.assert_allclose(found.distances, np.take_along_axis(pairs, found.indices, 1), 1e-13)
    expected = silhouette_samples(pairs, LABELS, metric="precomputed")
    np.testing.assert_allclose(widths, expected, atol=1e-4)
    np.testing.assert_array_equal(nearest_neighbours(points, k, threads=2).indices, found.indices)


@pytest.mark.parametrize(
    ("cells", "n_labels", "k"), [(2, 2, 2), (320, 3, 5), (641, 400, 33), (1000, 2, 500)]
)
def test_labels_and_lists_may_straddle_tiles(cells, n_labels, k):
    points = np.random.default_rng(0).normal(size=(cells + 1, 3))
    labels, pairs = 2 * (np.arange(cells + 1) % n_labels), cdist(points, points)
    found, widths = neighbours_and_silhouettes(points, k, labels)
    np.testing.assert_array_equal(found.indices, pairs.argsort()[:, :k])
    expected = silhouette_samples(pairs, labels, metric="precomputed")
    np.testing.assert_allclose(widths, expected, atol=1e-5)
    np.testing.assert_array_equal(
        neighbours_and_silhouettes(points, k, labels, threads=3)[1], widths
    )


@pytest.mark.parametrize("exponent", [-900, 900])
def test_squares_beyond_double_precision(exponent):
    points = np.random.default_rng(0).normal(size=(100, 5))
    plain, scaled = (nearest_neighbours(np.ldexp(points, power), 10) for power in (0, exponent))
    np.testing.assert_array_equal(scaled.indices, plain.indices)
    np.testing.assert_array_equal(scaled.distances, np.ldexp(plain.distances, exponent))


def test_k_shrinks_to_the_cells_there_are():
    found = nearest_neighbours(np.array([[0.0, 0.0], [3.0, 4.0], [0.0, 1.0]]), 90)
    assert found.indices.tolist() == [[0, 2, 1], [1, 2, 0], [2, 0, 1]]
    assert found.distances[0].tolist() == [0, 1, 5]


def test_ties_favour_no_row():
    chosen = nearest_neighbours(np.zeros((1000, 2)), 21).indices[:, 1:]
    assert np.bincount(chosen.ravel()).max() < 45
    assert (chosen // 100 == np.arange(1000)[:, None] // 100).mean() == pytest.approx(0.1, abs=0.01)


def test_memory_never_holds_all_pairs():
    points = np.random.default_rng(0).normal(size=(6000, 4))
    nearest_neighbours(points[:20], 15)
    tracemalloc.start()
    nearest_neighbours(points, 15)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(points) ** 2 / 4
