"""The explorer's sorting, filters, address, keyboard and download."""

import csv
import io

import pytest
from playwright.sync_api import expect

from bench.report.build import build_site
from tests.report.explorer_table import downloaded, read, texts


def test_every_heading_is_defined_and_sorts_both_ways(visit):
    page = visit("explorer/?tissue=pancreas-human&sort=name")
    for heading in page.locator(".headings th:not([hidden])").all():
        button = heading.get_by_role("button")
        name, directions = button.locator("span").text_content(), set()
        for _ in range(2):
            button.dispatch_event("click")
            placed = [cells[name]["text"] for cells in read(page).values() if cells["#"]["text"]]
            keys = [text for text in placed if text != "–"]
            if name == "Method":
                keys = [text.lower() for text in keys]
            elif name != "Device":
                keys = [float(t.replace("−", "-").replace(",", "").split("/")[0]) for t in keys]
            directions.add(direction := heading.get_attribute("aria-sort"))
            assert keys == sorted(keys, reverse=direction == "descending"), name
        assert directions == {"ascending", "descending"}
        assert page.locator("[aria-sort]").count() == 1
        assert button.get_attribute("title")


def test_filters_hide_rows_and_never_rerank(visit):
    page = visit("explorer/")
    before = read(page)
    page.get_by_label("Method type").select_option("zero-shot")
    assert read(page) == {method: before[method] for method in ("pca", "human-only", "odd/../Id")}
    page.get_by_label("Method type").select_option("")
    page.get_by_label("Find a method").fill("  HARM ")
    assert read(page) == {"harmony": before["harmony"]}
    page.get_by_label("Find a method").fill("no such method")
    expect(page.get_by_role("status")).to_contain_text("Showing 0 of 10 methods")
    expect(page.get_by_role("button", name="Download CSV")).to_be_disabled()


def test_the_address_holds_the_whole_state_and_reset_clears_it(visit, address):
    page = visit("explorer/")
    published = read(page)
    page.get_by_role("button", name="Pick your own").click()
    page.get_by_role("checkbox", name="Mouse skin").uncheck()
    page.get_by_role("slider", name="Batch mixing").fill("70")
    page.get_by_label("Ranks", exact=True).check()
    page.get_by_label("Method type").select_option("integration")
    page.get_by_label("Find a method").fill("a")
    page.get_by_role("button", name="NMI").dblclick()

    shared = visit(page.url.removeprefix(address))
    assert list(read(shared).items()) == list(read(page).items())
    controls = "form => [...new FormData(form)]"
    assert shared.locator(".controls").evaluate(controls) == (
        page.locator(".controls").evaluate(controls)
    )
    shared.get_by_role("button", name="Reset").click()
    assert list(read(shared).items()) == list(published.items())
    assert shared.url == f"{address}explorer/"


def test_a_garbled_address_gives_the_published_ranking(visit):
    page = visit("explorer/?tissue=gone&preset=x&weights=1_-2_x&layer=y&sort=z&type=w")
    assert list(read(page).items()) == list(read(visit("explorer/")).items())


def test_it_works_by_keyboard(visit):
    page = visit("explorer/")
    page.get_by_role("slider", name="Batch mixing").press("ArrowRight")
    assert "weights=32.5_32.5_10_25.5" in page.url
    page.get_by_role("button", name="Reset").press("Enter")
    for _ in range(3):  # Past the table's scrolling frame and the position.
        page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("The method, its type")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("Method")
    expect(page.locator(":focus")).to_have_css("outline-style", "solid")


def test_headings_and_names_stay_in_view(visit):
    page = visit("explorer/", viewport={"width": 375, "height": 400})
    frame = page.locator(".scroller")
    frame.evaluate("frame => frame.scrollTo(600, 150)")
    box, name = frame.bounding_box(), page.locator("[data-method=pca] .name").bounding_box()
    assert name["x"] == pytest.approx(box["x"], abs=2)
    assert page.locator("thead").bounding_box()["y"] == pytest.approx(box["y"], abs=2)


def test_the_csv_holds_the_view_and_no_formula(visit, made_up):
    page = visit("explorer/?sort=ARI&order=reversed")
    rows = {row["method"]: row for row in csv.DictReader(io.StringIO(downloaded(page)))}
    assert list(rows) == list(read(page))
    assert rows["odd/../Id"]["name"] == f"'{made_up.markup}"
    assert rows["flaky"]["ARI (raw)"] == "failed"
    assert float(rows["combat"]["lead"]) < 0
    assert rows["pca"]["weights"] == "clustering:0.325 local:0.325 separation:0.1 batch:0.25"


def test_a_long_table_gets_all_its_rows(visit, made_up, tmp_path, web_root, server):
    methods = [f"method-{index}" for index in range(30)]
    for method in methods:
        made_up.write(tmp_path, "mine", method)
    build_site(tmp_path, web_root / "long")
    page = visit("explorer/", site=f"{server}long/")
    page.get_by_role("button", name="ARI").click()
    expect(page.locator(".results")).to_have_attribute("aria-busy", "false")
    values = texts(page, "ARI")
    assert sorted(values) == sorted(methods)
    assert list(values.values()) == sorted(values.values(), reverse=True)


def test_another_collection_has_its_own_ranking(visit, made_up):
    page = visit("explorer/")
    page.get_by_role("link", name="Your own data").click()
    page.wait_for_url("**/explorer/own/")
    assert set(read(page)) == {"pca", "harmony", "odd/../Id"}
    expect(page.get_by_role("option", name=made_up.own_dataset)).to_be_attached()


def test_the_first_load_is_small_and_has_no_plotly(visit):
    page = visit("explorer/")
    page.wait_for_load_state("networkidle")
    sizes = page.evaluate(
        """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
          .map((entry) => [entry.name, entry.decodedBodySize])"""
    )
    assert not any("plotly" in name for name, _ in sizes)
    assert sum(size for _, size in sizes) < 1_000_000
