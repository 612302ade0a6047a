import numpy as np
import pandas as pd
import pytest

from bench.datasets.catalog import dataset_cards
from bench.tracks.embedding.ranking import standings

OF_OWN_STUDIES = list({card.study: card.id for card in dataset_cards().values()}.values())


def ranks_of(method, ranks, baseline_ranks=np.nan, datasets=None, in_field=True):
    return pd.DataFrame(
        {
            "dataset": datasets or OF_OWN_STUDIES[: len(ranks)],
            "method": method,
            "method_type": "integration",
            "aggregate_rank": ranks,
            "in_field": in_field,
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


def test_five_labellings_of_a_users_file_earn_no_verdict():
    own = [f"mine-label-{index}" for index in range(5)]
    table = standings(
        pd.concat([ranks_of("a", [1] * 5, 2, own), ranks_of("harmony", [2] * 5, datasets=own)])
    )
    assert table["verdict"][0] == "too few" and table["tier"].isna().all()


def test_a_partial_method_has_a_position_in_no_view():
    partial = ranks_of("x", [1.5], in_field=False)
    ranks = pd.concat([ranks_of("a", [1, 2]), ranks_of("b", [2, 1]), partial])
    for view in (ranks, ranks[ranks["dataset"] == OF_OWN_STUDIES[0]]):
        table = standings(view).set_index("method")
        assert table.index.tolist() == ["a", "b", "x"]
        assert table.loc["x", ["position", "would_be"]].tolist() == [pd.NA, 2]
