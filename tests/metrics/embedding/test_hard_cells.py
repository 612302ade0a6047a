import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from bench.metrics.embedding.hard_cells import hard_and_easy, right_by_line, right_by_vote
from bench.metrics.embedding.local import stratified_folds


def blobs(seed, sizes, gap):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(labels), 4)) + gap * labels[:, None], labels


@pytest.mark.parametrize("seed", range(3))
def test_the_judges_agree_with_scikit_learn(seed):
    points, labels = blobs(seed, [200, 100], gap=0.7)
    voted = KNeighborsClassifier(15).fit(points, labels).predict(None)
    np.testing.assert_array_equal(right_by_vote(points, labels), voted == labels)

    points, labels = blobs(seed, [200, 100, 40], gap=0.7)
    folds = PredefinedSplit(stratified_folds(labels, 0))
    guessed = cross_val_predict(LinearDiscriminantAnalysis(), points, labels, cv=folds)
    assert (right_by_line(points, labels) == (guessed == labels)).mean() > 0.98


def test_the_hard_cells_are_the_mislabelled_ones_of_common_types():
    points, labels = blobs(0, [60, 60], gap=20)
    labels[[3, 70]], labels[[5, 80]] = [1, 0], 2
    hard, easy = hard_and_easy([points, points[:, :1]], labels)
    assert np.flatnonzero(hard).tolist() == [3, 70]
    assert np.flatnonzero(~easy).tolist() == [3, 5, 70, 80]
