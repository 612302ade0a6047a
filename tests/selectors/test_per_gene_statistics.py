"""The selectors that need only sums and histograms, against their originals and worked cases."""

from math import exp, sqrt

import numpy as np
import pandas as pd
import pytest
import scanpy
from anndata import AnnData
from scipy import sparse, stats

import bench
from bench.selectors.catalog import selector_card
from bench.selectors.counts import Counts
from bench.selectors.loess import loess
from bench.selectors.select import select
from bench.tracks.selection import Selections

GOF = ["gof-pp", "gof-qq", "gof-wdist-mean", "gof-wdist-med"]


def scores(method, counts, **options):
    return bench.select_genes(AnnData(np.array(counts)), method, **options)["score"].to_numpy()


@pytest.mark.parametrize(
    "method", ["seurat-vst", "seurat-disp", "seurat-mvp", "scry", "hippo", *GOF]
)
def test_the_r_original_is_matched(method, reference_counts, original):
    ours = select(reference_counts, selector_card(method))
    theirs = original(method.replace("-", "_")).loc[ours.index]
    ending = "_cumulative" * (method == "gof-pp")
    score, selected = theirs["score" + ending], theirs["selected" + ending] == 1
    assert ours["score"].isna().equals(score.isna())
    assert ours["selected"].sum() == selected.sum()
    if method in GOF:  # The original's means are numerical estimates.
        assert ours["score"].corr(score, method="spearman") > 0.9999
        assert ours["selected"][selected].mean() >= 0.999
    else:
        np.testing.assert_allclose(ours["score"], score, rtol=1e-8, atol=1e-10)
        assert ours["selected"].equals(selected)


@pytest.fixture(scope="module")
def cells(pancreas):
    """Real counts, some of whose genes are in one batch only."""
    cells = pancreas[:500, :4000]
    cells = cells[:, cells.X.getnnz(axis=0) > 0].copy()
    cells.X = cells.X.astype(float)
    return cells


@pytest.fixture(scope="module")
def normalised(cells):
    return scanpy.pp.log1p(scanpy.pp.normalize_total(cells, target_sum=1e4, copy=True), copy=True)


@pytest.mark.parametrize("batch", [None, "batch"])
@pytest.mark.parametrize(
    "method, flavour, column",
    [
        ("scanpy-seurat", "seurat", "dispersions_norm"),
        ("scanpy-cell-ranger", "cell_ranger", "dispersions_norm"),
        ("scanpy-seurat-v3", "seurat_v3", "variances_norm"),
        ("scanpy-pearson", "pearson_residuals", "residual_variances"),
    ],
)
def test_scanpy_is_matched(method, flavour, column, batch, cells, normalised):
    if flavour == "seurat_v3":
        pytest.importorskip("skmisc")
    theirs = (normalised if column == "dispersions_norm" else cells).copy()
    tools = scanpy.experimental.pp if flavour == "pearson_residuals" else scanpy.pp
    tools.highly_variable_genes(theirs, flavor=flavour, n_top_genes=500, batch_key=batch)
    if flavour == "seurat_v3" and batch:
        # scanpy 1.12 rounds equal batch means apart, which moves its loess. Alone, they stay tied.
        alone = [cells[cells.obs[batch] == name].copy() for name in cells.obs[batch].unique()]
        tables = [tools.highly_variable_genes(one, flavor=flavour, inplace=False) for one in alone]
        theirs.var[column] = np.mean([table[column] for table in tables], axis=0)
    ours = bench.select_genes(cells, method + "-batch" * bool(batch), 500, batch)
    np.testing.assert_allclose(ours["score"], theirs.var[column], rtol=1e-5, atol=1e-6)
    assert theirs.var["highly_variable"][ours["selected"]].mean() >= 0.99


def test_the_simple_statistics_are_those_of_scanpys_normalisation(cells, normalised):
    dense = normalised.X.toarray()
    np.testing.assert_allclose(bench.select_genes(cells, "mean")["score"], dense.mean(axis=0))
    np.testing.assert_allclose(bench.select_genes(cells, "variance")["score"], dense.var(axis=0))


def test_vst_selects_the_same_genes_under_both_names(cells):
    selections = Selections(cells)
    seurat, scanpys = map(selections.select, map(selector_card, ["seurat-vst", "scanpy-seurat-v3"]))
    assert seurat.equals(scanpys) and seurat["selected"].sum() == 2000


def test_one_batch_changes_nothing(cells):
    for method in ("seurat", "cell-ranger", "seurat-v3", "pearson"):
        plain = bench.select_genes(cells, f"scanpy-{method}", 300)
        assert bench.select_genes(cells, f"scanpy-{method}-batch", 300).equals(plain)


@pytest.mark.parametrize("repeats", [[1] * 40, [900, 300, 1, 1, 40, 2], [500, 1, 1, 1]])
def test_loess_recovers_a_parabola_however_tied_the_points_are(repeats):
    x = np.repeat(np.log(np.arange(1, len(repeats) + 1)), repeats)
    np.testing.assert_allclose(loess(x, 2 - x + 3 * x**2, 0.3), 2 - x + 3 * x**2)


