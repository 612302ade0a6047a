"""Scores of inputs too large to compute in full, with the sizes lowered to suit a test."""

import numpy as np
import pytest

from bench.metrics.embedding import clustering, estimates, suite
from bench.metrics.embedding.catalog import METRICS

CELLS = 6_000


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(suite, "MOST_EXACT_CELLS", CELLS - 1)
    monkeypatch.setattr(estimates, "SILHOUETTE_CELLS", 3_000)
    monkeypatch.setattr(estimates, "MIXING_CELLS", 0)
    monkeypatch.setattr(estimates, "FEWEST_FOR_MIXING", 1_500)


def values(found):
    return {metric: score.value for metric, score in found.items()}


def test_estimates_are_near_the_exact_values_and_say_what_they_are(scores, blobs):
    cells = blobs(CELLS)
    estimated, exact = scores(*cells), scores(*cells, exact=True)
    for metric in METRICS:
        allowed = 0.1 if METRICS[metric].family == "clustering" else 0.01  # As seeds differ.
        assert estimated[metric].value == pytest.approx(exact[metric].value, abs=allowed)
        assert ("estimate" in estimated[metric].note) == (metric != "BRAS")
        assert not exact[metric].note
    for metric in "ASW", "kBET", "CiLISI":
        assert estimated[metric].value != exact[metric].value
        np.testing.assert_allclose(estimated[metric].per_label, exact[metric].per_label, atol=0.03)
    assert values(scores(*cells, threads=3)) == values(estimated)


def test_up_to_the_limit_nothing_is_estimated(scores, blobs, monkeypatch):
    monkeypatch.setattr(suite, "MOST_EXACT_CELLS", 300)
    found = scores(*blobs(300))
    assert values(found) == values(scores(*blobs(300), exact=True))
    assert not any(score.note for score in found.values())


@pytest.mark.parametrize("limit", [100, 1_000])
def test_progress_rises_to_the_end_of_each_long_step(scores, blobs, monkeypatch, limit):
    monkeypatch.setattr(suite, "MOST_EXACT_CELLS", limit)
    shares = {}
    scores(*blobs(1_000), progress=lambda step, share: shares.setdefault(step, []).append(share))
    assert list(shares)[:2] == ["Finding neighbours", "Clustering"]
    for step in "Finding neighbours", "kBET", "CiLISI":
        assert (shares[step][0], shares[step][-1]) == (0, 1)
    assert all(each == sorted(each) for each in shares.values())


@pytest.mark.parametrize("n_labels", [2, 9, 17, 31, 40])
def test_skipping_finds_the_same_clustering_in_fewer_runs(monkeypatch, n_labels):
    labels, tried = np.arange(200) % n_labels, []

    def leiden(graph, runs, **options):
        tried.extend(runs)
        return {run: np.arange(200) % (1 + round(10 * run[1])) for run in runs}

    monkeypatch.setattr(clustering, "leiden", leiden)
    chosen = clustering.choose_clusterings(None, labels, [0], skipping=True)[0]
    assert len(tried) < 20
    np.testing.assert_array_equal(chosen, clustering.choose_clusterings(None, labels, [0])[0])
