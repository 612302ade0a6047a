import numpy as np
import pandas as pd
import pytest

from bench.metrics.embedding.catalog import FAMILIES
from bench.tracks.embedding.reweighting import biology_and_batch, win_shares


def family_ranks(*rows):
    ranks = pd.DataFrame(rows, columns=["dataset", "method", *FAMILIES])
    return ranks.assign(in_field=ranks["method"] != "partial")


def test_win_shares_match_the_exact_probability():
    # The mixer wins when batch mixing has over half the weight: (1/2)³ of the simplex.
    ranks = family_ranks(("a", "mixer", 2, 2, 2, 1), ("a", "keeper", 1, 1, 1, 2))
    assert win_shares(ranks).to_dict() == pytest.approx({"keeper": 7 / 8, "mixer": 1 / 8}, abs=0.01)


def test_a_tissue_without_batches_decides_no_win():
    ranks = family_ranks(
        *[("a", "mixer", 1, 1, 1, 1), ("a", "idle", 2, 2, 2, 2)],
        *[("single", "mixer", 9, 9, 9, np.nan), ("single", "idle", 1, 1, 1, np.nan)],
    )
    assert win_shares(ranks).to_dict() == {"mixer": 1, "idle": 0}


def test_ties_share_a_win_and_partial_coverage_takes_none():
    ranks = family_ranks(
        *[(dataset, method, 1.5, 1.5, 1.5, np.nan) for dataset in "ab" for method in "xy"],
        ("a", "partial", 1, 1, 1, np.nan),
    )
    assert win_shares(ranks).to_dict() == {"x": 0.5, "y": 0.5}


def test_biology_and_batch_are_over_the_datasets_with_batches():
    ranks = family_ranks(("a", "x", 1, 2, 3, 4), ("single", "x", 9, 9, 9, np.nan))
    assert biology_and_batch(ranks).loc[
        "x", ["biology", "batch", "datasets"]
    ].to_dict() == pytest.approx(
        {"biology": (0.325 + 0.65 + 0.3) / 0.75, "batch": 4, "datasets": 1}
    )
