import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from bench.numerics.approximate import approximate_neighbours

CELLS, K = 5_000, 20


def shape(name):
    random = np.random.default_rng(0)
    noise = random.normal(size=(CELLS, 30))
    return {
        "noise": noise,
        "path": 0.01 * noise + np.sin(random.random((CELLS, 1)) * np.arange(30)),
        "far apart": noise + 1e5 * random.integers(3, size=(CELLS, 1)),
        "huge": 1e30 * noise[:, :3].astype(np.float32),
        "outliers": noise * np.where(np.arange(CELLS) < 5, 1e6, 1)[:, None],
    }[name]


@pytest.mark.parametrize("name", ["noise", "path", "far apart", "huge", "outliers"])
def test_nearly_all_neighbours_are_found(name):
    points = shape(name)
    found = approximate_neighbours(points, K)
    points, cells = points.astype(float), np.arange(0, CELLS, 10)
    truth = NearestNeighbors(algorithm="kd_tree").fit(points).kneighbors(points[cells], K)[1]
    assert np.mean(list(map(np.isin, truth, found.indices[cells]))) > 0.97
    np.testing.assert_array_equal(found.indices[:, 0], np.arange(CELLS))
    distances = np.linalg.norm(points[found.indices] - points[:, None], axis=2)
    np.testing.assert_allclose(found.distances, distances, rtol=1e-12)
    assert (np.diff(found.distances) >= 0).all()


def test_some_cells_on_several_threads():
    cells = np.random.default_rng(0).permutation(CELLS)[:1_500]
    found = approximate_neighbours(shape("path"), K, cells, threads=3)
    np.testing.assert_array_equal(found.indices[:, 0], cells)
    alone = approximate_neighbours(shape("path"), K, cells)
    np.testing.assert_array_equal(found.indices, alone.indices)


@pytest.mark.parametrize(("cells", "places"), [(3, 2), (40, 1), (1_500, 2), (1_500, 300)])
def test_identical_cells_fill_their_lists_without_repeats(cells, places):
    found = approximate_neighbours((np.arange(cells) % places)[:, None] * np.ones(4), K)
    assert found.indices.shape == (cells, min(K, cells))
    assert (np.diff(np.sort(found.indices)) > 0).all()
    assert 0 <= found.indices.min() <= found.indices.max() < cells
