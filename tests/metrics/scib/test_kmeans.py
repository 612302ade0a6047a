import numpy as np
import pytest
from sklearn.cluster import KMeans

from bench.metrics.scib.kmeans import kmeans_concordance, lloyd


@pytest.mark.parametrize(("cells", "dimensions", "count"), [(40, 1, 2), (700, 8, 5), (900, 70, 20)])
@pytest.mark.parametrize("seed", range(3))
def test_skipping_cells_gives_scikit_learns_clusters(cells, dimensions, count, seed):
    points = np.random.default_rng(seed).normal(size=(cells, dimensions)).astype(np.float32)
    first = points[:: cells // count].copy()
    expected = KMeans(count, init=first, tol=0).fit(points.astype(np.float64)).labels_
    np.testing.assert_array_equal(lloyd(points, first), expected)


def test_fewer_distinct_points_than_labels():
    labels = np.arange(40) % 4
    found = kmeans_concordance((labels // 2)[:, None].astype(float), labels)
    # The two clusters hold one of the labels' two bits.
    assert found["NMI"] == pytest.approx(2 * 1 / (2 + 1))
