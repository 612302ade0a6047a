"""`bench.embed`, `bench embed`, parameters and users' functions, as a user meets them."""

import json
import shlex
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from anndata import AnnData
from scipy import sparse
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.datasets.files.load import load_file
from bench.embedders.catalog import method_card
from bench.errors import BenchError
from bench.results.store import Store
from bench.runner.inputs import Variant, resolve
from bench.tracks.embedding.choosing import choose_methods
from bench.tracks.embedding.embed import embedding_id
from bench.tracks.embedding.jobs import tasks
from bench.tracks.embedding.variants import choose_method, start_of

MODULE = """
def first(adata, n=2):
    assert "label" not in adata.obs and "type" not in adata.obs
    return adata.X[:, :n].toarray()

def deepest(adata):
    return adata.X.sum(axis=0)
"""
RUN = "run embedding --dataset cells.h5ad --label type --batch donor"
RELEASED = Path(__file__).parents[2] / "fixtures/released/results"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    Path("mine.py").write_text(MODULE)


@pytest.fixture
def adata():
    """Shuffled ids, and every seventh cell unlabelled. The first gene counts the cell's number."""
    rng = np.random.default_rng(0)
    labels, batches = rng.integers(3, size=120), np.arange(120) % 2
    means = np.exp(rng.normal(0, 0.7, (3, 200))[labels] + rng.normal(0, 0.3, (2, 200))[batches])
    counts, numbers = rng.poisson(2 * means), rng.permutation(120)
    counts[:, 0] = numbers
    obs = {
        "type": [f"t{label}" if row % 7 else None for row, label in enumerate(labels)],
        "donor": [f"d{batch}" for batch in batches],
    }
    cells = AnnData(
        sparse.csr_matrix(counts, dtype=np.float32),
        pd.DataFrame(obs, [f"c{number}" for number in numbers]),
        pd.DataFrame(index=[f"g{gene}" for gene in range(200)]),
    )
    cells.copy().write_h5ad("cells.h5ad")
    return cells


def command(line):
    return CliRunner().invoke(app, shlex.split(line), catch_exceptions=False).output


def test_a_shuffled_file_with_unlabelled_cells_gets_every_row_back_on_the_right_cell(adata):
    printed = command(f"{RUN} --method mine:first --param n=3 --repeats 0").splitlines()[-1]
    line = printed.partition("run: bench ")[2]
    for each in (line, line.replace("--label type", "")):
        assert "from the cache" in command(each)
        copy = anndata.read_h5ad(shlex.split(line)[-1])
        assert copy.obs_names.equals(adata.obs_names)
        np.testing.assert_array_equal(copy.obsm["X_mine.first"], adata.X[:, :3].toarray())
    assert json.loads(copy.uns["cellboard"]["X_mine.first"]["parameters"]) == {"n": 3}
    stored = Store(Path("my-results"), "embedding").read("composition")
    assert stored["cells"].sum() == adata.obs["type"].notna().sum()


def test_the_order_of_cells_and_their_labels_change_nothing(adata, capfd, monkeypatch):
    before, order = adata.copy(), np.random.default_rng(1).permutation(120)
    values = bench.embed(adata, "harmony", batch="donor", label="type", theta=4)
    monkeypatch.setenv("BENCH_CACHE_DIR", "another")
    view = bench.embed(adata[order], "harmony", batch="donor", theta=4)
    np.testing.assert_array_equal(view, values[order])
    assert adata.obs.equals(before.obs) and not (adata.X != before.X).nnz and not adata.obsm
    assert capfd.readouterr() == ("", "")


@pytest.mark.filterwarnings("ignore:Observation names are not unique")
def test_awkward_cells_keep_their_rows(adata):
    counts = adata.X.toarray()
    counts[3] = 0
    obs = adata.obs.set_axis(["twin", "other"] * 60).assign(donor=[None, *adata.obs["donor"][1:]])
    awkward = AnnData(np.log1p(counts), obs, layers={"counts": counts})
    with pytest.warns(UserWarning, match="no counts: 1"):
        values = bench.embed(awkward, lambda cells: cells.X[:, :2], batch="donor")
    assert np.isnan(values[3]).all()
    np.testing.assert_array_equal(np.delete(values, 3, 0), np.delete(counts[:, :2], 3, 0))
    with pytest.warns(UserWarning, match="Cells that have no (counts|batch)"):
        values = bench.embed(awkward, "combat", batch="donor")
    assert np.flatnonzero(np.isnan(values[:, 0])).tolist() == [0, 3]


