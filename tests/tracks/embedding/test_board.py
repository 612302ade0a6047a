"""What the boards say: of the published results, of rows outside the field, of a user's file."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from bench.results.load import load_results
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.pages.pages import site
from bench.tracks.embedding.ranking import SCORED
from bench.tracks.embedding.terminal import show_boards

PUBLISHED = Path(__file__).parents[3] / "results"


@pytest.fixture(scope="module")
def published():
    return boards(load_results(PUBLISHED, "embedding").tables)


@pytest.mark.parametrize("metric", SCORED)
def test_no_one_metric_keeps_a_first_place_in_the_top_tier(published, metric):
    for board in published:
        without = replace(board, scores=board.scores[board.scores["metric"] != metric])
        for whole, rest in zip(board.rankings, without.rankings, strict=True):
            assert whole.ranking.placed[0] in rest.ranking.best, whole.name
            assert rest.ranking.placed[0] in whole.ranking.best, whole.name


def test_published_places_agree_with_leads(published):
    for question in (question for board in published for question in board.questions):
        table = question.standings.set_index("method")
        for row in table.dropna(subset="lead").itertuples():
            theirs = table.loc[row.baseline]
            if pd.isna(theirs.position):
                continue
            place = row.would_be if pd.isna(row.position) else row.position
            assert (row.lead >= 0) == (place <= theirs.position)
            if row.verdict in ("better", "worse") and pd.notna(row.tier):
                assert row.tier != theirs.tier


def with_perfect_row(results, *badges):
    """Every score is 1, on every tissue."""
    tables = dict(results.tables)
    for name in ("scores", "jobs", "maps"):
        rows = tables[name][tables[name]["method"] == "scvi"]
        rows = rows.assign(method="bought", job=rows["job"] + "b", method_name="Bought")
        if name == "scores":
            rows["value"] = rows["value"] * 0 + 1
        tables[name] = pd.concat([tables[name], rows[tables[name].columns]], ignore_index=True)
    return replace(
        results, tables=tables, badges={"bought": badges}, evidence={"bought": "The evidence."}
    )


def rendered(results, *urls):
    built = site(results)
    pages = {page.url: page.html() for page in built.pages if page.url in urls}
    return pages | {"answers": built.macros.answers()}


@pytest.fixture(scope="module")
def honest(results):
    loaded = load_results(results, "embedding")
    tables = {k: t[~t["dataset"].str.startswith("My")] for k, t in loaded.tables.items()}
    return replace(loaded, tables=tables)


@pytest.mark.parametrize("badges", [("community",), ("community", "rescored", "flagged")])
def test_an_unverified_row_changes_nothing_else(honest, badges, capsys):
    bought = with_perfect_row(honest, *badges)
    before, after = boards(honest.tables)[0], boards(bought.tables, bought.unverified)[0]
    for old, new in zip(before.rankings, after.rankings, strict=True):
        table = new.standings.set_index("method")
        pd.testing.assert_frame_equal(table.drop("bought"), old.standings.set_index("method"))
        assert table.loc["bought", ["position", "would_be"]].tolist() == [pd.NA, 1]
        assert after.headline(new, bought) == before.headline(old, honest)

    unchanged = "tissue/", "wanted/", "metrics/"
    pages = rendered(bought, *unchanged, "tissue/skin/")
    tissue = pages.pop("tissue/skin/")
    assert pages == rendered(honest, *unchanged)
    assert re.search(r"<figcaption>.*Bought</a>.*badge-community.*</figcaption>", tissue)
    assert re.search(r'data-method="bought"><td class="position"></td>', tissue)
    show_boards(bought)
    printed = capsys.readouterr().out
    assert re.search(r"– +bought +integration, community.* would be no\. 1 ", printed)
    assert ("The evidence." in printed) == ("The evidence." in tissue) == ("flagged" in badges)


def test_a_rescored_row_has_a_position_and_is_named_beside_the_answer(honest):
    pages = rendered(with_perfect_row(honest, "community", "rescored"), "tissue/")
    assert "Best here: <b>Bought (community, rescored)</b>" in pages["tissue/"]
    assert re.search(r"<b>scVI is best.*Bought \(community, rescored\) is at", pages["answers"])
