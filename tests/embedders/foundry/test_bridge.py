"""The real `scfoundry` command, over a stand-in for Nextflow."""

import json
import os
import shlex
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.embedders.catalog import bridged_cards, method_cards
from bench.errors import BenchError, NotApplicable, Unavailable
from bench.results.store import Store

pytest.importorskip("scfoundry")
PIPELINE = Path(str(files("scfoundry"))) / "pipeline"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    programs, workspace = tmp_path / "bin", tmp_path / "work space"
    programs.mkdir()
    for name, command in {
        "scfoundry": [sys.executable, "-m", "scfoundry"],
        "nextflow": [sys.executable, str(Path(__file__).with_name("nextflow.py"))],
        "apptainer": ["true"],
    }.items():
        (programs / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SCFOUNDRY_WORKSPACE", str(workspace))
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    subprocess.run(["scfoundry", "init", workspace], check=True, capture_output=True)
    (workspace / "behaviour").write_text("works")
    return workspace


@pytest.fixture
def cells():
    counts = np.random.default_rng(0).poisson(3, (60, 5100)).astype("f4")
    obs = {"kind": ["Tcell", "Bcell"] * 30, "donor": np.repeat(["a", "b"], 30)}
    ids = [f"{kind}-{row}" for row, kind in enumerate(obs["kind"])]
    symbols = ["", "G2", *(f"G{n}" for n in range(2, 5100))]
    var = pd.DataFrame({"feature_name": symbols}, [f"ENSG{n:011}" for n in range(5100)])
    return anndata.AnnData(sparse.csr_matrix(counts), pd.DataFrame(obs, ids), var)


def test_each_card_names_what_scfoundry_has():
    registry = json.loads((PIPELINE / "conf/methods.json").read_text())
    assert len(bridged_cards()) == 10 and not bridged_cards().keys() & method_cards().keys()
    for card in bridged_cards().values():
        method = card.parameters["method"]
        assert registry[method]["category"] == card.type and "embed" in registry[method]["tasks"]
        recipe = (PIPELINE / f"workflows/methods/{method.split('_')[0]}.nf").read_text()
        assert card.parameters["model"] in recipe
        assert not card.runs_by_default


def test_the_list_says_what_they_need():
    listed = CliRunner().invoke(app, ["list", "methods"]).output
    [line] = [line for line in listed.splitlines() if "download --method uce" in line]
    assert "Nextflow" in line and "GPU" in line and "untried on real weights" in line


@pytest.mark.parametrize(
    ("method", "columns"), [("uce", ["barcode"]), ("scgpt-finetuned", ["barcode", "batch_id"])]
)
def test_cells_come_back_in_order_and_no_label_goes_out(workspace, cells, method, columns):
    values = bench.embed(cells, method, batch="donor")
    assert np.array_equal(values, cells.X[:, :3].toarray())
    received = anndata.read_h5ad(workspace / "received.h5ad")
    assert list(received.obs) == columns
    assert b"Tcell" not in (workspace / "received.h5ad").read_bytes()
    assert list(received.var_names[:3]) == ["ENSG00000000000", "G2", "G2-1"]
    assert not list(workspace.glob("cellboard-*"))

    validator = [sys.executable, PIPELINE / "bin/check/validate_h5ad.py", "--method", "scprint"]
    where = ["--data-dir", workspace, "--pattern", "received.h5ad", "--output-dir", workspace]
    assert "ready for embed" in subprocess.check_output([*validator, *where], text=True)


def test_a_run_stores_its_scores(workspace, cells):
    cells.write_h5ad("cells.h5ad")
    arguments = "run embedding --dataset cells.h5ad --label kind --method scprint --results out"
    assert CliRunner().invoke(app, arguments.split()).exit_code == 0
    [job] = Store(Path("out"), "embedding").read("jobs").itertuples()
    assert job.status == "ok" and json.loads(job.libraries)["scfoundry"].startswith("0.2")
    assert list(anndata.read_h5ad(workspace / "received.h5ad").obs) == ["barcode"]


def test_what_the_machine_lacks_is_told_from_a_models_failure(workspace, cells, monkeypatch):
    (workspace / "behaviour").write_text("crashes")
    with pytest.raises(Unavailable, match=r"scfoundry download --method scgpt$"):
        bench.embed(cells, "scgpt-finetuned", batch="donor")
    (workspace / "data/model_weights/LangCell/ckpt").mkdir(parents=True)
    with pytest.raises(BenchError, match=r"ended with status 1.*nextflow\.log") as failure:
        bench.embed(cells, "langcell")
    assert not isinstance(failure.value, Unavailable)

    monkeypatch.setenv("SCFOUNDRY_NEXTFLOW", "absent")
    with pytest.raises(Unavailable, match="needs Nextflow"):
        bench.embed(cells, "uce")
    monkeypatch.delenv("SCFOUNDRY_WORKSPACE")
    with pytest.raises(Unavailable, match="scfoundry init"):
        bench.embed(cells, "uce")


def test_a_dropped_cell_is_noticed(workspace, cells):
    (workspace / "behaviour").write_text("drops")
    with pytest.raises(BenchError, match="59 rows for 60 cells"):
        bench.embed(cells, "uce")


def test_mouse_genes_and_missing_ids_have_no_embedding(workspace, cells):
    cells.var = pd.DataFrame(index=[f"Gene{n}" for n in range(cells.n_vars)])
    with pytest.raises(NotApplicable, match="Only 0 genes have human names"):
        bench.embed(cells, "uce")
    with pytest.raises(NotApplicable, match="no Ensembl ids"):
        bench.embed(cells, "scprint")
