"""What holds for any input: a value in [0, 1] or a reason, whatever the names, order or threads."""

import subprocess
import sys
from copy import copy

import numpy as np
import pytest

from bench.errors import BenchError, Unavailable
from bench.metrics.atlas import classification, cycle
from bench.metrics.atlas.catalog import CATEGORIES, METRICS, SCORED
from bench.metrics.atlas.split import LabelledCounts, SplitCounts
from bench.metrics.atlas.suite import score_atlas
from bench.metrics.embedding import catalog as embedding

pytestmark = pytest.mark.filterwarnings("error")

LABELS = {"a": 70, "b": 50}


def in_category(name):
    return {metric.id for metric in METRICS.values() if metric.family == name}


def without_value(scores, status="undefined"):
    """Those with this status, but for the two that need more than these tests' atlases give."""
    for each in scores.values():
        assert 0 <= each.value <= 1 if each.status == "ok" else each.note and np.isnan(each.value)
        assert "Error" not in each.note
    found = {metric for metric, each in scores.items() if each.status == status}
    return found - {"CellCycle", "Reconstruction"}


def test_catalog():
    assert len(METRICS) == 37
    assert [len(in_category(name) & set(SCORED)) for name in CATEGORIES] == [3, 6, 4, 3, 3]
    assert [each.weight for each in CATEGORIES.values()] == [1 / 4] * 2 + [1 / 6] * 3
    assert not METRICS.keys() & embedding.METRICS.keys()


def test_imports_stay_light():
    code = (
        "import sys, bench.metrics.atlas.catalog; assert 'numba' not in sys.modules; "
        "import bench.metrics.atlas.suite; assert not {'scanpy', 'scib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_scored_metrics_are_the_default(atlas, values):
    scores = score_atlas(atlas.split, atlas.points, atlas.mapped, threads=3)
    assert {each.metric: each.value for each in scores} == {key: values[key] for key in SCORED}


def test_milo_has_a_value_for_each_unseen_label(atlas, score):
    milo = score(atlas, ["MILO"])["MILO"]
    assert atlas.split.label_names[~np.isnan(milo.per_label)].tolist() == ["x", "y"]
    assert milo.value == np.nanmean(milo.per_label)


def test_names_storage_and_threads_change_nothing(atlas, score, values):
    def renamed(cells):
        labels = np.array([f"type {ord('z') - ord(label)}" for label in cells.labels], object)
        return LabelledCounts(
            cells.counts.toarray(), labels, np.char.mod("donor %d", 9 - cells.batches)
        )

    other, state = copy(atlas), np.random.get_state()[1].copy()  # noqa: NPY002
    other.split = SplitCounts(renamed(atlas.reference), renamed(atlas.query))
    other.points, other.mapped = atlas.points.copy(), np.asfortranarray(atlas.mapped)
    found = {metric: each.value for metric, each in score(other, threads=2).items()}
    assert found == pytest.approx(values, abs=1e-6, nan_ok=True)
    assert (other.points == atlas.points).all()
    assert (np.random.get_state()[1] == state).all()  # noqa: NPY002


@pytest.mark.parametrize(
    ("reference", "query", "options", "undefined"),
    [
        (LABELS, LABELS | {"x": 20}, {}, set()),
        (LABELS, LABELS | {"x": 20}, {"batches": (1, 2)}, in_category("batch")),
        (LABELS, LABELS | {"x": 20}, {"batches": (1, 1)}, in_category("batch") | {"MILO"}),
        (LABELS, LABELS | {"x": 20}, {"width": 1, "genes": 3}, set()),
        (LABELS, LABELS, {}, in_category("unseen")),
        (LABELS, {"x": 99}, {}, in_category("classification") | {"cellDist", "labelDist"}),
        (LABELS, {"a": 30, "x": 30}, {}, {"MCC", "AUPRC", "qLISI"}),
        (
            {"a": 80, "b": 20, "c": 1},
            {"a": 59, "b": 20, "c": 1, "x": 20},
            {"width": 30},
            {"labelDist", "unseenLabelDist"},
        ),
        (
            {"a": 100},
            {"a": 80, "x": 20},
            {},
            in_category("classification")
            | {"Uncertainty"}
            | in_category("bio") - {"ldfDiff", "GraphConnectivity", "LocalStructure", "CellCycle"},
        ),
    ],
)
def test_the_split_decides_what_is_undefined(simulate, score, reference, query, options, undefined):
    scores = score(simulate(reference, query, **options))
    assert without_value(scores) == undefined
    assert not without_value(scores, "failed")


def test_one_query_batch_scores_1(simulate, score):
    assert score(simulate(LABELS, LABELS, batches=(2, 1)), ["qLISI"])["qLISI"].value == 1


@pytest.mark.parametrize("seed", range(8))
def test_tiny_atlases_never_fail(simulate, score, seed):
    random = np.random.default_rng(seed)
    reference, query = (
        dict(zip(each, random.integers(1, 9, 2), strict=True)) for each in ("ab", "ax")
    )
    atlas = simulate(reference, query, batches=random.integers(1, 5, 2), genes=20, seed=seed)
    assert not without_value(score(atlas), "failed")


@pytest.mark.parametrize("places", [2, 20])
def test_coinciding_cells_give_values_or_reasons(atlas, score, places):
    coarse = copy(atlas)
    coarse.points = atlas.points[np.arange(len(atlas.points)) % places]
    coarse.mapped = atlas.points[np.arange(len(atlas.mapped)) % places]
    assert without_value(score(coarse), "failed") <= {"CMS", "ldfDiff"}


def test_a_constant_embedding_fails(atlas, score):
    flat = copy(atlas)
    flat.points = np.ones_like(atlas.points)
    assert without_value(score(flat, SCORED), "failed") == set(SCORED)


def test_a_metric_fails_alone(atlas, score, monkeypatch):
    monkeypatch.setattr(classification, "transfer_labels", lambda *_: 1 / 0)
    scores = score(atlas, ["F1-micro", "cellDist"])
    assert [each.status for each in scores.values()] == ["failed", "ok"]
    assert scores["F1-micro"].note.startswith("ZeroDivisionError")


def test_a_missing_extra_is_no_score(simulate, score, monkeypatch):
    monkeypatch.setattr(cycle, "find_spec", lambda name: None)
    with pytest.raises(Unavailable, match=r"\[cellcycle\]"):
        score(simulate(LABELS, LABELS), ["CellCycle"])


def test_bad_input_is_named(atlas):
    split, points, mapped = atlas.split, atlas.points, atlas.mapped
    with pytest.raises(BenchError, match="Did you mean 'CMS'"):
        score_atlas(split, points, mapped, metrics=["cms"])
    with pytest.raises(BenchError, match="query has 198 cells"):
        score_atlas(split, points, mapped[1:])
    with pytest.raises(BenchError, match="the query's has 5"):
        score_atlas(split, points, mapped[:, 1:])
    with pytest.raises(BenchError, match="not finite"):
        score_atlas(split, points * np.nan, mapped)
    with pytest.raises(BenchError, match="390 cells, 198 labels"):
        SplitCounts(
            LabelledCounts(atlas.reference.counts, atlas.query.labels, atlas.query.batches),
            atlas.query,
        )
