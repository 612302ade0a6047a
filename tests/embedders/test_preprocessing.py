"""Our own steps give what scanpy's do, and methods share them."""

import subprocess
import sys
import time

import numpy as np
import pytest
import scanpy as sc
from anndata import AnnData
from scipy import sparse

import bench
from bench.embedders import combat, preprocessing
from bench.embedders.catalog import method_card, method_cards
from bench.embedders.linear import pearson_pca
from bench.embedders.preprocessing import dispersed_genes, log_normalised, scaled_components
from bench.errors import BenchError
from bench.tracks.embedding.embed import embed
from bench.tracks.embedding_cache import SharedSteps
from tests.embedders.test_methods import planted

pytestmark = pytest.mark.filterwarnings("ignore")


def assert_same(ours, theirs):
    """Every component, with its sign."""
    assert (ours.shape, ours.dtype) == (theirs.shape, np.float32)
    errors = np.linalg.norm(ours - theirs, axis=0) / np.linalg.norm(theirs, axis=0)
    assert errors.max() < 0.01 and np.median(errors) < 1e-3


def test_pca_is_scanpys_on_real_counts(pancreas):
    adata = log_normalised(AnnData(pancreas.X))
    sc.pp.highly_variable_genes(adata, n_top_genes=2000)
    genes = adata.var["highly_variable"].to_numpy()
    np.testing.assert_array_equal(dispersed_genes(pancreas, 2000), genes)
    scaled = sc.pp.scale(adata.X[:, genes].toarray(), max_value=10)
    assert_same(pancreas.obsm["X_pca"], sc.pp.pca(scaled, n_comps=50))


def test_pearson_pca_is_scanpys_on_real_counts(pancreas):
    adata = AnnData(pancreas.X[:600])
    ours = pearson_pca(adata, n_genes=500, n_components=20).values
    sc.experimental.pp.highly_variable_genes(adata, n_top_genes=500, subset=True)
    sc.experimental.pp.normalize_pearson_residuals(adata)
    assert_same(ours, sc.pp.pca(adata.X, n_comps=20))


def test_genes_are_scanpys_where_some_have_no_counts_and_some_tie():
    rng = np.random.default_rng(0)
    counts = rng.negative_binomial(2, 1 / (1 + rng.uniform(1, 4, 200)), (200, 200))
    counts = np.hstack([counts, counts[:, :100], np.zeros((200, 5))], dtype=np.float32)
    adata, more = AnnData(sparse.csr_matrix(counts)), []
    for n_genes in [*range(40, 48), 1000]:
        table = sc.pp.highly_variable_genes(
            log_normalised(adata), n_top_genes=n_genes, inplace=False
        )
        np.testing.assert_array_equal(dispersed_genes(adata, n_genes), table["highly_variable"])
        more.append(table["highly_variable"].sum() > n_genes)
    assert any(more)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
def test_scaling_clips_on_both_sides(form):
    values = np.random.default_rng(0).poisson(1, (900, 8)).astype(np.float32)
    values[:, 0] += 100
    values[0, :2], values[1, 0] = (0, 500), 20
    scaled = sc.pp.scale(values.copy(), max_value=10)
    assert (scaled.min(), scaled.max()) == (-10, 10)
    assert_same(scaled_components(form(values), 5), sc.pp.pca(scaled, n_comps=5))


def test_methods_share_steps_and_each_is_charged_for_them(monkeypatch, tmp_path):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path))
    calls = []

    def counted(name):
        step = getattr(preprocessing, name)

        def slowly(*arguments):
            calls.append(name)
            time.sleep(0.3)
            return step(*arguments)

        monkeypatch.setattr(preprocessing, name, slowly)

    counted("scaled_dispersions")
    counted("scaled_components")
    dataset, harmony = planted(150, 3), method_card("harmony")
    embed(method_card("pca"), dataset, 1)
    shared = embed(harmony, dataset, 1)
    combat.combat(dataset, n_genes=2000, n_components=5, once=SharedSteps(dataset))
    assert calls == ["scaled_dispersions", "scaled_components"]
    assert shared.cost.seconds > 0.6
    alone = embed(harmony, dataset, 1, cached=False)
    np.testing.assert_array_equal(shared.embedding.values, alone.embedding.values)


def test_other_genes_or_counts_share_no_components():
    adata = planted(150, 3)
    usual = bench.embed(adata, "pca")
    assert not np.allclose(bench.embed(adata, "pca", n_genes=100), usual)
    assert not np.allclose(bench.embed(adata, "pca", genes=adata.var_names[:100]), usual)
    assert bench.embed(adata, "pca", n_components=60).shape == (150, 60)
    np.testing.assert_array_equal(bench.embed(adata, "pca", n_components=7), usual[:, :7])
    adata.X.data[0] += 50
    assert not np.allclose(bench.embed(adata, "pca"), usual)


@pytest.mark.parametrize("card", [c for c in method_cards().values() if not c.changes_counts])
def test_a_method_that_gets_no_copy_leaves_the_counts_alone(card):
    if card.missing():
        pytest.skip(f"needs {card.missing()}")
    dataset = planted(120, 3)
    embed(card, dataset, 1, cached=False)
    assert (dataset.X != planted(120, 3).X).nnz == 0


def test_counts_that_never_vary_are_refused():
    with pytest.raises(BenchError, match="two genes that vary"):
        bench.embed(AnnData(np.ones((20, 10))), "pca")


def test_pca_and_harmony_start_without_scanpy():
    code = "import sys, bench.embedders.linear, bench.embedders.harmony; print(*sys.modules)"
    assert "scanpy" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()
