import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from bench.metrics.crafted.separation import separation


@pytest.mark.parametrize("shift", [0, 0.5, 1.5])
def test_it_is_the_rescaled_share_among_scikit_learns_neighbours(shift):
    crafted = np.arange(200) < 60
    points = np.random.default_rng(0).normal(size=(200, 8)) + shift * crafted[:, None]
    nearest = NearestNeighbors(n_neighbors=10).fit(points).kneighbors(return_distance=False)
    share, chance = crafted[nearest[crafted]].mean(), 59 / 199
    assert separation(points, crafted) == pytest.approx((share - chance) / (1 - chance))


@pytest.mark.parametrize("size", [6, 15, 90])
def test_chance_is_zero_even_in_a_host_of_two_clusters(size):
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 5)) + 20 * (np.arange(300) < 40)[:, None]
    values = [separation(points, random.permutation(300) < size) for _ in range(100)]
    assert abs(np.mean(values)) < 0.015


def test_a_group_too_small_to_fill_ten_neighbours_still_reaches_one():
    crafted = np.arange(100) < 5
    points = np.random.default_rng(0).normal(size=(100, 3)) + 50 * crafted[:, None]
    assert separation(points, crafted) == pytest.approx(1)


def test_identical_cells_are_not_separated_by_their_order():
    assert abs(separation(np.zeros((400, 3)), np.arange(400) < 120)) < 0.15
