"""The track through its commands, on a small file."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, read_h5ad
from scipy import sparse
from typer.testing import CliRunner

from bench.cli import app
from bench.datasets.designs import PAPERS_DESIGNS
from bench.errors import BenchError
from bench.results.load import load_results
from bench.results.store import Store
from bench.runner.inputs import resolve
from bench.runner.run import split_by_stored
from bench.selectors.catalog import selector_card
from bench.tracks.crafted import experiments
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.choosing import choose_base
from bench.tracks.crafted.jobs import Study, tasks
from bench.tracks.crafted.plans import Base, Plan, published_plans
from bench.tracks.crafted.protocol import SELECTORS, SUBSAMPLES
from bench.tracks.crafted.repeats import RepeatedDesign, _craftings
from bench.tracks.crafted.separation import OVERALL

SIZES = {"A": 200, "B": 60, "C": 60, "rare": 10}


def bench(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    types = np.repeat(range(4), list(SIZES.values()))
    rates = np.log(2) * (1 + 5 * (np.arange(240) // 30 == np.arange(4)[:, None]))
    counts = np.random.default_rng(0).poisson(rates[types])
    obs = {"type": np.array(list(SIZES))[types], "day": np.arange(len(types)) % 2}
    path = tmp_path_factory.mktemp("crafted") / "mine.h5ad"
    AnnData(sparse.csr_matrix(counts, dtype=np.float32), obs).write_h5ad(path)
    return path


@pytest.fixture(scope="module")
def command(file):
    return (
        *("run", "crafted", "--dataset", file, "--label", "type", "--method", "variance"),
        *("--results", file.with_name("results"), "--jobs", 1, "--subsamples", 3),
    )


@pytest.fixture(scope="module")
def board(file, command):
    designs = ("--design", "uncrafted", "--design", "medium-add-100", "--design", "dense-add-600")
    designs += ("--design", "medium-add-100-rare")
    bench(*command, "--host", "A", *designs, "--whole", "--compare", "C", "B")
    [board] = crafted_boards(load_results(file.with_name("results"), "crafted").tables)
    return board


def test_a_run_finds_what_was_planted_and_skips_what_cannot_be(board):
    values = board.values.set_index("design")
    assert values.loc["uncrafted", ["k_low", "k_true"]].tolist() == [3, 3]
    assert values.loc["medium-add-100", ["k_low", "k_true", "recovery"]].tolist() == [4, 4, 1]
    assert values.loc["whole", "k_true"] == 4
    assert values.loc["medium-add-100", "Z"] > 10 and values.loc["B vs C", "Z"] > 10
    assert board.skips[1] == "MultiK skipped 1 design. The host's dense region has only 30 genes."
    assert board.ranks["design"].tolist() == ["medium-add-100"]
    assert board.settings == {
        "base": {"host": "A", "labels": ["A", "B", "C"], "batch": None},
        "subsamples": 3,
    }
    assert board.composition["cells"].tolist() == [200, 60, 60]
    assert (board.host_genes["region"] == "dense").sum() == 30


def test_separation_is_repeated_five_times_beside_random_genes(board):
    values = board.separations.values
    assert values.groupby(["design", "method"]).size().to_dict() == {
        (design, method): 5
        for design in ("medium-add-100", "medium-add-100-rare")
        for method in ("random", "variance")
    }
    assert set(board.repeats["share"]) == {0.8}
    assert board.separations.contests[OVERALL].standings.at["variance", "mean"] > 0.9


def test_each_repeat_has_other_cells_and_another_crafting(file, tmp_path):
    [data] = resolve([str(file)], label="type", batch=None, store=Store(tmp_path, "crafted"))
    base = Base(host="A", labels=("A", "B"))
    first, second = (
        each.cells for each in _craftings(data, RepeatedDesign("medium-add-25-rare", base, 2))
    )
    assert [len(first.obs), first.obs["crafted"].sum(), first.var["crafted"].sum()] == [208, 8, 25]
    assert set(first.obs.index) != set(second.obs.index)
    assert not first.var["crafted"].equals(second.var["crafted"])
    small = RepeatedDesign("medium-add-25-rare", Base(host="B", labels=("A", "B")), 1)
    assert "needs 5 crafted cells" in _craftings(data, small)


def test_the_advice_comes_first_and_its_command_works(file, board, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = bench("rank", "--track", "crafted", "--results", file.with_name("results"))
    assert said.startswith("Which genes for mine?")
    [command] = [line for line in said.splitlines() if "bench select" in line]
    bench(*shlex.split(command)[1:])
    assert pd.read_csv("genes.csv")["selected"].sum() == 240


def test_a_run_says_first_how_much_work_it_is(command, board):
    said = bench(*command, "--host", "A", "--design", "medium-add-50", "--repeats", 7, "--dry-run")
    assert "Separation: 2 selectors × 1 design × 7 repeats, roughly" in said
    assert "MultiK: 1 job, roughly" in said
    assert "MultiK:" not in bench(*command, "--host", "A", "--no-multik", "--dry-run")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--host", "A", "--subsamples", 4), r"number of subsamples \(3 and 4\)"),
        (("--whole", "--subsamples", 4), "number of subsamples"),
        (("--host", "A", "--keep", "B"), "differ in the base"),
        (("--host", "a"), "Did you mean 'A'"),
        (("--host", "A", "--keep", "rare"), "'rare' has 10"),
        (("--host", "A", "--batch", "day", "--keep-batch", "7"), "Unknown batch"),
        (("--host", "A", "--design", "dense-add-5"), "Did you mean 'dense-add-50'"),
        (("--keep", "B"), "--host"),
        (("--host", "A", "--repeats", 0, "--no-multik"), "nothing to measure"),
        (("--compare", "B", "B"), "two different"),
        ((), "Say what to do"),
    ],
)
def test_a_mistake_starts_no_job(file, command, board, options, message):
    with pytest.raises(BenchError, match=message):
        bench(*command, *options)
    assert Store(file.with_name("results"), "crafted").read("jobs").equals(board.jobs)


def test_the_ranking_is_written_with_its_subsamples(file, board, tmp_path):
    results = file.with_name("results")
    bench("rank", "--track", "crafted", "--results", results, "--out", tmp_path / "ranks.csv")
    table = pd.read_csv(tmp_path / "ranks.csv")
    assert table[["method", "medium", "subsamples"]].values.tolist()[0] == ["variance", 1, 3]
    assert table.set_index("method")["separation_rare"].notna().to_dict() == {
        "variance": True,
        "random": True,
    }


def test_craft_writes_the_counts_that_a_run_scores(file, tmp_path):
    options = ("--label", "type", "--host", "A", "--design", "medium-poisson-50")
    bench("craft", file, *options, "--out", tmp_path / "out.h5ad")
    [data] = resolve([str(file)], label="type", batch=None, store=Store(tmp_path, "crafted"))
    experiment = experiments.Experiment("medium-poisson-50", Base(host="A", labels=("A", "B")), 2)
    scored = experiments._cells(data, experiment)
    written = read_h5ad(tmp_path / "out.h5ad")[scored.obs["source_id"].astype(str).to_numpy()]
    assert written.obs["crafted"].sum() == 60
    assert (scored.counts != written.X).nnz == 0
    with pytest.raises(BenchError, match="would replace"):
        bench("craft", file, *options, "--out", file)


def test_a_base_can_be_one_batch_and_has_a_limit():
    obs = pd.DataFrame(
        {"label": np.repeat(["a", "b", "c"], [60, 50, 40]), "batch": ["x", "y"] * 75}
    )
    base = choose_base(obs, "a", [], "y")
    assert (base.labels, base.holds(obs).sum()) == (("a", "b"), 55)
    with pytest.raises(BenchError, match="at most 20,000 cells"):
        choose_base(pd.concat([obs] * 140), "a", [], None)


def test_a_job_is_identified_by_what_it_uses(file, tmp_path):
    [data] = resolve([str(file)], label="type", batch=None, store=Store(tmp_path, "crafted"))

    def jobs(labels, subsamples, pair):
        plan = Plan(base=Base(host="A", labels=labels), whole=True, pairs=(pair,))
        found = tasks([data], {data.id: Study(plan, [], [selector_card("hippo")], subsamples, 0)})
        assert json.loads(found[0].job.parameters)["n_genes"] == 2000
        return {(task.job.design, task.job.job) for task in found}

    first = jobs(("A", "B"), 5, ("A", "B"))
    assert len(first) == len(PAPERS_DESIGNS) + 3
    assert set(dict(first & jobs(("A", "C"), 5, ("B", "A")))) == {"whole", "A vs B"}
    assert set(dict(first & jobs(("A", "B"), 6, ("A", "B")))) == {"A vs B"}


def test_a_selector_that_needs_labels_is_refused():
    card = selector_card("mean").model_copy(update={"sees": ("counts", "labels")})
    with pytest.raises(BenchError, match="gives selectors none"):
        Study(Plan(), [card], [], 2, 5)


def test_the_published_papers_view_is_complete(pytestconfig):
    store, plans = Store(pytestconfig.rootpath / "results", "crafted"), published_plans()
    inputs = resolve(list(plans), label=None, batch=None, store=store)
    cards = list(map(selector_card, SELECTORS))
    wanted = {dataset: Study(plan, [], cards, SUBSAMPLES, 0) for dataset, plan in plans.items()}
    pending, done = split_by_stored(tasks(inputs, wanted), store)
    assert not pending
    assert {ending.status for ending in done} == {"ok", "undefined"}


def test_every_published_job_is_one_that_a_default_run_would_make(pytestconfig):
    results = pytestconfig.rootpath / "results"
    said = bench("run", "crafted", "--results", results, "--dry-run").splitlines()[0]
    assert f" {len(Store(results, 'crafted').read('jobs'))} already in " in said


def test_a_users_own_selector_is_scored_and_advised_as_it_was_named(file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "picks.py").write_text("def totals(adata):\n    return adata.X.sum(axis=0).A1\n")
    run = f"run crafted --dataset {file} --label type --host A --method picks:totals --jobs 1"
    bench(*run.split(), "--design", "medium-add-25", "--repeats", 1, "--no-multik")
    said = bench("rank", "--track", "crafted", "--results", "my-results")
    assert f"bench select {file} --method picks:totals -n 2000 --label type" in said
