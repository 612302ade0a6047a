"""A new track is one folder and one line, as docs/architecture.md says."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy.sparse import csr_matrix

import bench
from bench.track import tracks

CHECKOUT = Path(bench.__file__).parents[1]


@pytest.fixture
def bench_with_toy(tmp_path):
    """Runs `bench` from a copy of the package, with the folder `toy/` and its line added."""
    shutil.copytree(CHECKOUT / "bench", tmp_path / "bench")
    for name in ("site", "docs", "mkdocs.yml"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    shutil.copytree(Path(__file__).with_name("toy"), tmp_path / "bench/tracks/toy")
    names = tmp_path / "bench/tracks/__init__.py"
    names.write_text(names.read_text().replace("\n)\n", '\n    "toy",\n)\n'))

    def run(arguments):
        command = [sys.executable, "-c", "from bench.cli import main; main()", *arguments.split()]
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def test_it_runs_ranks_and_has_an_explorer(bench_with_toy, tmp_path):
    # Every cell of a type detects 2 or 3 genes, and the types' mean depths are equal.
    counts = np.tile([[3, 3, 0], [4, 4, 0], [2, 2, 2], [3, 3, 2]], (10, 1))
    obs = pd.DataFrame({"kind": list("aabb") * 10}, [f"cell{n}" for n in range(40)])
    genes = pd.DataFrame(index=["Ins1", "Gcg", "Sst"])
    AnnData(csr_matrix(counts, dtype=np.float32), obs, genes).write_h5ad(tmp_path / "cells.h5ad")

    assert "Done: 2 ok" in bench_with_toy("run toy cells.h5ad --label kind --results mine --jobs 1")

    assert "detected" in bench_with_toy("rank --track toy --results mine --out ranks.csv")
    ranks = pd.read_csv(tmp_path / "ranks.csv")
    assert ranks[["method", "position"]].to_numpy().tolist() == [["detected", 1], ["depth", 2]]

    bench_with_toy("site --results mine --out board")
    assert 'href="toy-results/">Which statistic' in (tmp_path / "board/index.html").read_text()
    assert 'data-method="detected"' in (tmp_path / "board/toy-results/index.html").read_text()
    explorer = json.loads((tmp_path / "board/toy-results/explorer.json").read_text())
    shown = {(column["id"], column["layer"]): column["values"] for column in explorer["columns"]}
    assert shown["R2", "raw"] == [[1.0], [0.0]]
    assert shown["aggregate_rank", ""] == [[1.0], [2.0]]


def test_shared_code_names_no_track():
    name = re.compile(r'"({})"|bench\.tracks'.format("|".join(tracks())))
    packages = [CHECKOUT / "bench" / each for each in ("report", "contributions", "terminal")]
    lines = [line for p in packages for f in p.rglob("*.py") for line in f.read_text().splitlines()]
    assert list(filter(name.search, lines)) == ['IMPLIED_TRACK = "embedding"']