def test_seurats_dispersions_by_hand():
    # Every cell has 10,000 counts. Nine genes are near their mean of 10, and one is far from it.
    counts = np.array([[9] * 9 + [0], [11] * 9 + [20], [10] * 10])
    adata = AnnData(np.c_[counts, 10_000 - counts.sum(axis=1)])
    dispersions = bench.select_genes(adata, "seurat-disp")["score"]
    np.testing.assert_allclose(dispersions[:10], np.log([1 / 10] * 9 + [100 / 10]))
    mvp = bench.select_genes(adata, "seurat-mvp")
    np.testing.assert_allclose(mvp["score"][:10], np.array([-1] * 9 + [9]) / sqrt(10))
    assert np.flatnonzero(mvp["selected"]).tolist() == [9]


def test_the_deviance_is_twice_a_binomial_log_likelihood_ratio():
    counts = np.random.default_rng(0).poisson([0.5, 3, 40, 200], (30, 4))
    counts[0] = [0, 7, 0, 0]
    depths = counts.sum(axis=1, keepdims=True)
    best = stats.binom.logpmf(counts, depths, counts / depths)
    null = stats.binom.logpmf(counts, depths, counts.sum(axis=0) / depths.sum())
    np.testing.assert_allclose(scores("scry", counts), 2 * (best - null).sum(axis=0))


def test_hippo_by_hand():
    counts = np.array([[0, 0, 0, 0, 1]] * 2 + [[6, 6, 4000, 6000, 1]] * 2)
    adata = AnnData(counts, var=pd.DataFrame(index=["A", "MT-A", "BIG", "BIGGER", "FLAT"]))
    table = bench.select_genes(adata, "hippo")
    assert table["score"]["A"] == pytest.approx((0.5 - exp(-3)) / sqrt(exp(-3) * (1 - exp(-3)) / 4))
    assert list(table.index[table["selected"]]) == ["A", "BIG", "BIGGER"]
    assert bench.select_genes(adata, "hippo", 1)["selected"]["BIGGER"]


def test_gof_gives_the_values_worked_out_with_the_r_package():
    histograms = [{0: 12, 1: 3, 2: 2, 5: 2, 9: 1}, {0: 10, 10: 5, 12: 5}, {0: 8, 1: 7, 2: 4, 3: 1}]
    genes = [np.repeat(list(cells), list(cells.values())) for cells in histograms]
    counts = np.transpose([*genes, np.ones(20)])  # The last gene keeps every cell from being empty.
    distances = np.array([0.680365, 2.805653, np.nan])
    expected = [
        [0.104849, 0.175894, 0.040027],
        [0.876826, 0.930258, 0.654703],
        distances / [1.3, 5.5, 0.9],
        distances / [1, 6, 2],
    ]
    for method, values in zip(GOF, expected, strict=True):
        np.testing.assert_allclose(scores(method, counts)[:3], values, atol=1e-6)


def test_gofs_distance_is_wassersteins_for_large_counts_and_another_phi():
    counts = np.random.default_rng(0).lognormal([2, 5], 1.5, (60, 2)).astype(int) + 1
    for gene, score in zip(counts.T, scores("gof-wdist-mean", counts, phi=0.5), strict=True):
        values = np.arange(100 * gene.max())
        masses = stats.nbinom.pmf(values, 4, 4 / (4 + gene.mean()))
        distance = stats.wasserstein_distance(gene, values, v_weights=masses)
        assert score == pytest.approx(distance / gene.mean(), rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_shared_statistics_are_those_of_the_dense_matrix(seed):
    random = np.random.default_rng(seed)
    full = random.poisson(random.lognormal(0, 3, 30), (25, 30)) * (random.random((25, 30)) < 0.7)
    full[3], full[:, 4] = 0, 0
    counts = Counts.of(sparse.csr_matrix(full), batches=random.choice(["b", "a"], 25))
    dense = full[full.any(axis=1)][:, full.any(axis=0)]
    np.testing.assert_array_equal(counts.spread(counts.totals, absent=0), full.sum(axis=0))
    np.testing.assert_array_equal(counts.detected, (dense > 0).sum(axis=0))
    np.testing.assert_allclose(counts.variances, dense.var(axis=0, ddof=1))
    depths = dense.sum(axis=1, keepdims=True)
    for ours, values in [
        (counts.cp10k, dense / depths * 1e4),
        (counts.log_median, np.log1p(dense / depths * np.median(depths))),
        (counts.log2_mean, np.log2(1 + dense / depths * depths.mean())),
    ]:
        np.testing.assert_allclose(ours.matrix(np.float64).toarray(), values)
        np.testing.assert_allclose(ours.variances, values.var(axis=0, ddof=1))
    for code, batch in enumerate(counts.by_batch):
        means = dense[counts.batches == code].mean(axis=0)
        np.testing.assert_allclose(batch.spread(batch.means, absent=0), means)
