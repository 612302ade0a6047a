"""Where the results of a user's files go, and under which names."""

import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse
from typer.testing import CliRunner

from bench.cli import app
from bench.errors import BenchError
from bench.results.schema import Outcome
from bench.results.store import Store

STORE = Store(Path("my-results"), "embedding")


@pytest.fixture(autouse=True)
def attempts(tmp_path, monkeypatch):
    """Jobs end at once, with the status that this list holds."""
    ends_as = ["ok"]

    def attempt(tasks, workers, timeout):
        for task in tasks:
            scores = task.without_scores(ends_as[0], "").tables["scores"]
            yield task, Outcome({"scores": scores.assign(value=0.5)})

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bench.terminal.run.attempt_here", attempt)
    return ends_as


def save(path, seed=0):
    """Three types of 80 cells, of which 10 are rare in the first; 12 of the last are shallow."""
    counts = np.random.default_rng(seed).poisson(2, (240, 150)).astype("f4")
    counts[-12:, 50:] = 0
    obs = pd.DataFrame(
        {
            "type": ["rare"] * 10 + ["B"] * 70 + ["T"] * 80 + ["NK"] * 80,
            "cluster": np.arange(240) % 3.0,
            "donor": ["d1", "d2"] * 120,
        },
        index=[f"c{n}" for n in range(240)],
    )
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    cells = AnnData(
        sparse.csr_matrix(counts), obs, pd.DataFrame(index=[f"G{n}" for n in range(150)])
    )
    cells.layers["doubled"] = cells.X * 2
    cells.write_h5ad(path)


