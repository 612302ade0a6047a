import subprocess
import sys
from pathlib import Path

import pandas as pd
from anndata import AnnData

from bench.results.store import Store
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.ranking import category_scores
from bench.tracks.atlas.trials import choose_trials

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


def test_an_analysts_file(small, tmp_path):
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
    run(f"{asked} --random-sets 1 --baseline-seeds 2")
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
    assert "Jobs: 0 to run" in run(f"{asked} --random-sets 1 --baseline-seeds 1")
