import pandas as pd
import pytest

from bench.contributions.check import check
from bench.contributions.rows import with_contributions
from bench.results.load import load_results
from bench.tracks.embedding.board import boards

MOUSE = ["pancreas-mouse"]


@pytest.fixture
def field(here):
    here.publish("pca", value=0.5)
    here.publish("harmony", value=0.7, kind="integration")
    return here


def combined(here):
    checked = check(here.path / "contributions")
    assert checked.sound.keys() == checked.problems.keys()
    return with_contributions(
        load_results(here.path / "results", "embedding"), checked.sound.values()
    )


def standings(here):
    results = combined(here)
    table = boards(results.tables, results.unverified)[0].standings.fillna({"position": 0})
    return {row.method: (row.position, row.mean_aggregate_rank) for row in table.itertuples()}


UNTOUCHED = {"harmony": (1, 1), "pca": (2, 2)}


def test_until_it_is_rescored_it_falls_between_the_others(field, cli):
    field.contribute(value=0.6)
    assert standings(field) == UNTOUCHED | {"mine": (0, 1.5)}
    assert "zero-shot, community" in cli("rank --out ranks.csv")
    assert pd.read_csv("ranks.csv")["badges"].fillna("").tolist() == ["", "", "community"]


def test_partial_coverage_displaces_nobody(field):
    field.contribute(datasets=MOUSE, value=0.9)
    assert standings(field) == UNTOUCHED | {"mine": (0, 0.5)}


@pytest.mark.parametrize("kind", [None, "control"])
def test_a_contribution_adds_no_dataset(field, kind):
    if kind:
        field.publish("control-random", ["skin"], kind=kind)
    field.contribute(datasets=["skin", "pancreas-human", *MOUSE], value=0.1)
    assert standings(field) == UNTOUCHED | {"mine": (0, 2.5)}
    assert "not shown on skin" in combined(field).remarks["mine"]


def test_a_contribution_never_becomes_the_whole_field(here):
    here.publish("pca", MOUSE, value=0.5)
    here.publish("combat", MOUSE, value=0.4)
    here.publish("harmony", ["pancreas-human"])
    before = standings(here)
    here.contribute(value=0.1)
    assert standings(here) == before


def test_scores_of_other_data_are_not_ranked_together(here):
    here.publish("pca", fingerprint="older")
    here.contribute()
    assert list(standings(here)) == ["pca"]


def test_one_that_saw_labels_is_shown_unranked(field):
    field.contribute(value=1.0, saw={"labels": True})
    assert standings(field) == UNTOUCHED
    assert "mine" in set(boards(combined(field).tables)[0].values["method"])


def test_the_maintainers_own_run_replaces_the_claim(field):
    field.contribute(value=1.0)
    field.publish("mine", MOUSE, value=0.1)
    assert standings(field) == UNTOUCHED | {"mine": (0, 2.5)}
    assert not combined(field).badges and "mine" in combined(field).cards


def test_a_published_method_without_a_card_cannot_be_imitated(field):
    field.publish("cellnet", value=0.1)
    field.contribute(name="Cell Net")
    assert "mine" not in standings(field)


def test_a_failed_metric_ranks_last(field):
    scores = field.contribute(datasets=MOUSE, value=0.9) / "scores.csv"
    scores.write_text(scores.read_text().replace("ASW,0.9,ok,", "ASW,,failed,Out of memory."))
    assert standings(field)["mine"] == (0, pytest.approx(0.9 * 0.5 + 0.1 * 2.5))


def test_rank_leaves_out_a_bad_contribution_and_says_so(field, cli):
    field.contribute(value=1.5)
    printed = cli("rank")
    assert "'mine' is left out" in printed and "community" not in printed
