"""Shards divide a run's jobs, and merged again they equal that run."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse
from typer.testing import CliRunner

from bench.cli import app
from bench.datasets.catalog import dataset_card
from bench.embedders.catalog import MethodCard
from bench.results.store import Store

COSTS = ["seconds", "cpu_seconds", "peak_memory_mb", "scoring_seconds", "finished", "threads"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bench(arguments):
    result = CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def listed(run, shard=""):
    """The jobs that would run, each as its dataset, its method and the rest of its name."""
    lines = bench(f"run {run} --dry-run {shard and '--shard'} {shard}").splitlines()
    return [tuple(line.strip().split(" / ")) for line in lines if line.startswith("  ")]


def shards_of(run, count):
    shards = [listed(run, f"{number}/{count}") for number in range(1, count + 1)]
    assert Counter(job for shard in shards for job in shard) == Counter(listed(run))
    return shards


def are_together(shards, key):
    homes = defaultdict(set)
    for number, shard in enumerate(shards):
        for job in shard:
            homes[key(job)].add(number)
    return all(len(each) == 1 for each in homes.values())


@pytest.mark.parametrize(
    ("run", "count", "spread"),
    [
        ("embedding --method pca --method harmony", 4, 2),
        ("embedding --method pca --collection tabula-sapiens", 5, 1),
        ("atlas --method seurat-vst --collection atlas", 3, 12),
    ],
)
def test_each_job_is_in_one_shard_with_those_of_its_download(run, count, spread):
    shards = shards_of(run, count)
    assert max(map(len, shards)) - min(map(len, shards)) <= spread
    assert are_together(shards, lambda job: dataset_card(job[0]).download)


def test_one_dataset_is_divided_but_no_fit_is():
    methods = " ".join(f"--method {each}" for each in ("scanvi", "pca", "scvi", "harmony"))
    shards = shards_of(f"embedding --dataset skin {methods}", 4)
    assert [[job[1] for job in shard] for shard in shards] == [
        ["scvi", "scanvi"], ["harmony"], ["pca"], []
    ]  # fmt: skip

    sweep = "embedding --dataset skin --method scvi --method scanvi --param n_latent=10,20"
    assert are_together(shards_of(sweep, 3), lambda job: job[1].partition("-")[2])

    shards = shards_of("atlas --dataset pancreas-human --route scvi --route scanvi", 3)
    assert all(shards)
    assert are_together(shards, lambda job: tuple(each for each in job if "vi" not in each))

    shards = shards_of("crafted --dataset pancreas-mouse", 3)
    assert all(shards) and are_together(shards, lambda job: job[-1])


def test_a_shard_is_the_same_whatever_is_installed(monkeypatch):
    run = "embedding --dataset skin"
    monkeypatch.setattr(MethodCard, "missing", lambda card: None)
    full = listed(run, "2/3")
    lacking = {"combat", full[-1][1]}
    monkeypatch.setattr(MethodCard, "missing", lambda card: "it" if card.id in lacking else None)
    assert listed(run, "2/3") == [job for job in full if job[1] not in lacking]


@pytest.mark.parametrize("shard", ["0/4", "5/4", "2", "1/0", "a/b", "-1/4", "1/99999999"])
def test_a_shard_that_cannot_exist_is_refused(shard):
    result = CliRunner().invoke(app, ["run", "embedding", f"--shard={shard}"])
    assert result.exit_code == 2 and "is not I/N" in result.output


def test_merged_shards_equal_one_run_table_for_table(monkeypatch):
    kinds = np.arange(150) % 3
    counts = np.random.default_rng(0).poisson(np.where(np.arange(90) % 3 == kinds[:, None], 3, 2))
    obs = {"kind": np.array(list("abc"))[kinds], "donor": np.repeat(["x", "y"], 75)}
    cells = pd.DataFrame(obs, [f"cell-{row}" for row in range(150)])
    genes = pd.DataFrame(index=[f"G{n}" for n in range(90)])
    AnnData(sparse.csr_matrix(counts, dtype="f4"), cells, genes).write_h5ad("cells.h5ad")
    run = "embedding --dataset cells.h5ad --label kind --batch donor"
    run += " --method pca --method control-random"

    for folder, shard in [("one", ""), *((f"s{n}", f"--shard {n}/3") for n in (1, 2, 3))]:
        monkeypatch.setenv("BENCH_CACHE_DIR", str(Path(f"cache-{folder}").absolute()))
        bench(f"run {run} --results {folder} {shard}")
    assert "2 ok" in bench("merge s3 s2 s1 --results all")

    one, merged = (Store(Path(folder), "embedding") for folder in ("one", "all"))
    assert merged.sources() == one.sources() and len(one.read("maps")) == 300
    for name, table in one.read_all().items():
        both = (each.drop(columns=COSTS, errors="ignore") for each in (merged.read(name), table))
        pd.testing.assert_frame_equal(*both, check_exact=True)
    # What is stored changes no shard: the second doesn't take over the first one's job.
    assert listed(f"{run} --results s1", "1/3") == []
    assert listed(f"{run} --results s1", "2/3") == [("cells", "pca")]
