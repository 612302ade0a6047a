"""Inputs that are easy to get wrong, through each command and function that takes them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, read_h5ad
from scipy import sparse
from sklearn.metrics import silhouette_score
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.errors import BenchError

pytestmark = pytest.mark.filterwarnings("ignore:.* names are not unique")

MIXING = {"kBET", "BRAS", "CiLISI", "iLISI"}
COLUMNS = "--label type --batch donor"
CRAFT = "--label type --host A --design dense-add-50 --out crafted.h5ad"
RUNS = [
    "run embedding --method pca --dry-run --batch donor",
    "run atlas --method mean --dry-run --batch donor --query-batch q",
    "run crafted --method mean --dry-run --host A",
]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(arguments):
    done = CliRunner().invoke(app, arguments.split(), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def cells(n=180):
    random, types = np.random.default_rng(0), np.arange(n) % 3
    counts = random.poisson(random.lognormal(1.2, 0.6, (3, 150))[types])
    obs = {"type": np.array(list("ABC"))[types], "donor": np.array(list("pq"))[np.arange(n) % 2]}
    return AnnData(
        sparse.csr_matrix(counts, dtype=np.float32),
        pd.DataFrame(obs, [f"c{row}" for row in range(n)], dtype=object),
        pd.DataFrame(index=[f"g{column}" for column in range(150)]),
        obsm={"E": random.normal(size=(n, 4)) + 3 * np.eye(4)[types]},
    )


def odd(case):
    adata = cells(60 if case == "60 cells" else 180)
    obs, points = adata.obs, adata.obsm["E"]
    match case:
        case "one batch":
            obs["donor"] = "p"
        case "a label of two cells":
            obs.iloc[:2, 0] = "rare"
        case "a batch of one cell":
            obs.iloc[0, 1] = "lone"
        case "every label in its own batch":
            obs["donor"] = obs["type"]
        case "150 identical cells":
            points[:150] = points[0]
            adata.X = adata.X[np.maximum(np.arange(180), 149)]
        case "a zero vector":
            points[0] = 0
            adata.X = sparse.vstack([adata.X[:1] * 0, adata.X[1:]], format="csr")
        case "far from the origin":
            points += 1e7
        case "a data frame":
            adata.obsm["E"] = pd.DataFrame(points, adata.obs_names, list("wxyz"))
        case "sparse":
            adata.obsm["E"] = sparse.csr_matrix(points)
        case "repeated names":
            adata.obs_names = [f"c{row % 50}" for row in range(180)]
            adata.var_names = [f"g{column % 100}" for column in range(150)]
    adata.copy().write_h5ad("odd.h5ad")
    return adata, points


OF_CELLS = {
    "one batch": MIXING,
    "a label of two cells": set(),
    "a batch of one cell": set(),
    "every label in its own batch": MIXING - {"iLISI"},
    "60 cells": set(),
    "150 identical cells": set(),
    "a zero vector": set(),
    "repeated names": set(),
}
UNDEFINED = OF_CELLS | dict.fromkeys(["far from the origin", "a data frame", "sparse"], frozenset())


@pytest.mark.parametrize("case", UNDEFINED)
def test_score(case):
    adata, points = odd(case)
    command(f"score odd.h5ad {COLUMNS} --out scores.parquet")
    scores = bench.score(adata, label="type", batch="donor", dataset="odd", threads=1)
    pd.testing.assert_frame_equal(pd.read_parquet("scores.parquet"), scores)
    lacking = scores[scores["status"] != "ok"]
    assert set(lacking["metric"]) == UNDEFINED[case] and all(lacking["note"])
    expected = silhouette_score(points - points.mean(axis=0), adata.obs["type"])
    assert scores.set_index("metric")["value"]["ASW"] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("case", OF_CELLS)
def test_select_and_craft(case):
    adata, _ = odd(case)
    for method in ("scanpy-seurat-v3-batch", "wilcoxon"):
        command(f"select odd.h5ad --method {method} {COLUMNS} --out genes.parquet")
        genes = bench.select_genes(adata, method, None, "donor", "type", threads=1)
        assert pd.read_parquet("genes.parquet")["selected"].tolist() == genes["selected"].tolist()

    command(f"craft odd.h5ad {CRAFT}")
    crafted, before = read_h5ad("crafted.h5ad"), adata[adata.X.sum(axis=1).A1 > 0]
    assert list(crafted.obs_names) == list(before.obs_names)
    truth = 10 * np.outer(crafted.obs["crafted"], crafted.var["crafted"])
    assert truth.any() and ((crafted.X - before.X).toarray() == truth).all()


def readers_of_counts(file, options=""):
    yield f"select {file} --method wilcoxon --label type {options}"
    yield f"craft {file} {CRAFT} {options}"
    yield from (f"{run} --dataset {file} --label type {options}" for run in RUNS)


def test_a_nan_is_named():
    adata = cells()
    adata.obsm["E"][7, 1] = adata.X.data[7] = np.nan
    adata.write_h5ad("odd.h5ad")
    with pytest.raises(BenchError, match=r"'E' has a NaN .* 'c7'"):
        command("score odd.h5ad --label type")
    for arguments in readers_of_counts("odd.h5ad"):
        with pytest.raises(BenchError, match="X has missing"):
            command(arguments)


def test_a_truncated_file_is_named():
    cells().write_h5ad(path := Path("cut.h5ad"))
    path.write_bytes(path.read_bytes()[:-500])
    for arguments in ("score cut.h5ad --label type", *readers_of_counts(path)):
        with pytest.raises(BenchError, match=r"cut\.h5ad.*truncated"):
            command(arguments)


def test_every_command_takes_the_same_options():
    adata = cells()
    adata.to_df().T.astype(int).to_csv("counts.tsv", sep="\t")
    adata.obs.to_csv("cells.csv")
    adata.layers["umi"], adata.X = adata.X, adata.X.log1p()
    adata.write_h5ad("logged.h5ad")
    for arguments in readers_of_counts("counts.tsv", "--cells cells.csv --rows genes"):
        assert "genes in rows, and 180 cells" in command(arguments)
    for arguments in readers_of_counts("logged.h5ad"):
        with pytest.raises(BenchError, match=r"normalised.* 'umi'"):
            command(arguments)
        assert "layers['umi']" in command(f"{arguments} --layer umi")
    with pytest.raises(BenchError, match="--layer says how to read a file"):
        command("run embedding --method pca --dataset skin --layer umi")


def test_an_embedding_scores_the_same_from_any_file():
    adata = cells()
    adata.obs["day"] = np.arange(180) // 90
    adata.obs["both"] = adata.obs["donor"] + adata.obs["day"].astype(str)
    expected = bench.score(adata, label="type", batch="both")["value"].tolist()
    assert bench.score(adata, label="type", batch=["donor", "day"])["value"].tolist() == expected
    table = pd.DataFrame(adata.obsm["E"], adata.obs_names).add_prefix("PC_")[::-1]
    table.to_csv("e.csv")
    table.join(adata.obs).to_parquet("all.parquet")
    adata.obs.to_csv("cells.tsv", sep="\t")
    adata.write_h5ad("mine.h5ad")
    for file in ("e.csv --cells cells.tsv", "all.parquet", "mine.h5ad --embedding e.csv"):
        command(f"score {file} {COLUMNS} --batch day --out scores.parquet")
        assert pd.read_parquet("scores.parquet")["value"].tolist() == expected

    table.iloc[:, :2].to_parquet("two.parquet")
    for files, methods in {
        "e.csv --cells cells.tsv --embedding two.parquet": {"e", "two"},
        "mine.h5ad --embedding E --embedding e.csv": {"E", "e"},
    }.items():
        command(f"score {files} --label type --out scores.parquet")
        assert set(pd.read_parquet("scores.parquet")["method"]) == methods

    table.T.to_csv("turned.csv")
    for arguments, cause in {
        "e.csv --cells cells.tsv --out e.csv": "would replace e.csv",
        "turned.csv --cells cells.tsv": "cells in columns",
        "all.parquet": "'day' .* doesn't look like a dimension",
        "mine.h5ad --embedding e": "Did you mean 'E'",
        "e.csv": "with --cells",
        "mine.h5ad --embedding absent.csv": "no file absent.csv",
    }.items():
        with pytest.raises(BenchError, match=cause):
            command(f"score {arguments} {COLUMNS}")


def test_by_default_only_embeddings_are_scored():
    adata, random = cells(60), np.random.default_rng(0)
    others = {
        "X_umap": random.normal(size=(60, 2)),
        "X_tsne_scvi": random.normal(size=(60, 3)),
        "spatial": random.uniform(0, 9000, (60, 2)),
        "_scvi_extra_continuous_covs": random.normal(size=(60, 4)),
        "antibodies": random.poisson(9, (60, 14)),
        "meta": adata.obs.copy(),
        "qc": pd.DataFrame(random.normal(size=(60, 2)), adata.obs_names, ["depth", "mito"]),
    }
    adata.obsm.update(others, X_spatial_pca=random.normal(size=(60, 8)))
    adata.write_h5ad("mine.h5ad")
    scores = bench.score(adata, label="type", threads=1)
    assert set(scores["method"]) == {"E", "X_spatial_pca"}
    assert set(scores.attrs["passed_over"]) == set(others)
    said = command("score mine.h5ad --label type --out s.csv")
    assert set(pd.read_csv("s.csv")["method"]) == {"E", "X_spatial_pca"}
    assert all(repr(key) in said for key in others)
    assert "Passed over" not in command("score mine.h5ad --label type --embedding X_umap")
    with pytest.raises(BenchError, match=r"no embedding .* 'X_umap' .* name it"):
        bench.score(AnnData(obs=adata.obs, obsm={"X_umap": others["X_umap"]}), label="type")


def test_a_number_of_seeds_counts_from_zero():
    assert list(bench.score(cells(60), label="type", seeds=3)["seed"].unique()) == [0, 1, 2]
    for seeds in (0, 1.5, "3", [-1], [0.5], None):
        with pytest.raises(BenchError, match="at least one seed"):
            bench.score(cells(60), label="type", seeds=seeds)


def test_a_numeric_host_matches_however_it_is_typed():
    adata = cells()
    adata.obs["type"] = np.r_[np.nan, np.arange(179) % 3]
    adata.write_h5ad("mine.h5ad")
    for host in ("2", "2.0"):
        command(f"craft mine.h5ad {CRAFT.replace('host A', f'host {host}')}")
        assert set(read_h5ad("crafted.h5ad").obs["crafted_label"]) == {"0", "1", "2", "2 (crafted)"}


def test_antibodies_keep_their_rows_in_python_and_are_never_selected():
    adata = cells()
    adata.var["feature_types"] = ["Antibody Capture"] * 50 + ["Gene Expression"] * 100
    genes = bench.select_genes(adata, "mean", 100)
    assert list(genes.index) == list(adata.var_names)
    assert list(genes["selected"]) == [False] * 50 + [True] * 100
    assert "Antibody Capture" in genes.attrs["remarks"][0]


def test_the_recipe_in_the_manual_keeps_the_selected_genes_of_raw():
    manual = (Path(__file__).parents[2] / "docs/selectors.md").read_text()
    recipe = manual.split("```python")[1].split("```")[0].replace("cell_type", "type")
    adata = cells()
    adata.raw, adata.X = adata.copy(), adata.X.log1p()
    exec(recipe, names := {"bench": bench, "adata": adata[:, ::-5].copy()})
    assert list(names["subset"].var_names) == list(names["genes"].query("selected").index)


def test_limits_hold_in_python_too():
    n = 20_002
    adata = AnnData(obs={"type": np.arange(n) % 2, "depth": np.arange(n) // 1.00001})
    adata.obsm["peaks"] = sparse.csr_matrix((n, 10**8))
    with pytest.raises(BenchError, match="100,000,000 dimensions, and the limit is 10,000"):
        bench.score(adata, label="type")
    with pytest.raises(BenchError, match=r"'depth' has 20,00. different values"):
        bench.score(adata, "peaks", label="type", batch="depth")
