import numpy as np
import pandas as pd
import pytest

from bench.tracks.embedding.ranking import standings


def ranks_of(method, ranks, baseline_ranks=np.nan, datasets=None):
    return pd.DataFrame(
        {
            "dataset": datasets or [f"t{index}" for index in range(len(ranks))],
            "method": method,
            "method_type": "integration",
            "aggregate_rank": ranks,
            "baseline": "harmony",
            "baseline_rank": baseline_ranks,
        }
    )


def test_datasets_of_one_study_are_drawn_together():
    # Both studies average 2, so every resample of whole studies does too.
    row = standings(ranks_of("a", [1, 3, 2], datasets=["pancreas-human", "pancreas-mouse", "skin"]))
    assert row[["low", "high"]].iloc[0].tolist() == [2, 2]


@pytest.mark.parametrize(
    ("leads", "record", "verdict"),
    [
        ([0.5, 0.4, 0.6, 0.5, 0.3, 0.0], (5, 1, 0), "better"),
        ([-0.5, -0.4, -0.6, -0.5, -0.3, -0.1], (0, 0, 6), "worse"),
        ([0.5, -0.4, 0.6, -0.5, 0.3, 0.1], (4, 0, 2), "unclear"),
        ([0.0] * 6, (0, 6, 0), "unclear"),
        ([0.5, 0.4], (2, 0, 0), "too few"),
    ],
)
def test_the_comparison_with_the_baseline_is_paired(leads, record, verdict):
    ranks = np.linspace(2, 9, len(leads))
    row = standings(ranks_of("a", ranks, ranks + leads)).iloc[0]
    assert (row["wins"], row["ties"], row["losses"]) == record
    assert row["lead"] == pytest.approx(np.mean(leads))
    assert row["verdict"] == verdict


def test_partial_methods_follow_until_the_view_is_one_that_they_cover():
    ranks = pd.concat([ranks_of("a", [2, 2]), ranks_of("b", [2, 2]), ranks_of("x", [1])])
    table = standings(ranks)
    assert table["method"].tolist() == ["a", "b", "x"]
    assert table["position"].tolist() == [1, 1, pd.NA]
    covered = standings(ranks[ranks["dataset"] == "t0"])
    assert covered.set_index("method")["position"].to_dict() == {"x": 1, "a": 2, "b": 2}
    assert covered["low"].isna().all()
