from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bench.ranking.leads import real_leads
from bench.ranking.tiers import Ranking
from bench.report.headline import headline


def ranking(table, **options):
    """From units × entries."""
    return Ranking(pd.DataFrame(table).rename(index="u{}".format).stack(), **options)


def said(board, **options):
    return headline(board, str.upper, command="find out", **options)


@pytest.mark.parametrize("seed", range(8))
def test_two_entries_part_where_the_paired_t_test_parts_them(seed):
    random = np.random.default_rng(seed)
    first, second = random.normal([[0], [1]], 1, (2, 8)) + random.normal(0, 9, 8)
    parted = stats.ttest_rel(first, second).pvalue < 0.05
    assert len(ranking({"a": first, "b": second}).best) == (1 if parted else 2)


def test_an_entry_as_good_as_any_is_seldom_left_out_of_the_top_tier():
    random = np.random.default_rng(0)
    tables = stats.rankdata(random.random((25, 8, 12)), axis=2)
    assert np.mean([len(ranking(table).best) / 12 for table in tables]) >= 0.93


def test_tiers_follow_one_another_in_either_direction():
    table = pd.DataFrame({"a": [1, 2] * 3, "b": [2, 1] * 3, "c": 3, "d": [4, 5] * 3, "e": 4.5})
    for board in (ranking(table), ranking(-table, highest_first=True)):
        assert board.standings["tier"].to_dict() == {"a": 1, "b": 1, "c": 2, "d": 3, "e": 3}


def test_a_real_lead_over_a_baseline_parts_two_tiers():
    table = {"a": [1, 1, 1, 1, 3], "b": [2, 2, 3, 3, 1], "c": [3, 3, 2, 2, 2]}
    assert ranking(table).best == ["a", "b", "c"]
    judged = pd.DataFrame({"verdict": ["worse", "unclear"]}, ["c", "b"])
    assert ranking(table, leads=real_leads(judged, "a")).best == ["a", "b"]


def test_units_of_one_group_are_one_piece_of_evidence():
    table = {"a": [1] * 8, "b": [2] * 8}
    assert ranking(table).best == ["a"]
    for group_of in (lambda unit: str(int(unit[1]) // 2), lambda unit: None):
        board = ranking(table, group_of=group_of)
        assert board.best == ["a", "b"] and board.standings["tier"].isna().all()
        assert "too little evidence" in said(board).answer and said(board).command


def test_agreement_is_spearmans_between_halves():
    table = np.random.default_rng(0).normal(np.arange(7) / 3, 1, (6, 7))
    every_split = [
        stats.spearmanr(table[list(half)].sum(0), np.delete(table, half, 0).sum(0)).statistic
        for half in combinations(range(6), 3)
    ]
    assert ranking(table).agreement == pytest.approx(np.mean(every_split), abs=0.02)
    assert ranking(table[:1]).agreement is None


def test_the_headline_sends_the_reader_to_their_own_data_only_where_halves_disagree():
    steady = said(ranking({"a": [1] * 6, "b": [2] * 6, "c": [3] * 6}))
    assert steady.lines == [
        "A is best, and its lead is real. "
        "Two halves of the datasets agree on the order (correlation 1.00)."
    ]
    fickle = said(ranking({"a": [1, 2, 3] * 2, "b": [2, 3, 1] * 2, "c": [3, 1, 2] * 2}))
    assert fickle.answer == "A, B and C are tied for best."
    assert "the best choice depends on the dataset" in fickle.reliability
    assert fickle.lines[1] == "To find out on yours: find out"


def test_an_outsider_changes_no_headline_and_a_contributed_leader_is_named_beside_it():
    table = {"a": [2] * 6, "b": [3] * 6, "x": [1] * 6}
    alone = said(ranking({key: table[key] for key in "ab"}))
    assert said(ranking(table, field=["a", "b"]), contributed={"x"}) == alone
    beside = said(ranking(table), contributed={"x"}).answer
    assert beside.startswith(alone.answer) and "X is at the top too" in beside