def test_a_backed_file_gives_the_same(adata):
    backed = anndata.read_h5ad("cells.h5ad", backed="r")
    np.testing.assert_array_equal(bench.embed(backed, "pca"), bench.embed(adata, "pca"))
    backed.file.close()


def test_the_copy_loses_nothing_and_never_replaces_its_input(adata):
    adata.obsm["X_pca"] = np.ones((120, 2))
    adata.write_h5ad("cells.h5ad")
    with h5py.File("cells.h5ad", "r+") as file:
        file["uns"].create_group("odd").attrs["encoding-type"] = "from-the-future"
    command("embed cells.h5ad --method pca --out copy.h5ad")
    command("embed cells.h5ad --method pca --out table.parquet")
    table = pd.read_parquet("table.parquet").set_index("cell")
    with h5py.File("copy.h5ad") as file:
        assert "odd" in file["uns"] and file["obsm/X_pca_earlier"].shape == (120, 2)
        np.testing.assert_array_equal(file["obsm/X_pca"], table.loc[adata.obs_names])
    with pytest.raises(BenchError, match="would replace"):
        command("embed cells.h5ad --method pca --out ./cells.h5ad")


def test_values_combine_and_go_to_the_methods_that_have_them():
    cards = choose_methods(["harmony", "pca"], ["theta=2,4.0,4", "n_components=10,20"])
    assert [card.name for card in cards] == [
        *(f"Harmony (n_components={n}, theta={theta})" for theta in (2, 4) for n in (10, 20)),
        *(f"PCA (n_components={n})" for n in (10, 20)),
    ]


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("teta=1", "harmony: n_genes, n_components, genes, theta, seed"),
        ("theta=high", "must be a number"),
        ("n_components=2.5", "whole number"),
        ("theta", "theta=1,2,4"),
        ("genes=scri", "Did you mean 'scry'"),
        ("genes=absent.txt", "no file"),
        ("genes=wrong.txt", "'g999'"),
    ],
)
def test_a_wrong_parameter_is_refused_before_any_job(adata, setting, message):
    Path("wrong.txt").write_text("g1\ng2\ng999\n")
    with pytest.raises(BenchError, match=message):
        command(f"{RUN} --method harmony --param {setting}")
    assert not Path("my-results").exists()


@pytest.mark.parametrize(
    ("method", "name", "default", "other"),
    [
        ("harmony", "theta", 2, 6),
        ("fastmnn", "n_neighbors", 15, 5),
        ("scanorama", "n_neighbors", 20, 5),
    ],
)
def test_a_parameter_reaches_the_library(adata, method, name, default, other, capfd):
    if method_card(method).missing():
        pytest.skip("not installed")
    usual = bench.embed(adata, method, batch="donor")
    assert np.array_equal(bench.embed(adata, method, batch="donor", **{name: default}), usual)
    assert not np.allclose(bench.embed(adata, method, batch="donor", **{name: other}), usual)
    assert capfd.readouterr() == ("", "")


def test_given_genes_are_taken_after_normalising_by_all(adata):
    genes = [f"g{gene}" for gene in range(10, 40)]
    logged = sc.pp.log1p(sc.pp.normalize_total(adata, target_sum=1e4, copy=True), copy=True)
    theirs = sc.pp.pca(sc.pp.scale(logged[:, genes].X.toarray(), max_value=10), n_comps=3)
    ours = bench.embed(adata, "pca", genes=genes, n_components=3)
    np.testing.assert_allclose(abs(ours), abs(theirs), atol=1e-3)


@pytest.mark.parametrize("method", ["pearson-pca", "combat", "fastmnn", "scanorama", "seurat-rpca"])
def test_a_selector_stands_for_its_genes(adata, method):
    if method_card(method).missing():
        pytest.skip("not installed")
    table = bench.select_genes(adata, "variance", 60)
    listed = bench.embed(adata, method, batch="donor", genes=table.index[table["selected"]])
    selected = bench.embed(adata, method, batch="donor", genes="variance", n_genes=60)
    np.testing.assert_allclose(selected, listed, atol=1e-4)


