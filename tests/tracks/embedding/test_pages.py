"""The other pages in a browser, and what every kind of page has to meet."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bench.report.page import slug
from bench.report.wording import number, signed
from bench.tracks.embedding.reweighting import biology_and_batch, win_shares

ODD_METHOD = f"method/{slug('odd/../Id')}/"
KINDS = [
    *["", "explorer/", "ranks/", "tissue/", "tissue/pancreas-mouse/"],
    *["method/", ODD_METHOD, "metrics/", "wanted/", "site/"],
]
LOOKS = {
    "light desktop": {"color_scheme": "light"},
    "dark phone": {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}},
}


def drawn(page, section):
    """The trace of a scatter plot's points, once it has been drawn."""
    figure = page.locator(f"#{section} [data-scatter]")
    figure.scroll_into_view_if_needed()
    figure.locator(".point").first.wait_for()
    return figure.evaluate("figure => figure.data[1]")


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("path", KINDS)
def test_a_page_is_accessible_fits_the_screen_and_keeps_names_as_text(visit, path, look):
    page = visit(path, **LOOKS[look])
    if path == "ranks/":
        drawn(page, "mixing")
    found = Axe().run(page).response["violations"]
    assert not [
        (violation["id"], violation["nodes"][0]["html"], violation["nodes"][0]["failureSummary"])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    expect(page.locator("#live, [href^=javascript]")).to_have_count(0)
    assert page.evaluate("'Plotly' in window") == (path == "ranks/")


def test_home_states_the_leaders_from_the_tables(visit, board):
    page = visit("")
    answers = page.locator("[data-answer]")
    expect(answers.nth(0)).to_contain_text("With batches: scVI is best, and its lead is real.")
    expect(answers.nth(1)).to_contain_text("One batch: scVI comes first on 2 tissues, which is too")
    for question in board.questions:
        table = page.locator(f"[data-ranking={question.id}]")
        for row in question.standings.dropna(subset="lead_low").itertuples():
            expect(table.locator(f"[data-method='{row.method}']")).to_contain_text(
                f"{signed(row.lead_low)} to {signed(row.lead_high)}"
            )


def test_the_rank_view_draws_pythons_numbers(visit, board, made_up):
    page = visit("ranks/", viewport={"width": 2400, "height": 900})
    order = board.standings["method"]
    mixing, expected = drawn(page, "mixing"), biology_and_batch(board.ranks).loc[order]
    assert (mixing["x"], mixing["y"]) == (list(expected["batch"]), list(expected["biology"]))
    cost = drawn(page, "cost")
    assert cost["x"] == pytest.approx(list(board.jobs.groupby("method").cpu_seconds.mean()[order]))
    assert cost["y"] == list(board.standings["mean_aggregate_rank"])
    expect(page.locator("#wins ~ .bars [data-method=scvi]")).to_contain_text(
        f"{number(100 * win_shares(board.ranks)['scvi'], 1)}%"
    )
    flaky = page.get_by_role("region", name="Aggregate rank by tissue").locator(".flagged")
    expect(flaky).to_have_text("6.00")

    page.locator("#cost .point").nth(list(order).index("odd/../Id")).hover(force=True)
    expect(page.locator("#cost .hovertext")).to_contain_text(made_up.markup)
    page.get_by_title("Switch to dark colours").click()
    label = page.locator("#cost .textpoint text", has_text="scVI")
    expect(label).to_have_css("fill", "rgb(237, 241, 247)")


def test_a_datasets_maps_follow_their_controls(visit, made_up):
    page = visit("tissue/pancreas-mouse/")
    keys, canvas = page.locator(".keys button"), page.locator("canvas").first
    expect(keys).to_have_text(["alpha", "beta", made_up.markup, "rare"])
    expect(page.locator("canvas")).to_have_count(8)  # Of ten: one failed, and one doesn't apply.
    pictures = [canvas.evaluate("canvas => canvas.toDataURL()")]
    for control in (keys.first, keys.first, page.get_by_label("Batch", exact=True)):
        control.click()
        pictures.append(canvas.evaluate("canvas => canvas.toDataURL()"))
    by_type, picked, unpicked, by_batch = pictures
    assert by_type == unpicked
    assert len({by_type, picked, by_batch}) == 3
    expect(keys).to_have_text(["donor 0", "donor 1"])


def test_a_datasets_heatmaps_hold_the_stored_values(visit, board):
    page = visit("tissue/pancreas-mouse/")
    stored = board.labels.query("dataset == 'pancreas-mouse' and label == 'beta'")
    values = stored.set_index(["metric", "method"])["value"]
    methods = board.standings["method"][board.standings["position"].notna()]
    for metric in ("Acc@kNN", "kBET"):
        page.get_by_role("radio", name=metric).check()
        expect(page.locator("#cell-types tr:visible", has_text="beta").locator("td")).to_have_text(
            [
                "failed" if method == "flaky" else number(values[metric, method])
                for method in methods
            ]
        )
    composition = page.locator("#composition tr", has_text="beta")
    expect(composition.locator("td")).to_have_text(["20", "20"])


def test_a_methods_page_has_its_ranks_losses_and_command(visit, board):
    page = visit("method/combat/")
    expect(page.get_by_role("link", name="https://github.com/scverse/scanpy")).to_be_visible()
    skin = board.ranks.set_index(["method", "dataset"]).loc["combat", "skin"]
    row = page.locator(".by-dataset tr", has_text="Mouse skin")
    expect(row.locator("b")).to_have_text(number(skin["aggregate_rank"]))

    values = board.labels.query("label != 'rare'").set_index(
        ["method", "dataset", "label", "metric"]
    )["value"]
    differences = (values["combat"] - values["harmony"]).unstack()
    worst = differences.assign(ASW=differences["ASW"] / 2).mean(axis=1).idxmin()
    expect(page.locator(".losses tbody tr").first.locator("td")).to_have_text(
        [
            signed(differences.at[worst, metric])
            for metric in ("Acc@kNN", "GC", "ASW", "kBET", "BRAS", "CiLISI")
        ]
    )
    command = page.locator(".command code").inner_text()
    assert command.startswith("bench run embedding --method combat ")
    assert all(f"--dataset {dataset}" in command for dataset in board.jobs["dataset"])


def test_the_metrics_page_shows_the_controls(visit, board):
    values = board.values.query("metric == 'kBET'").groupby("method")["value"].mean()
    ranked = values[["pca", "harmony", "combat", "scvi", "odd/../Id"]]
    expect(visit("metrics/").locator("#kBET .evidence b")).to_have_text(
        [
            f"{number(ranked.min(), 3)} to {number(ranked.max(), 3)}",
            number(values["control-random"], 3),
            number(values["control-shuffled"], 3),
        ]
    )


def test_the_sites_search_finds_a_method_and_keeps_its_name_as_text(visit, made_up):
    page = visit(ODD_METHOD)
    assert page.title() == f"{made_up.markup} - Cellboard"
    page.get_by_role("textbox", name="Search").press_sequentially("provenance javascript")
    expect(page.locator(f".md-search-result a[href*='{ODD_METHOD}']").first).to_be_visible()
    expect(page.locator("#live, [href^=javascript]")).to_have_count(0)
