"""The command, run as a user runs it."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from anndata import AnnData
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.results.store import Store

BENCH = Path(sys.executable).with_name("bench")


@pytest.fixture(scope="module")
def folder(pancreas, tmp_path_factory):
    folder = tmp_path_factory.mktemp("user")
    cells = pancreas[:300]
    obs = pd.DataFrame({"type": cells.obs["label"], "donor": cells.obs["batch"]})
    pca = cells.obsm["X_pca"].copy()
    obsm = {"X_pca": pca, "=[bold]two": pca[:, :2]}
    AnnData(cells.X[:, :3000], obs, obsm=obsm).write_h5ad(folder / "mine.h5ad")
    return folder


def run(folder, arguments, status=0):
    done = subprocess.run([BENCH, *arguments.split()], cwd=folder, capture_output=True, text=True)
    output = done.stdout + done.stderr
    assert done.returncode == status and "Traceback" not in output, output
    return output


def test_score_prints_ranks_and_writes_the_long_table(folder):
    output = run(folder, "score mine.h5ad --label type --batch donor --out scores.csv")
    assert "=[bold]two" in output and "Aggregate rank" in output
    table = pd.read_csv(folder / "scores.csv")
    assert table["method"].value_counts().to_dict() == {"X_pca": 13, "'=[bold]two": 13}
    assert bench.rank(table)["method"].iloc[0] == "X_pca"


def test_a_run_on_a_file_survives_a_failure_resumes_and_ranks(folder):
    (folder / "broken.yaml").write_text(
        "id: broken\nname: Broken\ntype: zero-shot\n"
        'command: ["false", "{counts.h5ad}", "{embedding.csv}"]\n'
    )
    command = "run embedding --dataset mine.h5ad --label type --batch donor --method pca"
    assert "1 to run" in run(folder, f"{command} --dry-run")
    assert not (folder / "my-results").exists()

    output = run(folder, f"{command} --method harmony --method broken.yaml", status=1)
    assert "mine / broken failed: The command ended with status 1" in output
    store = Store(folder / "my-results", "embedding")
    scores, jobs = store.read("scores"), store.read("jobs").set_index("method")
    assert scores.groupby("method").size().to_dict() == {"broken": 39, "harmony": 39, "pca": 39}
    assert "harmonypy" in jobs.loc["harmony", "libraries"]
    assert (jobs.loc["pca", ["seconds", "cpu_seconds", "peak_memory_mb"]] > 0).all()
    assert store.read("composition")["cells"].sum() == 300

    assert "0 to run, 1 already" in run(folder, command)
    pd.testing.assert_frame_equal(store.read("scores"), scores)

    run(folder, "rank --out board.parquet")
    board = pd.read_parquet(folder / "board.parquet")
    assert board["method"].iloc[-1] == "broken"
    assert board["mean_aggregate_rank"].tolist() == bench.rank(scores)["aggregate_rank"].tolist()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("run embedding --method harmoni", 1, "Did you mean 'harmony'?"),
        ("run embedding --method pca --dataset pancreas", 1, "or 'pancreas-human'?"),
        ("run embedding --method pca --dataset mine.h5ad", 1, "with --label"),
        ("score absent.h5ad --label type", 1, "no file absent.h5ad"),
        ("score mine.h5ad --label type --out scores.xlsx", 2, ".csv or .parquet"),
        ("rank --results nowhere", 1, "holds no embedding results"),
    ],
)
def test_a_mistake_gets_one_message(folder, arguments, status, message):
    assert message in run(folder, arguments, status)


@pytest.mark.parametrize(
    ("kind", "entries"),
    [
        ("datasets", ["worm-embryo", "embedding, atlas", "embedding, crafted"]),
        ("methods", ["harmony"]),
        ("routes", ["symphony", "scanvi"]),
        ("metrics", ["CiLISI", "MILO", "k_low"]),
    ],
)
def test_list(kind, entries):
    printed = CliRunner().invoke(app, ["list", kind], catch_exceptions=False).output
    assert all(entry in printed for entry in entries)


@pytest.mark.parametrize("track", ["atlas", "crafted"])
def test_a_default_run_has_nothing_left_to_publish(pytestconfig, track):
    results = str(pytestconfig.rootpath / "results")
    # The crafted track's own tests see to its separations, which are published in parts.
    options = ["--repeats", "0"] if track == "crafted" else []
    done = CliRunner().invoke(app, ["run", track, *options, "--results", results, "--dry-run"])
    assert done.output.startswith("Jobs: 0 to run"), done.output


@pytest.mark.parametrize("arguments", ["--help", "list methods", "rank"])
def test_quick_commands_import_no_scientific_stack(pytestconfig, arguments):
    command = [sys.executable, "-X", "importtime", BENCH, *arguments.split()]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"scanpy", "numba", "torch", "anndata"}