def test_a_row_has_seen_what_its_selector_has(adata):
    assert choose_method("pca", {"genes": "scanpy-seurat-batch"}).type == "integration"
    assert choose_method("harmony", {"genes": "wilcoxon"}).type == "sees-labels"
    with pytest.raises(BenchError, match="uses cell types"):
        bench.embed(adata, "pca", genes="wilcoxon")
    assert np.isfinite(bench.embed(adata, "pca", genes="wilcoxon", label="type")).all()


def test_scanvi_starts_from_an_scvi_of_its_size_and_embeds_unlabelled_cells(adata, capfd):
    if method_card("scanvi").missing():
        pytest.skip("not installed")
    options = {"n_latent": 4, "max_epochs": 1, "genes": "variance", "n_genes": 50}
    assert start_of(choose_method("scanvi", options)).parameters["n_latent"] == 4
    values = bench.embed(adata, "scanvi", batch="donor", label="type", **options)
    assert values.shape == (120, 4) and capfd.readouterr() == ("", "")


def test_editing_a_function_or_what_it_imports_makes_a_new_job():
    Path("card.yaml").write_text("id: own\nname: Own\ntype: zero-shot\nfunction: mine:first\n")
    ids = []
    for text, helper in [("", "1"), ("import aide", "1"), ("import aide", "2"), ("", "2")]:
        Path("aide.py").write_text(helper)
        Path("mine.py").write_text(MODULE + text)
        ids.append(embedding_id(choose_method("card.yaml"), "data"))
    assert len(set(ids)) == 3 and ids[0] == ids[3]


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ("absent:first", "Can't import absent"),
        ("mine:frist", "Did you mean 'first'"),
        (lambda cells: cells.obs["type"], "columns of obs: batch"),
        (lambda cells: None, "must return an array"),
        (lambda cells: np.ones((3, 2)), "for 120 cells"),
    ],
)
def test_a_faulty_function_says_why(adata, method, message):
    with pytest.raises(BenchError, match=message):
        bench.embed(adata, method)


def test_a_function_selects_by_scores_names_or_a_mask(adata):
    totals = adata.to_df().sum()
    top = totals.nlargest(5).index
    Path("card.yaml").write_text(
        "id: own\nname: Own\ntrack: atlas\ntype: unsupervised\nfunction: mine:deepest\n"
    )
    ways = [
        *("mine:deepest", "mine.py:deepest", "card.yaml"),
        lambda cells: totals[::-1],
        lambda cells, n_genes: list(totals.nlargest(n_genes).index),
        lambda cells: cells.var_names.isin(top),
    ]
    for way in ways:
        table = bench.select_genes(adata, way, 5)
        assert set(table.index[table["selected"]]) == set(top)
    assert "Selected 5 of" in command("select cells.h5ad --method mine:deepest -n 5")


def test_a_default_run_on_a_file_names_the_slow_methods_and_queues_none(adata):
    output = command(f"{RUN} --dry-run")
    assert "scvi: 1 min" in output and "cells / harmony" in output
    assert "/ scvi" not in output and "/ cellama" not in output


@pytest.mark.parametrize("method", ["harmony --param theta=2", "mine:first"])
def test_variants_and_functions_stay_out_of_the_published_folder(method):
    assert "in my-results" in command(f"run embedding --dataset skin --method {method} --dry-run")


def test_results_made_without_the_unlabelled_cells_are_shelved_only_with_notice(adata):
    store = Store(Path("my-results"), "embedding")
    options = {"store": store, "label": "type", "batch": ["donor"]}
    [earlier] = tasks(resolve(["cells.h5ad"], variant=Variant(), **options), [method_card("pca")])
    store.write(earlier.job, earlier.without_scores("undefined", ""))
    assert "earlier results of 'cells' leave" in command(f"{RUN} --method pca --dry-run")

    adata[adata.obs["type"].notna()].copy().write_h5ad("labelled.h5ad")
    one, other = (load_file("labelled.h5ad", label="type", unscored=each) for each in (True, False))
    assert one.uns["fingerprint"] == other.uns["fingerprint"]


def test_the_check_never_imports_a_contributions_function():
    folder = Path("contributions/own")
    folder.mkdir(parents=True)
    (folder / "model.py").write_text("open('ran', 'w').close()")
    card = "id: own\nname: Own\ntype: zero-shot\nfunction: model:embed\n"
    (folder / "method.yaml").write_text(card)
    output = CliRunner().invoke(app, ["check", f"--results={RELEASED}"]).output
    assert "method.yaml" in output and not Path("ran").exists()
