import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe

from bench.report.build import build_site
from bench.report.plot import Plot, Scale, Series, round_ticks
from bench.report.wording import number
from bench.results.load import load_results
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.pages.findings import compare
from bench.tracks.crafted.pages.pages import site
from bench.tracks.crafted.pages.view import CraftedView

HOST = '<b id="live">{x}</b>'
SPARSE = ["sparse-poisson-50", "sparse-poisson-600"]
# Best first: the order of the paper's overall and sparse findings at once.
ORDER = ["gof-wdist-mean", "seurat-vst", "gof-wdist-med", "gof-pp"]
ORDER += ["hippo", "seurat-disp", "gof-qq", "scry", "random"]


def write(results, design, method, status="ok", z=1.0, k=3):
    values = {"k_low": k, "k_high": 5, "k_true": 3, "Z": z, "recovery": 0.5}
    scores = pd.DataFrame({"metric": list(values), "value": list(values.values())})
    tables = {"scores": scores.assign(status="ok", note="")}
    if status != "ok":
        tables = {"scores": scores.assign(value=np.nan, status=status, note=f"Why {HOST}")}
    elif design == "uncrafted":
        genes = {"gene": ["a", "b"], "host_mean": [0.05, 3], "host_zero_fraction": [0.95, 0.2]}
        tables["host_genes"] = pd.DataFrame(genes | {"region": ["sparse", None]})
        tables["genes"] = pd.DataFrame({"genes": [["a", "unexpressed"]]})
        tables["composition"] = pd.DataFrame({"label": [HOST, "B"], "cells": [60, 40]})
    elif design in SPARSE:
        tables["maps"] = pd.DataFrame({"x": [0, 1], "y": [0, z], "label": [HOST, "B"]})
    settings = {"base": {"host": HOST, "labels": [HOST, "B"], "batch": None}, "subsamples": 5}
    kind = "control" if method == "random" else "model"
    job = Job(
        design + method, "crafted", "mine", method, method, kind, "f", 1, json.dumps(settings),
        design=design,
    )  # fmt: skip
    Store(results, "crafted").write(job, Outcome(tables))


def boards_in(results):
    return crafted_boards(Store(results, "crafted").read_all())


@pytest.fixture(scope="module")
def crafted(tmp_path_factory):
    results = tmp_path_factory.mktemp("crafted")
    for place, method in enumerate(ORDER):
        for size, design in enumerate(SPARSE):
            write(results, design, method, z=20 * size - place)
        write(results, "medium-add-50", method, "failed" if method == "scry" else "ok", -place)
    write(results, SPARSE[0], "mean", z=99)
    write(results, "dense-add-50", "hippo", "undefined")
    write(results, "uncrafted", "hippo")
    write(results, f"B vs {HOST}", "hippo")
    return results


def test_verdicts_follow_the_tables(crafted):
    found = [evidence for _, [evidence] in compare(boards_in(crafted))]
    assert [evidence and evidence.verdict for evidence in found] == [
        *["agrees", "agrees", "partly", "agrees", "partly", None],
        *["agrees", None, None, None, None, None, None, None],
    ]
    assert "in 8 of 8 series" in found[0].text
    # Eight tie on k, at 4.5, and the ninth selector that was run is no part of the paper's field.
    assert found[3].text == "1. GOF Wasserstein over mean (2.75); 2. Seurat vst (3.25)"
    assert found[6].text.count("=1.") == 8


def test_the_tallies_count_a_failure_against_its_selector(crafted):
    assert CraftedView(*boards_in(crafted)).tallies == {
        "true_k": (24, 25),
        "beat_random": (24, 25),
    }


def test_a_reversed_order_differs(tmp_path):
    for place, method in enumerate(ORDER[:-1]):
        write(tmp_path, SPARSE[0], method, z=place)
    found = [evidence for _, [evidence] in compare(boards_in(tmp_path))]
    assert (found[0], found[1].verdict, found[3].verdict) == (None, "differs", "differs")


@pytest.mark.parametrize(
    "jobs",
    [
        [(SPARSE[0], "hippo", "ok")],
        [(SPARSE[0], "random", "ok")],
        [(SPARSE[0], "hippo", "failed")],
        [("dense-add-50", "hippo", "undefined")],
        [("whole", "hippo", "failed"), ("A vs B", "scry", "ok")],
        [(SPARSE[0], "hippo", "ok"), (SPARSE[1], "scry", "ok"), ("uncrafted", "scry", "ok")],
    ],
)
def test_sparse_results_render(tmp_path, jobs):
    assert site(load_results(tmp_path, "crafted")).pages == []
    for job in jobs:
        write(tmp_path, *job)
    pages = [page.html() for page in site(load_results(tmp_path, "crafted")).pages]
    assert len(pages) == 2
    assert not re.search(r"\bnan\b|<NA>|None", unescape("".join(pages)))


def test_an_invalid_test_shows_its_values_and_no_ranking(tmp_path):
    for place, method in enumerate(ORDER):
        write(tmp_path, "uncrafted", method, k=5)
        for size, design in enumerate(SPARSE):
            write(tmp_path, design, method, z=20 * size - place)
    overview, own = site(load_results(tmp_path, "crafted")).pages
    for page in (overview, own):
        assert "The test is invalid here" in page.html()
        assert "Mean rank" not in page.html()
    assert 'id="diproperm"' in own.html()
    assert not any(name.endswith("explorer.json") for name in own.files)
    tested = [claim for claim, [evidence] in compare(boards_in(tmp_path)) if evidence]
    assert len(tested) == 2
    assert "tends to select sparse genes" in tested[0]
    assert tested[1].startswith("Before crafting")


def test_a_plot_places_its_points():
    series = Series("a", 0, np.array([1, 10, 10, 100]), np.array([0, 1, 1, np.nan]))
    plot = Plot(Scale("x", [1, 100], log=True), Scale("y", [0, 0.5, 4]), [series], True, 200, 100)
    assert plot.spots(series) == ["0,100", "100,75"]
    assert (plot.x_ticks, plot.y_ticks[1]) == ([(0, "1"), (200, "100")], (87.5, "0.5"))
    assert round_ticks(np.array([-1.2, np.nan, 43])) == [-10, 0, 10, 20, 30, 40, 50]


def test_in_a_browser(crafted, web_root, server, visit):
    build_site(crafted, web_root / "crafted")
    for path in ("crafted-results/", "crafted-results/mine/?preset=sparse"):
        page = visit(path, site=f"{server}crafted/", viewport={"width": 390, "height": 800})
        found = Axe().run(page).response["violations"]
        assert not [each for each in found if each["impact"] in ("serious", "critical")]
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        assert page.locator("#live").count() == 0

    standings = boards_in(crafted)[0].standings.dropna(subset="position")
    shown = page.locator("[data-section=placed] td[data-kind=headline] b").all_inner_texts()
    assert shown == [number(rank) for rank in standings["sparse"]]
    assert page.locator("#maps canvas").count() == 2 * len(ORDER) + 1
    page.locator(".keys button", has_text=HOST).wait_for()
