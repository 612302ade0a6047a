import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata

from bench.datasets.designs import PAPERS_DESIGNS
from bench.errors import BenchError
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.tracks.crafted.board import crafted_boards, crafted_standings, design_ranks
from bench.tracks.crafted.terminal import show_board

SPARSE, MEDIUM, DENSE = "sparse-poisson-50", "medium-add-50", "dense-add-50"


def values(*rows):
    """From a design, a selector, an error in k and a Z; or a status in place of the last two."""
    return pd.DataFrame(
        {
            "design": design,
            "method": method,
            "method_type": "control" if method == "random" else "x",
        }
        | ({"status": rest[0]} if len(rest) == 1 else {"status": "ok"})
        | dict(zip(["k_error", "Z"], rest if len(rest) == 2 else [np.nan] * 2, strict=True))
        for design, method, *rest in rows
    )


def places(ranks, design):
    own = ranks[ranks["design"] == design].set_index("method")
    return {method: (row.k_rank, row.z_rank) for method, row in own.iterrows()}


def write(results, design, method, subsamples=25, **scores):
    parameters = json.dumps({"subsamples": subsamples} if subsamples else {})
    kind = "control" if method == "random" else "x"
    job = Job(
        design + method, "crafted", "mine", method, method, kind, "f", 1, parameters, design=design
    )
    rows = pd.DataFrame({"metric": list(scores), "value": list(scores.values())})
    Store(results, "crafted").write(job, Outcome({"scores": rows.assign(status="ok", note="")}))


def boards_in(results):
    return crafted_boards(Store(results, "crafted").read_all())


def test_ties_share_their_places_and_what_is_missing_ranks_last():
    ranks = design_ranks(
        values(
            (SPARSE, "a", 0, 9),
            (SPARSE, "b", 0, -2),
            (SPARSE, "no-z", 3, np.nan),
            (SPARSE, "broken", "failed"),
            (SPARSE, "random", 0, 99),
            (SPARSE, "not-here", "undefined"),
            ("uncrafted", "a", 0, np.nan),
        )
    )
    assert set(ranks["design"]) == {SPARSE}
    assert places(ranks, SPARSE) == {
        "a": (1.5, 1),
        "b": (1.5, 2),
        "no-z": (3, 3.5),
        "broken": (4, 3.5),
        "random": (1.5, 0.5),
    }


def test_a_design_with_no_value_counts_for_nobody():
    rows = [
        (SPARSE, "a", 0, 1),
        (SPARSE, "b", 1, 0),
        (DENSE, "a", "undefined"),
        (DENSE, "b", "failed"),
    ]
    table = crafted_standings(design_ranks(values(*rows)))
    assert table[["position", "designs", "mean_rank"]].values.tolist() == [[1, 1, 1], [2, 1, 2]]


def test_a_selector_that_lacks_designs_displaces_nobody():
    field = [(design, *row) for design in (SPARSE, DENSE) for row in [("a", 0, 5), ("b", 1, 3)]]
    ranks = design_ranks(values(*field, (SPARSE, "new", 0, 4)))
    assert places(ranks, SPARSE) == {"a": (1, 1), "b": (2, 2), "new": (1, 1.5)}
    assert crafted_standings(ranks)["position"].tolist() == [1, 2, pd.NA]


def test_the_overall_rank_is_the_mean_of_scipys_48():
    random = np.random.default_rng(0)
    errors, zs = random.integers(3, size=(24, 8)), random.normal(size=(24, 8)).round(1)
    rows = [
        (design, str(method), errors[at, method], zs[at, method])
        for at, design in enumerate(PAPERS_DESIGNS)
        for method in range(8)
    ]
    table = crafted_standings(design_ranks(values(*rows).sample(frac=1, random_state=0)))
    expected = np.vstack([rankdata(errors, axis=1), rankdata(-zs, axis=1)]).mean(axis=0)
    assert table.sort_values("method")["mean_rank"].tolist() == pytest.approx(expected)


def test_regions_and_errors_on_either_side_of_the_true_k(tmp_path):
    for design, a, b in [(SPARSE, 3, 5), (MEDIUM, 4, 6), ("medium-add-100", 2, 5)]:
        write(tmp_path, design, "a", k_low=a, k_true=4, Z=2)
        write(tmp_path, design, "b", k_low=b, k_true=4, Z=1)
    [board] = boards_in(tmp_path)
    best = board.standings.iloc[0]
    assert best[["method", "mean_rank", "sparse", "medium"]].tolist() == ["a", 1.25, 1.25, 1.25]
    assert (best["k_rank"], best["z_rank"], np.isnan(best["dense"])) == (1.5, 1, True)


def checked_board(results, **found):
    for z, method in enumerate("ab"):
        write(results, SPARSE, method, k_low=4, k_true=4, Z=z)
    for method, k in found.items():
        write(results, "uncrafted", method, k_low=k, k_true=3)
    return boards_in(results)[0]


@pytest.mark.parametrize("found", [{"a": 4, "b": 2}, {"a": 4}, {"a": 4, "b": 4, "random": 3}])
def test_a_base_that_every_selector_miscounts_gives_no_ranking(tmp_path, capsys, found):
    board = checked_board(tmp_path, **found)
    assert board.ranks.empty
    assert board.standings.empty
    written = show_board(board)
    assert {"a", "b"} <= set(written["method"])
    assert written[["position", "mean_rank", "low", "sparse"]].isna().all(axis=None)
    assert written["caveat"].str.startswith("The test is invalid here").all()
    printed = capsys.readouterr().out
    assert "invalid" in printed
    assert "95% interval" not in printed


@pytest.mark.parametrize(
    ("found", "caveat"),
    [
        ({"a": 3, "b": 4}, r".*last by MultiK: b \(4\)\."),
        ({"a": 3, "random": 1}, ""),
        ({}, ".*unchecked.*"),
    ],
)
def test_other_bases_rank_and_say_what_the_check_found(tmp_path, found, caveat):
    board = checked_board(tmp_path, **found)
    assert board.standings["position"].count() == 2
    assert re.fullmatch(caveat, board.caveat)
    assert ("caveat" in board.exported) == bool(caveat)


def test_a_selector_that_miscounts_the_base_gets_no_credit_for_its_count(tmp_path):
    assert places(checked_board(tmp_path, a=3, b=4).ranks, SPARSE) == {"a": (1, 2), "b": (2, 1)}


def test_different_numbers_of_subsamples_are_never_ranked_together(tmp_path):
    write(tmp_path, SPARSE, "a", k_low=4, k_true=4, Z=2)
    write(tmp_path, "B vs T", "a", subsamples=None, Z=2)
    assert boards_in(tmp_path)[0].settings == {"subsamples": 25}
    write(tmp_path, SPARSE, "b", subsamples=100, k_low=4, k_true=4, Z=2)
    with pytest.raises(BenchError, match=r"subsamples \(25 and 100\)"):
        boards_in(tmp_path)
