import numpy as np
import pytest

from bench.metrics.embedding.suite import score_embedding


@pytest.fixture(scope="session")
def scores():
    """Score an embedding, whatever its labels and batches are called: metric → Score."""

    def by_first_appearance(values):
        _, first, codes = np.unique(values, return_index=True, return_inverse=True)
        return first.argsort().argsort()[codes]

    def scores(points, labels, batches=None, **options):
        batches = None if batches is None else by_first_appearance(batches)
        found = score_embedding(points, by_first_appearance(labels), batches, **options)
        return {score.metric: score for score in found}

    return scores


@pytest.fixture(scope="session")
def blobs():
    """Overlapping cell types with a batch effect. Cells are sorted by type, as ids often are."""

    def blobs(cells=300, dimensions=8, seed=0):
        random = np.random.default_rng(seed)
        labels = np.sort(random.choice(3, cells, p=[0.6, 0.25, 0.15]))
        batches = np.arange(cells) % 3
        points = 0.8 * random.normal(size=(3, dimensions))[labels]
        points += 0.3 * random.normal(size=(3, dimensions))[batches]
        return points + random.normal(size=(cells, dimensions)), labels, batches

    return blobs
