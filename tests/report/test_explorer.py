"""The explorer's numbers under each choice, compared with Python's."""

import numpy as np
import pytest
from playwright.sync_api import expect

from bench.datasets.catalog import dataset_cards
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.report.wording import number, signed
from bench.tracks.embedding.ranking import standings
from tests.report.explorer_table import MEAN_RANK, downloaded_table, read, texts
from tests.report.fixtures import DATASETS


def assert_standings(page, expected, *, intervals):
    expected = expected.set_index("method")
    shown = downloaded_table(page).loc[expected.index]
    columns = ["position", "would_be", "lead", "wins", "ties", "losses"]
    uncertain = ["low", "high", "lead_low", "lead_high", "tier"]
    np.testing.assert_allclose(shown["aggregate_rank"], expected["mean_aggregate_rank"], atol=1e-8)
    np.testing.assert_allclose(shown[columns], expected[columns].astype(float), atol=1e-8)
    if intervals:
        np.testing.assert_allclose(shown[uncertain], expected[uncertain].astype(float))
        assert shown["verdict"].dropna().to_dict() == expected["verdict"].dropna().to_dict()
    else:
        assert shown[[*uncertain, "verdict"]].isna().all(axis=None)
        expect(page.locator(".verdict:not(:empty)")).to_have_count(0)
    on_page = texts(page, MEAN_RANK)
    assert list(on_page)[: len(expected)] == list(expected.index)
    assert all(on_page[m] == number(mean) for m, mean in expected["mean_aggregate_rank"].items())


def test_the_default_view_is_the_published_ranking(visit, board):
    page = visit("explorer/")
    assert_standings(page, board.standings, intervals=True)
    expect(page.get_by_role("status")).to_contain_text("The published ranking")
    means = board.values.groupby(["method", "metric"])["value"].mean()
    table = read(page)
    for method in ("scvi", "human-only", "control-random"):
        for metric in METRICS:
            assert table[method][metric]["text"] == number(means[method, metric], 3)
    cost = board.jobs.groupby("method")[["cpu_seconds", "peak_memory_mb"]].mean().loc["scvi"]
    assert table["scvi"]["CPU"]["text"] == number(cost["cpu_seconds"], 1)
    assert table["scvi"]["Memory"]["text"] == number(cost["peak_memory_mb"], 0)
    assert table["human-only"]["Device"]["text"] == "cuda"
    assert table["human-only"]["Tissues"]["text"] == "6/10"
    assert "baseline" in table["pca"]["Method"]["all"]
    assert "baseline" not in table["combat"]["Method"]["all"]
    expect(page.get_by_role("button", name="iLISI unscored")).to_be_visible()


def test_the_table_without_javascript_is_the_same(visit):
    plain = visit("explorer/", java_script_enabled=False)
    assert list(read(plain).items()) == list(read(visit("explorer/")).items())
    expect(plain.locator(".results")).to_be_visible()
    expect(plain.locator(".controls")).to_be_hidden()


def test_each_dataset_shows_its_own_values_and_ranks(visit, board):
    page = visit("explorer/")
    for dataset, expected in board.ranks.groupby("dataset"):
        expected = expected.sort_values("in_field", ascending=False, kind="stable")
        page.get_by_label("Tissues", exact=True).select_option(label=dataset_cards()[dataset].name)
        table = read(page)
        assert list(table)[: len(expected)] == list(expected["method"])
        for row in expected.itertuples():
            assert bool(table[row.method]["#"]["text"]) == (row.method != "human-only")
            assert table[row.method]["Aggregate rank"]["text"] == number(row.aggregate_rank)
        for row in board.values[board.values["dataset"] == dataset].itertuples():
            text = "failed" if row.status == "failed" else number(round(row.value, 9), 3)
            assert table[row.method][row.metric]["text"] == text


@pytest.mark.parametrize("dataset", ["pancreas-mouse", "blood-sorted"])
def test_a_datasets_page_has_the_explorers_table(visit, dataset):
    live = read(visit(f"explorer/?tissue={dataset}"))
    for cells in live.values():
        del cells["Tissues"]
    assert list(read(visit(f"tissue/{dataset}/")).items()) == list(live.items())


