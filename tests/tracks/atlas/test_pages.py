"""The atlas track's and the selectors' pages, and `bench rank --track atlas`."""

import re
from html import unescape
from pathlib import Path

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from typer.testing import CliRunner

from bench.cli import app
from bench.contributions.cards import ContributionCard
from bench.report.build import build_site
from bench.report.contents import site_pages
from bench.report.selectors import selector_pages
from bench.results.load import TrackResults
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.pages.pages import site
from tests.tracks.atlas.made_up import UNSEEN, Runs


def rendered(results):
    pages = {page.url: unescape(page.html()) for page in site_pages(results)}
    assert not [url for url, html in pages.items() if re.search(r"\bnan\b|<NA>|None", html)]
    return pages


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    """Every analysis has its runs, and no other track has any."""
    runs = Runs()
    fields = [("marrow-aml",), ("marrow-aml-myeloid",), ("cell-lines", "scvi"), ("cell-lines",)]
    for index, field in enumerate(fields):
        runs.on(*field, MILO=0.5).add("all", None, 0.6, MILO=0.505, every_metric=True)
        runs.add("scanpy-seurat-batch", 2000, 0.5, batch=0.9).add(
            "tfs", None, 0.3, genes="abcde"[index:]
        )
        for size in (100, 500, 2000):
            runs.add("scanpy-seurat", size, 0.5 + size / 1e4, every_metric=True, genes="bc")
            runs.add("random", size, 0.4, design="set 1", every_metric=True, MILO=0.5)
    runs.add("tfs", None, None, gap=("failed", f"Why {UNSEEN}"))
    runs.on("mine").add("mean", 500, 0.8).add("mean", 2000, 0.7).repeat(range(1, 6))
    return runs.write(tmp_path_factory.mktemp("atlas"))


def test_every_selector_has_a_page_without_any_results(tmp_path):
    pages = rendered(tmp_path)
    assert {f"selector/{each}/" for each in selector_cards()} < pages.keys()
    assert "We follow the code." in pages["selector/wilcoxon/"]
    assert "bench run atlas" in pages[""] and "atlas-results/" not in pages


def test_an_analysis_that_lacks_its_runs_says_what_to_run(tmp_path):
    pages = rendered(Runs().on("mine").write(tmp_path))
    for name in ("number-of-genes", "batch-aware", "routes", "metric-selection"):
        assert "bench run atlas --dataset FILE" in pages[f"atlas-results/{name}/"]
    assert "--dataset marrow-aml-myeloid" in pages["atlas-results/lineages/"]


@pytest.mark.parametrize(
    "runs",
    [
        Runs().add("all", None, 0.5),
        Runs().add("all", None, None, gap=("failed", "No memory.")),
        Runs().on("skin", unseen=float("nan")).add("all", None, None, gap=("failed", "No memory.")),
        Runs().on("skin", low=0.5, high=0.501).on("mine", "scanvi", low=0.5, high=0.5),
    ],
)
def test_sparse_results_render(tmp_path, runs):
    assert "atlas-results/findings/" in rendered(runs.write(tmp_path))


def test_a_swept_selector_needs_no_card(tmp_path):
    runs = Runs().on("mine").add("retired", 500, 0.5).add("retired", 1000, 0.6)
    assert "retired" in rendered(runs.write(tmp_path))["atlas-results/dataset/mine/"]


def test_rank_prints_each_board_and_writes_them(atlas, tmp_path):
    arguments = ["rank", "--track", "atlas", "--results", str(atlas), "--out", tmp_path / "a.csv"]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).output
    assert "mine, along Symphony\n\nUse Highest mean, and 500 genes." in printed
    scvi = printed.partition("along scVI")[2].partition("mine, along")[0]
    assert "No selector can be called best" in scvi and "#" not in scvi
    assert f"Transcription factors on cell-lines: failed. Why {UNSEEN}" in printed
    assert max(len(line.strip()) for line in printed.splitlines() if "─" in line) <= 78
    table = pd.read_csv(tmp_path / "a.csv")
    boards = table.groupby(["collection", "route"], sort=False).size().to_dict()
    assert boards == {("starter", "symphony"): 8, ("starter", "scvi"): 8, ("mine", "symphony"): 6}
    mine = table[table["collection"] == "mine"]
    assert mine[["n_genes", "overall"]].iloc[:2].round(9).to_numpy().tolist() == [
        [500, 1.5],
        [2000, 1.25],
    ]


def test_in_a_browser(atlas, web_root, server, visit):
    build_site(atlas, web_root / "atlas")
    for page in (web_root / "atlas" / "atlas-results").rglob("index.html"):
        text = page.read_text()
        assert 'id="live"' not in text
        assert "These results lack" not in text or "/own/" in str(page)
        for address in re.findall(r' href="(?!http)([^"#?]*)', text):
            assert (page.parent / address).exists(), (page, address)

    options = {"site": f"{server}atlas/", "viewport": {"width": 390, "height": 800}}
    for path in ("atlas-results/dataset/mine/", "selector/", "atlas-results/"):
        page = visit(path, color_scheme="dark", **options)
        found = Axe().run(page).response["violations"]
        assert not [each for each in found if each["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    expect(page.locator(".status b")).to_have_text("The published ranking.")
    static = visit("atlas-results/", java_script_enabled=False, **options)
    cells = ".results tbody td:visible"
    assert page.locator(cells).all_inner_texts() == static.locator(cells).all_inner_texts()

    only_batch = visit("atlas-results/?weights=100_0_0_0_0", **options)
    first = only_batch.locator("[data-section=placed] tr").first
    expect(first).to_have_attribute("data-method", "scanpy-seurat-batch@2000")
    expect(first.locator("[data-kind=headline] b")).to_have_text("1.0")
    expect(only_batch.locator("[data-sort=overall]")).to_be_hidden()


def test_a_contributed_list_is_badged_and_has_a_page_of_its_claims():
    card = ContributionCard.model_construct(
        id="theirs", name="theirs", summary=UNSEEN, paper="javascript:alert(1)"
    )
    tables = Runs().on("skin").add("theirs", None, 0.9).tables()
    badges, cards = {"theirs": ("community",)}, {card.id: card}
    atlas = site(TrackResults(Path("results"), "atlas", tables, badges=badges, cards=cards))
    pages = [*atlas.pages, *selector_pages([atlas])]
    html = {
        page.url: page.html()
        for page in pages
        if page.url in ("atlas-results/", "selector/theirs/")
    }
    assert "theirs" in html["atlas-results/"].partition('data-section="partial"')[2]
    assert all("nobody has checked its scores" in text for text in html.values())
    assert "<dd>javascript:alert(1)</dd>" in html["selector/theirs/"]
    assert UNSEEN not in html["selector/theirs/"]
