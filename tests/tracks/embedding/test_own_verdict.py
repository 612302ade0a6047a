"""A user's file, from its jobs to the verdict in the terminal and on the site."""

from html import escape

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

import bench
from bench.embedders.catalog import method_card
from bench.results.load import load_results
from bench.results.store import Store
from bench.runner.inputs import resolve
from bench.runner.run import split_by_stored
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.embed import embed
from bench.tracks.embedding.jobs import tasks
from bench.tracks.embedding.pages.pages import site
from bench.tracks.embedding.terminal import show_boards

METHODS = [method_card(method) for method in ("pca", "combat", "control-random")]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "results", "embedding")


@pytest.fixture
def mine(tmp_path, store):
    random = np.random.default_rng(0)
    types, donors = np.arange(180) % 3, np.arange(180) // 90
    rates = random.gamma(2, 1, (3, 80))[types] * random.gamma(3, 0.5, (2, 80))[donors]
    obs = pd.DataFrame({"type": types, "donor": donors}).astype(str).rename("c{}".format)
    path = tmp_path / "mine.h5ad"
    AnnData(random.poisson(rates).astype("float32"), obs=obs).write_h5ad(path)
    return resolve([str(path)], store=store, label="type", batch="donor")


def run(inputs, store, repeats):
    """The outcomes of the jobs that were still to do."""
    pending, _ = split_by_stored(tasks(inputs, METHODS, repeats), store)
    outcomes = {task.job: task.compute(1) for task in pending}
    for job, outcome in outcomes.items():
        store.write(job, outcome)
    return outcomes


def test_stored_results_gain_the_verdict_of_compare_without_a_refit_or_a_loss(mine, store, capsys):
    run(mine, store, repeats=0)
    scores, [table] = store.read("scores"), show_boards(load_results(store.root, "embedding"))
    assert "There is no verdict yet" in capsys.readouterr().out

    again = run(mine, store, repeats=5)
    assert {job.method: own.from_cache for job, own in again.items()} == {
        "pca": True,
        "combat": True,
    }
    assert not run(mine, store, repeats=5) and not run(mine, store, repeats=0)
    pd.testing.assert_frame_equal(store.read("scores"), scores)

    results = load_results(store.root, "embedding")
    verdict, cells = boards(results.tables)[0].verdicts["mine"], mine[0].load()
    for card in METHODS[:2]:
        cells.obsm[card.name] = embed(card, cells, 1).embedding.values
    theirs = bench.compare(
        cells, ["PCA", "ComBat"], label="label", batch="batch", repeats=5, seeds=3
    )
    assert verdict.tested and verdict.sentence in str(theirs)
    columns = ["position", "aggregate_rank", "low", "high", "tied_with_best", "share_won"]
    pd.testing.assert_frame_equal(verdict.standings[columns], theirs.standings[columns])

    pd.testing.assert_frame_equal(show_boards(results)[0], table)
    printed = capsys.readouterr().out
    assert verdict.sentence in printed and method_card("control-random").name in printed
    built = site(results)
    page = next(page for page in built.pages if page.url == "tissue/mine/")
    for html in (built.macros.leaders(), page.html()):
        assert escape(verdict.sentence) in html and "Repeats won" in html


def test_a_published_dataset_has_no_repeats(store):
    assert not any(task.repeats for task in tasks(resolve(["skin"], store=store), METHODS))