def run(arguments, track="embedding --method pca --label type --repeats 0", status=0):
    done = CliRunner().invoke(app, f"run {track} --dataset {arguments}", catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def names(store=STORE):
    return set(store.read("jobs")["dataset"])


def test_a_file_goes_to_a_folder_that_any_repository_ignores():
    subprocess.run(["git", "init", "-q"], check=True)
    save("a.h5ad")
    run("a.h5ad --batch donor")
    assert STORE.sources()["a"].path == str(Path("a.h5ad").resolve())
    assert STORE.sources()["a"].arguments() == ["--label", "type", "--batch", "donor"]
    assert subprocess.check_output(["git", "status", "-s"], text=True) == "?? a.h5ad\n"


def test_own_files_and_methods_take_a_whole_run_out_of_the_published_folder():
    save("a.h5ad")
    Path("m.yaml").write_text(
        'id: mine\nname: Mine\ntype: zero-shot\ncommand: [sh, "{counts.mtx}", "{embedding.csv}"]'
    )
    assert "in my-results." in run("skin --dataset a.h5ad --dry-run")
    assert "in my-results." in run("skin --dry-run", "embedding --method m.yaml")
    assert "in results." in run("skin --dry-run", "embedding --method pca")


@pytest.mark.parametrize("folder", ["site/results", "site/x/../results/", "link", "link/mine"])
@pytest.mark.parametrize("track", ["embedding", "atlas", "crafted"])
def test_the_published_folder_refuses_a_file_by_any_path(folder, track, pytestconfig):
    Path("site/results").mkdir(parents=True)
    shutil.copy(pytestconfig.rootpath / "mkdocs.yml", "site")
    Path("link").symlink_to("site/results")
    with pytest.raises(BenchError, match="only datasets that have cards"):
        run(f"a.h5ad --results {folder}", track)


def test_other_files_and_other_readings_are_kept_under_names_that_tell_them_apart():
    save("lung/outs/a.h5ad"), save("liver/outs/a.h5ad", seed=1), save("skin/outs/a.h5ad", seed=2)
    run("lung/outs/a.h5ad")
    assert "stored as 'liver-a'" in run("liver/outs/a.h5ad --dataset skin/outs/a.h5ad")
    for options in ("--label cluster", "--batch donor", "--layer doubled"):
        run(f"lung/outs/a.h5ad {options}")
    run("liver/outs/a.h5ad --batch donor")
    readings = {"a-label-cluster", "a-batch-donor", "a-layer-doubled", "liver-a-batch-donor"}
    assert names() == {"a", "liver-a", "skin-a", *readings}
    assert "0 to run, 2 already" in run("liver/outs/a.h5ad --dataset lung/outs/a.h5ad")
    assert not Path("my-results/superseded").exists()


def test_a_dataset_follows_a_moved_file_and_is_safe_from_a_changed_copy():
    save("old/a.h5ad")
    run("old/a.h5ad")
    Path("old").rename("new")
    assert "0 to run" in run("new/a.h5ad")
    shutil.copytree("new", "copy")
    assert "0 to run, 1 already" in run("copy/a.h5ad --dataset new/a.h5ad")
    assert STORE.sources()["a"].path.endswith("new/a.h5ad")
    save("copy/a.h5ad", seed=1)
    run("copy/a.h5ad")
    assert names() == {"a", "copy-a"}


def test_results_that_recorded_no_file_are_taken_up_by_the_same_data_alone():
    save("a.h5ad"), save("other/a.h5ad", seed=1)
    run("a.h5ad")
    Path("my-results/embedding/sources.parquet").unlink()
    run("other/a.h5ad")
    assert "0 to run" in run("a.h5ad")
    assert names() == STORE.sources().keys() == {"a", "other-a"}


def test_a_file_changed_in_place_says_so_and_supersedes_itself_only_by_a_success(attempts):
    save("a.h5ad")
    run("a.h5ad")
    before = STORE.read("scores")
    save("a.h5ad", seed=1)
    assert "move to my-results/superseded/embedding/a-" in run("a.h5ad --dry-run")
    attempts[0] = "failed"
    assert "The earlier scores are kept" in run("a.h5ad", status=1)
    assert "0 to run" in run("a.h5ad", status=1)
    assert STORE.read("scores").equals(before) and STORE.stale_warnings()
    attempts[0] = "ok"
    run("a.h5ad --retry-failed")
    assert names() == {"a"} and not STORE.stale_warnings()
    assert len(list(Path("my-results/superseded/embedding").iterdir())) == 1


def test_a_folder_that_cannot_be_written_starts_no_job(attempts):
    save("a.h5ad")
    attempts.clear()
    with pytest.raises(BenchError, match="Can't write to"):
        run("a.h5ad --results a.h5ad/results")


ATLAS = "atlas --label type --batch donor --method mean --random-sets 1 --repeats 0"


def test_the_atlas_track_accounts_for_every_cell_and_takes_other_limits():
    save("a.h5ad")
    said = run("a.h5ad --query-batch d2", ATLAS)
    assert "left out 22 of its 240 cells (9%)" in said
    assert "12 with fewer than 100 detected genes (--min-genes): NK (12)." in said
    assert "5 of types with fewer than 20 cells in the query (--min-cells): rare (5)." in said
    assert "No cell is left of these types: rare." in said
    said = run("a.h5ad --query-batch d2 --min-genes 30 --min-cells 5", ATLAS)
    assert "left out" not in said and "a reference of 120 cells" in said
    run("a.h5ad --query-batch d1", ATLAS)
    kept = {"a", "a-query-batch-d1", "a-min-genes-30-min-cells-5"}
    assert names(replace(STORE, track="atlas")) == kept


def test_a_heavier_rerun_that_fails_changes_no_score(attempts):
    save("a.h5ad")
    store = replace(STORE, track="atlas")
    run("a.h5ad --query-batch d2", ATLAS)
    before = store.read("scores")
    attempts[0] = "failed"
    run("a.h5ad --query-batch d2 --all-metrics", ATLAS, status=1)
    assert store.read("scores").equals(before) and len(store.stale_warnings()) == 1
    assert "0 to run" in run("a.h5ad --query-batch d2", ATLAS)
    assert not store.stale_warnings()


def test_a_number_names_a_label_however_it_is_typed():
    save("a.h5ad")
    run("a.h5ad --host 2.0 --keep 1.0 --design dense-add-50", "crafted --label cluster")
    said = run("a.h5ad --host 2 --keep 1 --design dense-add-50", "crafted --label cluster")
    assert "0 to run" in said