def test_failed_and_undefined_differ_and_say_why(visit):
    page = visit("explorer/")
    flaky = read(page)["flaky"]
    assert (flaky["ARI"]["text"], flaky[MEAN_RANK]["state"]) == ("failed", "flagged")
    page.locator("[data-method=flaky] .failed").first.focus()
    expect(page.get_by_role("tooltip")).to_contain_text("Mouse pancreas: failed. Out of memory.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()

    table = read(visit("explorer/?tissue=skin"))
    assert (table["pca"]["kBET"]["text"], table["pca"]["kBET"]["state"]) == ("–", "undefined")
    assert "One batch." in table["pca"]["kBET"]["tip"]
    assert "human genes only" in table["human-only"]["Aggregate rank"]["tip"]
    assert "A sample." in table["combat"]["ASW"]["tip"]


def test_the_ranks_layer_averages_pythons_ranks(visit, board):
    page = visit("explorer/?sort=ARI")
    page.get_by_label("Ranks", exact=True).check()
    names = [*FAMILIES, *(metric.id for metric in METRICS.values() if metric.scored)]
    expected = board.ranks.groupby("method")[names].mean()
    shown = downloaded_table(page).loc[expected.index, [f"{name} (ranks)" for name in names]]
    np.testing.assert_allclose(shown, expected, atol=1e-8)
    assert texts(page, "ARI")["pca"] == number(round(expected.at["pca", "ARI"], 9), 1)
    expect(page.locator("[aria-sort=ascending]")).to_contain_text("ARI")


PRESETS = {
    "With batches": lambda card: card.batches > 1,
    "Human only": lambda card: card.species == "human",
    "Technical batches only": lambda card: card.batch_kind != "partly-biological",
}


def test_presets_combine_and_each_combination_keeps_its_verdicts(visit, address, board):
    page, down = visit("explorer/"), set()
    for preset in [*PRESETS, *PRESETS][:-1]:
        page.get_by_role("button", name=preset, exact=True).click()
        down ^= {preset}
        assert set(page.locator("[aria-pressed=true]").all_inner_texts()) == down
        kept = [key for key in DATASETS if all(PRESETS[p](dataset_cards()[key]) for p in down)]
        ranks = board.ranks[board.ranks["dataset"].isin(kept)]
        assert_standings(page, standings(ranks), intervals=True)
        expect(page.locator(".headline b")).to_contain_text("scVI")
    page.get_by_role("button", name="With batches", exact=True).click()
    page.get_by_role("button", name="One batch").click()
    shared = visit(page.url.removeprefix(address))
    pressed = shared.locator("[aria-pressed=true]").all_inner_texts()
    assert pressed == ["One batch", "Technical batches only"]


def test_any_other_choice_of_datasets_loses_its_intervals(visit, board):
    page = visit("explorer/")
    page.get_by_role("button", name="Pick your own").click()
    page.get_by_role("button", name="Tick none").click()
    expect(page.get_by_role("status")).to_contain_text("Choose at least one tissue")
    chosen = ["pancreas-human", "pancreas-mouse", "blood-sorted"]
    for dataset in chosen:
        page.get_by_role("checkbox", name=dataset_cards()[dataset].name).check()
    expected = standings(board.ranks[board.ranks["dataset"].isin(chosen)])
    assert_standings(page, expected, intervals=False)
    expect(page.locator(".headline")).to_be_hidden()
    page.get_by_role("button", name="Tick all").click()
    assert_standings(page, board.standings, intervals=True)


@pytest.mark.parametrize("weights", [(10, 0, 65.5, 80), (0, 0, 0, 50)])
def test_sliders_reweight_the_family_ranks(visit, board, weights):
    page = visit("explorer/")
    for family, weight in zip(FAMILIES.values(), weights, strict=True):
        page.get_by_role("slider", name=family.name).fill(str(weight))
    families = board.ranks.set_index("method")[list(FAMILIES)]
    by_dataset = (families * weights).sum(axis=1) / (families.notna() * weights).sum(axis=1)
    expected = by_dataset.groupby("method").mean()
    shown = downloaded_table(page)
    np.testing.assert_allclose(shown["aggregate_rank"][expected.index], expected, atol=1e-8)
    positions = expected.drop("human-only").round(9).rank(method="min")
    assert shown["position"].dropna().to_dict() == positions.to_dict()
    assert shown["low"].isna().all()
    assert "Lead over baseline" not in read(page)["scvi"]
    status = page.get_by_role("status").inner_text()
    assert "Not the published ranking" in status
    assert ("in 2 tissues" in status) == (sum(weights[:3]) == 0)


def test_no_weight_at_all_ranks_nobody(visit):
    page = visit("explorer/?weights=0_0_0_0")
    assert set(texts(page, "#").values()) == {""}
    assert "NaN" not in page.locator(".explorer").inner_text()


def test_the_browser_writes_numbers_as_python_does(visit, address):
    random = np.random.default_rng(0)
    values = [*np.arange(-40, 40) / 16, *np.arange(200) / 200, *random.normal(0, 1e3, 100), -1e-4]
    written = visit("explorer/").evaluate(
        """async ([module, values]) => {
          const { number, signed } = await import(module);
          return [0, 1, 2, 3].flatMap((d) => values.map((v) => [number(v, d), signed(v, d)]));
        }""",
        [f"{address}assets/js/explorer/wording.js", values := list(map(float, values))],
    )
    assert written == [[number(v, d), signed(v, d)] for d in range(4) for v in values]
