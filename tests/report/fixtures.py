"""Made-up results that hold every awkward case, their site, and a browser to read it with."""

import json
import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from bench.datasets.catalog import dataset_cards
from bench.metrics.embedding.catalog import METRICS
from bench.report.build import build_site
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.protocol import PROTOCOL_VERSION

# Live in HTML, Markdown, Jinja, a script element, a Plotly label or a spreadsheet, if not escaped.
MARKUP = (
    '=1+1 <b id="live">x</b></script><a href="javascript:1">*y*</a> [z](javascript:1) {{7*7}} %{x}'
)
OWN_DATASET = "My <b id='live'>lung & co, #1"
DATASETS = [
    "blood-ifnb",
    "blood-sorted",
    "brain-oligo",
    "cell-lines",
    "marrow-aml",
    "marrow-healthy",
    "pancreas-human",
    "pancreas-mouse",
    "skin",
    "worm-embryo",
]
LABELS = {"alpha": 60, "beta": 40, "rare": 4, MARKUP: 16}

# Name, type and skill. Those with ids of their own have no card.
METHODS = {
    "pca": ("PCA", "zero-shot", 0.50),
    "harmony": ("Harmony", "integration", 0.62),
    "combat": ("ComBat", "integration", 0.42),
    "scvi": ("scVI", "integration", 0.80),
    "flaky": ("Flaky", "integration", 0.64),
    "human-only": ("Human only", "zero-shot", 0.70),
    "odd/../Id": (MARKUP, "zero-shot", 0.52),
    "peeks": ("Peeks", "sees-labels", 0.90),
    "control-random": ("Random", "control", 0.10),
    "control-shuffled": ("Shuffled", "control", 0.85),
}


def write_result(results, dataset, method, *, batches=2, gap=None, fingerprint="f" * 16, job=None):
    """Store a made-up job. `gap` is a status and a reason, which then hold for every metric."""
    name, method_type, skill = METHODS.get(method, (method, "zero-shot", 0.5))
    random = np.random.default_rng([*f"{dataset}{method}".encode()])
    scores = pd.DataFrame(
        [(seed, metric.id, metric.family) for seed in (0, 1) for metric in METRICS.values()],
        columns=["seed", "metric", "family"],
    )
    scores = scores.assign(value=random.normal(skill, 0.1, len(scores)).clip(0, 1), status="ok")
    # Every method saturates one metric, so that there are ties.
    scores.loc[scores["metric"] == "cLISI", "value"] = 1.0
    scores["note"] = np.where(scores["metric"].eq("ASW") & (method == "combat"), "A sample.", "")
    if batches == 1:
        single = scores["family"] == "batch"
        scores.loc[single, ["value", "status", "note"]] = np.nan, "undefined", "One batch."
    cells = pd.DataFrame({"label": np.repeat(list(LABELS), list(LABELS.values()))})
    cells["batch"] = [f"donor {index % batches}" for index in range(len(cells))]
    tables = {"composition": cells.value_counts().rename("cells").reset_index()}
    provenance = {}
    if gap:
        scores = scores.assign(value=np.nan, status=gap[0], note=gap[1])
    else:
        centres = random.normal(0, 6 * skill, (len(LABELS), 2))
        places = centres[pd.factorize(cells["label"])[0]] + random.normal(size=(len(cells), 2))
        tables["maps"] = cells.assign(x=places[:, 0], y=places[:, 1])
        per_label = [
            (label, metric.id, np.clip(random.normal(skill, 0.15), 0, 1))
            for label in LABELS
            for metric in METRICS.values()
            if metric.per_label and (batches > 1 or metric.family != "batch")
        ]
        tables["labels"] = pd.DataFrame(per_label, columns=["label", "metric", "value"])
        seconds = 10 ** random.normal(5 * skill - 2, 0.1)
        provenance = {
            "seconds": seconds,
            "cpu_seconds": seconds,
            "peak_memory_mb": random.uniform(300, 2000),
            "device": "cuda" if method == "human-only" else "cpu",
            "threads": 1,
            "libraries": json.dumps({"numpy": "2.0"}),
        }
    slot = "embedding", dataset, method
    job = job or random.bytes(8).hex()
    job = Job(job, *slot, name, method_type, fingerprint, PROTOCOL_VERSION, "{}")
    Store(results, "embedding").write(job, Outcome(tables | {"scores": scores}, provenance))


@pytest.fixture(scope="session")
def made_up():
    return SimpleNamespace(write=write_result, markup=MARKUP, own_dataset=OWN_DATASET)


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("results")
    for card in map(dataset_cards().get, DATASETS):
        for method in METHODS:
            gap = None
            if (method, card.id) == ("flaky", "pancreas-mouse"):
                gap = "failed", f"Out of memory. {MARKUP}"
            elif method == "human-only" and card.species != "human":
                gap = "undefined", "It knows human genes only."
            write_result(folder, card.id, method, batches=min(card.batches, 3), gap=gap)
    for method in ("pca", "harmony", "odd/../Id"):
        write_result(folder, OWN_DATASET, method)
    return folder


@pytest.fixture(scope="session")
def board(results):
    return boards(Store(results, "embedding").read_all())[0]


@pytest.fixture(scope="session")
def web_root(tmp_path_factory):
    return tmp_path_factory.mktemp("web")


@pytest.fixture(scope="session")
def built(results, web_root):
    """The site's folder, two levels below the server's root."""
    build_site(results, web_root / "some" / "project")
    return web_root / "some" / "project"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def server(web_root):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=web_root)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def address(built, server):
    return f"{server}some/project/"


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        stop = pytest.fail if os.environ.get("BENCH_REQUIRE_BROWSER") == "1" else pytest.skip
        stop("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, address):
    """Opens a page. The test fails on a script's error, a dead link, or a request off the site."""
    pages, problems = [], []

    def visit(path, *, site=address, **options):
        page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}} | options)
        pages.append(page)

        def refuse(route):
            problems.append(f"asked for {route.request.url}")
            route.abort()

        page.route(lambda url: not url.startswith(site), refuse)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("response", lambda got: got.status < 400 or problems.append(f"no {got.url}"))
        page.goto(site + path)
        if options.get("java_script_enabled", True):
            page.locator(".controls[inert]").wait_for(state="detached")
        return page

    yield visit
    for page in pages:
        page.close()
    assert not problems
