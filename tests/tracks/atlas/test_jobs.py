import re
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
from anndata import AnnData
from typer.testing import CliRunner

from bench.cli import app
from bench.results.store import Store
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.ranking import category_scores
from bench.tracks.atlas.scoring import SplitDataset
from bench.tracks.atlas.trials import choose_trials, with_repeats

BENCH = Path(sys.executable).with_name("bench")


def test_the_default_plan_has_the_papers_sets_and_seeds():
    trials = choose_trials()
    seeds = {(t.selector.id, t.n_genes, t.random_set): t.n_seeds for t in trials}
    assert len(trials) == len(seeds) == len(selector_cards()) + 9
    assert {key for key, count in seeds.items() if count == 5} == {
        ("all", None, None),
        ("scanpy-cell-ranger-batch", 2000, None),
        ("scsegindex", 200, None),
        *(("random", 500, random_set) for random_set in range(1, 6)),
    }


def test_sizes_go_only_to_selectors_that_take_one():
    trials = choose_trials(["mean", "wilcoxon"], ["scvi"], sizes=[50, 90], random_sets=1)
    asked = [(trial.selector.id, trial.n_genes) for trial in trials[4:]]
    assert asked == [("mean", 50), ("mean", 90), ("wilcoxon", None)]


def test_a_users_own_selector_is_tried_and_repeated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("picks.py").write_text("def top(adata):\n    return adata.X.sum(axis=0)\n")
    trials = with_repeats(choose_trials(["picks.py:top"], sizes=[50]), 2)
    own = [trial for trial in trials if trial.selector.is_own]
    assert [trial.design for trial in own] == [None, "repeat 1", "repeat 2"]
    assert {(t.n_genes, t.selector.named) for t in own} == {(50, f"{tmp_path}/picks.py:top")}


def test_an_analysts_file(small, tmp_path, monkeypatch):
    obs = pd.DataFrame({"type": small.obs["label"], "donor": small.obs["batch"]})
    AnnData(small.X, obs, small.var).write_h5ad(tmp_path / "mine.h5ad")

    def run(more, status=0):
        arguments = f"run atlas --dataset mine.h5ad --label type --batch donor --jobs 1 {more}"
        done = subprocess.run(
            [BENCH, *arguments.split()], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    assert "The batches: q1, q2, r1, r2" in run("", status=1)
    asked = "--query-batch q1 --query-batch q2 --unseen-label new --method seurat-vst -n 60 -n 900"
    run(f"{asked} --random-sets 1 --baseline-seeds 2 --repeats 0")
    store = Store(tmp_path / "my-results", "atlas")
    jobs = store.read("jobs").set_index(["method", "n_genes"])
    assert jobs["note"]["seurat-vst", 900] == "The reference has only 400 genes."
    genes = store.read("genes").set_index("method")["genes"]
    assert len(genes["seurat-vst"]) == 60
    # A baseline takes every gene if there are fewer than its own number.
    assert len(genes["random"]) == len(genes["scanpy-cell-ranger-batch"]) == 400
    table = category_scores(store.read("scores")).set_index(["method", "n_genes"])
    assert table["bio"]["seurat-vst", 60] > table["bio"]["scsegindex", 200]
    # Fewer seeds must not replace the stored jobs.
    asked += " --random-sets 1 --baseline-seeds 1"
    before = store.read_all()
    printed = run(asked)
    assert "30 integrations to fit" in printed and "Jobs: 30 to run, 6 already" in printed
    for table in ("scores", "genes", "labels", "composition"):
        pd.testing.assert_frame_equal(store.read(table), before[table])
    assert set(store.read("repeats")["repeat"]) == {1, 2, 3, 4, 5}

    monkeypatch.chdir(tmp_path)
    advice = CliRunner().invoke(app, "rank --track atlas", catch_exceptions=False).output
    assert "rests on 5 repeats" in advice
    command = shlex.split(re.search("bench (select .*)", advice)[1])
    assert CliRunner().invoke(app, command).exit_code == 0
    assert pd.read_csv("genes.csv")["selected"].sum() in (60, 400)


def test_a_repeat_takes_the_same_share_of_each_type_on_each_side(small, split):
    whole, first, again, second = (SplitDataset(small, split, r) for r in (None, 1, 1, 2))
    for part in ("reference", "query"):
        sizes, sampled = (
            getattr(each, part).obs["label"].value_counts() for each in (whole, first)
        )
        assert (sampled == sizes * 0.8).all()
        assert getattr(first, part).obs_names.isin(getattr(whole, part).obs_names).all()
    marks = [each.reference.uns["fingerprint"] for each in (first, again, second, whole)]
    assert marks[0] == marks[1] and len(set(marks)) == 3
