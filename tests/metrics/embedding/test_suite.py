"""Properties of the whole suite, and the inputs that crash or mislead other scorers."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from bench.metrics.embedding import batch
from bench.metrics.embedding.catalog import METRICS
from bench.metrics.embedding.suite import score_embedding

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MIXING = {"kBET", "BRAS", "CiLISI", "iLISI"}


def having(status, found):
    return {metric for metric, score in found.items() if score.status == status}


def values(found, without=()):
    return {metric: score.value for metric, score in found.items() if metric not in without}


def assert_identical(first, second):
    np.testing.assert_equal([vars(score) for score in first], [vars(score) for score in second])


def assert_well_formed(found, n_labels):
    assert list(found) == list(METRICS)
    for metric, score in found.items():
        card = METRICS[metric]
        if score.status == "ok":
            assert card.low <= score.value <= card.high
        else:
            assert np.isnan(score.value)
            assert score.note
        assert np.shape(score.per_label) == ((n_labels,) if card.per_label else ())


def test_seeds_change_only_seeded_metrics(blobs):
    found = score_embedding(*blobs(), seeds=(7, 3))
    assert [(s.seed, s.metric) for s in found] == [(seed, m) for seed in (7, 3) for m in METRICS]
    changed = {a.metric for a, b in zip(found[:13], found[13:], strict=True) if a.value != b.value}
    assert changed == {metric.id for metric in METRICS.values() if metric.seeded}
    assert_identical(found[13:], score_embedding(*blobs(), seeds=(3,)))


@pytest.mark.parametrize(("seed", "dtype"), [(0, np.float32), (1, np.float64)])
def test_threads_change_nothing(blobs, seed, dtype):
    points, labels, batches = blobs(1100, 30, seed)
    with threadpool_limits(1):
        alone = score_embedding(points.astype(dtype), labels, batches)
    with threadpool_limits(4):
        assert_identical(alone, score_embedding(points.astype(dtype), labels, batches, threads=3))


@pytest.mark.parametrize(("seed", "shift"), [(0, 3.0), (1, -1e3), (2, 1e6)])
def test_translation_changes_only_bras(scores, blobs, seed, shift):
    points, labels, batches = blobs(seed=seed)
    here, there = scores(points, labels, batches), scores(points + shift, labels, batches)
    assert values(there, {"BRAS"}) == pytest.approx(values(here, {"BRAS"}), abs=1e-6)
    assert there["BRAS"].value != pytest.approx(here["BRAS"].value, abs=1e-6)


def test_bras_keeps_its_digits_far_from_the_origin(blobs):
    points, labels, batches = blobs()
    far, further = (batch.bras(points + shift, labels, batches).value for shift in (1e5, 1e10))
    assert further == pytest.approx(far, abs=1e-4)


@pytest.mark.parametrize("scale", [1e-300, 1e-7, 1e307])
def test_scale_changes_nothing(scores, blobs, scale):
    points, labels, batches = blobs()
    expected = pytest.approx(values(scores(points, labels, batches)), abs=1e-6)
    assert values(scores(points * scale, labels, batches)) == expected


def test_callers_state_is_left_alone(blobs):
    arrays = blobs(100)
    for array in arrays:
        array.flags.writeable = False

    def state():
        return threadpool_info(), random.getstate(), np.random.get_state()  # noqa: NPY002

    with threadpool_limits(2), ThreadPoolExecutor(2) as callers:
        before = state()
        first, second = callers.map(lambda _: score_embedding(*arrays, threads=2), range(2))
        np.testing.assert_equal(state(), before)
    assert {score.status for score in first} == {"ok"}
    assert_identical(first, second)


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("catalog", {"numpy", "numba"}),
        ("suite", {"igraph", "jax", "pynndescent", "scanpy", "scipy.stats", "sklearn", "umap"}),
    ],
)
def test_imports_are_light(module, absent):
    script = f"import sys, bench.metrics.embedding.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not absent & set(loaded)


def test_a_metric_fails_alone(scores, blobs, monkeypatch):
    monkeypatch.setattr(batch, "diffusion_map", lambda graph, threads: 1 / 0)
    found = scores(*blobs(100), threads=2)
    assert having("ok", found) == set(METRICS) - {"kBET"}
    assert found["kBET"].note == "ZeroDivisionError: division by zero"
    assert_well_formed(found, 3)


CELLS = np.arange(120)
DESIGNS = {
    "no batches": (CELLS // 40, None, MIXING),
    "one batch": (CELLS // 40, CELLS * 0, MIXING),
    "a batch per label": (CELLS // 40, CELLS // 40, MIXING - {"iLISI"}),
    "labels of one and two cells": (np.digitize(CELLS, [1, 3, 60]), CELLS % 2, set()),
    "a batch of one cell": (CELLS // 40, CELLS == 7, set()),
    "a batch per cell": (CELLS // 40, CELLS, MIXING),
    "60 cells": (CELLS[:60] // 20, CELLS[:60] % 2, set()),
    "ten cells a label": (CELLS[:20] // 10, CELLS[:20] % 2, set()),
    "five cells a label": (CELLS[:20] // 5, CELLS[:20] % 2, {"kBET", "CiLISI"}),
    "one large label": (CELLS < 4, CELLS % 2, {"Acc@kNN"}),
    "three cells": ([0, 0, 1], [0, 1, 0], {"Acc@kNN", *MIXING}),
    "a label per cell": (CELLS[:3], None, {"ASW", "Acc@kNN", *MIXING}),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_labels_and_batches_alone_decide_what_is_undefined(scores, design):
    labels, batches, undefined = DESIGNS[design]
    points = np.random.default_rng(0).normal(size=(len(labels), 4))
    found, collapsed = scores(points, labels, batches), scores(points * 0 + 1, labels, batches)
    assert having("undefined", found) == having("undefined", collapsed) == undefined
    assert having("ok", found) == having("failed", collapsed) == set(METRICS) - undefined
    assert collapsed["ARI"].note == "Every cell has the same embedding."
    assert_well_formed(found, len(set(labels)))
    assert_well_formed(collapsed, len(set(labels)))


def test_a_nearly_collapsed_embedding_scores_as_noise_does(scores):
    labels, batches = np.arange(600) // 150, np.arange(600) // 75 % 2
    points = np.ones((600, 5))
    points[0] = np.arange(5)
    found = scores(points, labels, batches)
    noise = scores(np.random.default_rng(0).normal(size=points.shape), labels, batches)
    for metric in ("ARI", "NMI", "Acc@kNN", "cLISI", "ASW"):
        assert found[metric].value < noise[metric].value + 0.05
    assert found["Acc@kNN"].per_label == pytest.approx(0.25, abs=0.1)


def test_a_cell_type_of_150_identical_cells_is_one_connected_type(scores, blobs):
    points, _, batches = blobs()
    labels = np.arange(300) // 150
    points[:150] = 50
    found = scores(points, labels, batches)
    assert having("ok", found) == set(METRICS)
    assert [found[metric].per_label[0] for metric in ("ASW", "Acc@kNN", "GC")] == [1, 1, 1]


def test_a_zero_vector_scores_nothing_for_bras(scores, blobs):
    points, labels, batches = blobs()
    without = batch.bras(points[1:], labels[1:], batches[1:]).per_label[0]
    points[0] = 0
    found, size = scores(points, labels, batches), np.sum(labels == 0)
    assert having("ok", found) == set(METRICS)
    assert found["BRAS"].per_label[0] == pytest.approx(without * (size - 1) / size)
    assert "zero vector" in found["BRAS"].note

    points[labels == 0] = 0
    assert batch.bras(points, labels, batches).per_label[0] == 0


def test_one_dimension_gives_bras_no_free_pass(scores, blobs):
    points, labels, batches = blobs(dimensions=1)
    assert having("ok", scores(points, labels, batches)) == set(METRICS)
    apart = scores(points + 100 * (1 + batches[:, None]), labels, batches)
    assert having("failed", apart) == {"BRAS"}
    assert "one direction" in apart["BRAS"].note
    assert apart["kBET"].value < 0.05
