"""Batches too small to test have no batch metrics, in either track."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench.metrics.atlas.split import LabelledCounts, SplitCounts
from bench.metrics.atlas.undefined import undefined_metrics
from bench.metrics.embedding.batch import why_untestable
from bench.metrics.embedding.suite import score_embedding

CELLS = np.arange(400)
LABELS = CELLS % 4
MIXING = ["kBET", "BRAS", "CiLISI", "iLISI"]
TOO_SMALL = {
    "400 of 400": CELLS,
    "200 of 200": CELLS // 2,
    "134 of 134": CELLS // 3,
    "40 of 43": np.append(CELLS[:360] // 120, 3 + CELLS[:40]),
}


def mixing_scores(labels, batches):
    points = np.random.default_rng(0).normal(size=(len(labels), 5))
    return score_embedding(points, labels, batches, metrics=MIXING)


@pytest.mark.parametrize("count", TOO_SMALL)
def test_mostly_tiny_batches_are_undefined_with_the_reason(count):
    reason = f"The batches are too small to test: {count} have fewer than 10 cells."
    scores = mixing_scores(LABELS, TOO_SMALL[count])
    assert [(score.status, score.note) for score in scores] == [("undefined", reason)] * 4

    cells = LabelledCounts(np.ones((400, 3)), LABELS, TOO_SMALL[count])
    reasons = undefined_metrics(SplitCounts(cells, cells), 5)
    for metric in ("BatchPCR", "CMS", "graph-iLISI", "batchASW", "Mixing", "graph-kBET", "qLISI"):
        assert reasons[metric] == reason


def test_batches_with_one_cell_of_each_type_are_undefined():
    for score in mixing_scores(CELLS % 20, CELLS // 20):
        assert score.status == "undefined" and "only one of their type" in score.note


@pytest.mark.parametrize(
    "batches",
    [CELLS // 10, np.arange(2400) // 12, np.append(CELLS[:398] // 200, [2, 3])],
    ids=["40 donors", "200 donors", "two stray cells"],
)
def test_many_real_batches_or_a_few_tiny_ones_are_scored(batches):
    scores = mixing_scores(np.arange(len(batches)) % 4, batches)
    assert [score.status for score in scores] == ["ok"] * 4


def test_every_published_dataset_has_batches_large_enough():
    paths = list((Path(__file__).parents[2] / "results").glob("*/*/composition.parquet"))
    assert paths
    for path in paths:
        groups = pd.read_parquet(path)
        cells = groups.loc[groups.index.repeat(groups["cells"])]
        codes = (cells[key].factorize(use_na_sentinel=False)[0] for key in ("label", "batch"))
        assert not why_untestable(*codes), path
