"""The selectors that need the whole matrix: by correlation, embedding or graph."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from bench.errors import BenchError
from bench.selectors import anticor, dubstepr, haystack, scpnmf
from bench.selectors.catalog import selector_card
from bench.selectors.counts import Counts
from bench.selectors.select import select

SELECTORS = ["anticor", "dubstepr", "scpnmf", "haystack", "hotspot", "triku"]


def counts_of(values, symbols=None):
    symbols = symbols or [f"G{gene}" for gene in range(values.shape[1])]
    return Counts.of(sparse.csr_matrix(values), pd.DataFrame({"symbol": symbols}, index=symbols))


@pytest.fixture(scope="module")
def planted():
    """Three cell types with 20 markers each: every seventh gene. RandomState's stream is frozen."""
    random = np.random.RandomState(0)
    rates = np.outer(random.uniform(0.7, 1.4, 300), np.exp(random.uniform(-1.5, 0.5, 420)))
    own = np.arange(300)[:, None] % 3 == np.arange(60) % 3
    rates[:, ::7] *= np.where(own, 5, 0.05)
    return random.poisson(rates)


# Chance would find 4. DUBStepR takes only a share of each bin, however many markers it holds.
@pytest.mark.parametrize(
    ("selector", "markers"),
    [("anticor", 28), ("dubstepr", 18), ("haystack", 28), ("hotspot", 28), ("triku", 28)],
)
def test_finds_planted_markers_on_any_number_of_threads(planted, selector, markers):
    one, two = (
        select(counts_of(planted), selector_card(selector), n_genes=30, threads=threads)
        for threads in (1, 2)
    )
    assert one["selected"].sum() == 30
    assert one["selected"].iloc[::7].sum() >= markers
    pd.testing.assert_frame_equal(one, two, check_exact=True)


@pytest.mark.parametrize("selector", SELECTORS)
@pytest.mark.parametrize("case", ["three cells", "two genes", "equal cells", "two kinds of cell"])
def test_degenerate_input_works_or_names_the_selector(planted, selector, case):
    values = {
        "three cells": planted[:3],
        "two genes": planted[:, 1:3],
        "equal cells": planted[[0] * 120],
        "two kinds of cell": planted[[0, 1] * 60],
    }[case]
    try:
        table = select(counts_of(values), selector_card(selector))
    except BenchError as error:
        assert selector in str(error)
    else:
        assert table["score"][table["selected"]].notna().all()


def test_anticor_equals_a_dense_calculation(planted):
    counts, genes = counts_of(planted), np.arange(planted.shape[1])
    ranks = stats.rankdata(planted / planted.sum(axis=1, keepdims=True), "dense", axis=0)
    correlations = np.corrcoef(ranks.T)
    low, high = anticor.null_cutoffs(
        anticor.dense_ranks(counts, genes), np.random.default_rng(0), 1
    )
    # Chance correlations are about normal, with a variance of 1 / cells.
    assert (-low, high) == pytest.approx([stats.norm.isf(0.0005) / 300**0.5] * 2, rel=0.12)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(anticor, "null_cutoffs", lambda *_: (low, high))
        found = anticor.anticor(counts, seed=0, threads=1)
    expected = (correlations < low).sum(axis=0) / (0.001 * (correlations < 0).sum(axis=0))
    np.testing.assert_allclose(found.values, expected)
    assert (found.qualifies == (expected > 15) & ((correlations > high).sum(axis=0) > 10)).all()


def test_anticor_selects_nothing_in_noise():
    noise = np.random.default_rng(0).poisson(1, (300, 300))
    assert not select(counts_of(noise), selector_card("anticor"))["selected"].any()


def test_dubstepr_matches_r(reference_counts, original, reference):
    expected, found = original("dubstepr"), dubstepr.dubstepr(reference_counts, threads=1)
    np.testing.assert_allclose(found.values, expected["score"], atol=1e-6)
    assert set(found.best(None)) == set(np.flatnonzero(expected["selected"]))
    order = found.best(len(expected))
    assert expected["order"].iloc[order].tolist() == list(range(1, 1361))

    curve = pd.read_csv(reference / "selectors" / "dubstepr_density_index.csv.gz")[1::20]
    indices = dubstepr.density_indices(reference_counts, order, curve["n_genes"], 1)
    np.testing.assert_allclose(indices, curve["density_index"], rtol=1e-4)


def test_dubstepr_leaves_out_human_housekeeping_and_spike_ins(planted):
    symbols = ["MT-CO1", "RPS3", "RPL7", "ercc-00002", "ERCC1", "mt-Co1", "Rps3"]
    symbols += [f"G{gene}" for gene in range(planted.shape[1] - len(symbols))]
    table = select(counts_of(planted, symbols), selector_card("dubstepr"))
    assert table.index[table["score"].isna()].tolist() == symbols[:4]


def test_dubstepr_sampled_distances_are_the_exact_ones_for_a_full_sample(monkeypatch):
    points = np.random.default_rng(0).normal(size=(300, 20))
    exact = dubstepr._mean_distance(points)
    monkeypatch.setattr(dubstepr, "_MOST_CELLS", 0)
    monkeypatch.setattr(dubstepr, "_SAMPLED_CELLS", 300)
    assert dubstepr._mean_distance(points) == pytest.approx(exact, rel=1e-5)


def test_scpnmf_finds_a_planted_programme_for_each_basis_on_any_number_of_threads():
    rates = np.full((300, 300), 0.3)
    rates[:, ::3] = np.where(np.arange(300)[:, None] % 20 == np.arange(100) % 20, 20, 0.01)
    values = np.random.default_rng(0).poisson(rates)
    one, two = (
        select(counts_of(values), selector_card("scpnmf"), n_genes=60, threads=threads)
        for threads in (1, 2)
    )
    assert one["selected"].iloc[::3].sum() >= 57
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_scpnmf_matches_r(reference_counts, original):
    expected = original("scpnmf")
    genes = reference_counts.genes.index.get_indexer(expected.index)
    found = scpnmf.basis_weights(reference_counts.log2_mean.matrix()[:, genes], 0, 1)
    assert stats.spearmanr(found.values, expected["score"]).statistic > 0.999
    assert expected["selected"].iloc[found.best(200)].mean() >= 0.98


def test_scpnmf_drops_only_one_mode_bases_that_follow_the_totals():
    random = np.random.default_rng(0)
    totals = random.normal(size=400)
    bases = np.column_stack([totals, -totals, np.sign(totals) + 0.1 * random.normal(size=400)])
    assert scpnmf.informative(bases, totals, 0, 1).tolist() == [False, True, True]


def test_haystack_matches_r(reference_counts, original):
    table = select(reference_counts, selector_card("haystack"))
    assert original("haystack")["selected"][table["selected"]].mean() >= 0.9


def test_haystack_divergences_match_r_on_its_grid(reference_counts, original, reference):
    points = pd.read_csv(reference / "selectors" / "haystack_pca.csv.gz", index_col="cell")
    grid = pd.read_csv(reference / "selectors" / "haystack_grid.csv.gz")
    density = haystack.densities(
        *(each.to_numpy() / points.std().to_numpy() for each in (points, grid))
    )
    found = haystack.divergences(
        (reference_counts.log_cp10k.matrix() > 1).T @ density, density.sum(0)
    )
    expected = original("haystack").query("n_detected > 0 and n_detected < 1202")["d_kl"]
    np.testing.assert_allclose(
        found[reference_counts.genes.index.get_indexer(expected.index)], expected, rtol=1e-8
    )


# The first genes' scores and the number selected, from hotspotsc 1.1.3 and triku 2.2.0 on
# `planted`, with scanpy's components and scikit-learn's exact neighbours.
@pytest.mark.parametrize(
    ("selector", "scores", "selected"),
    [
        ("hotspot", [62.4234, 0.6318, 0.864, 0.6559, 1.4579, 1.8763, 4.6851, 36.7153], 223),
        ("triku", [2.383, -0.1458, -0.0844, 0.0, -0.096, -0.0047, 0.0026, 2.8189], 416),
    ],
)
def test_graph_selectors_match_their_packages(planted, selector, scores, selected):
    table = select(counts_of(planted), selector_card(selector))
    np.testing.assert_allclose(table["score"].iloc[: len(scores)], scores, atol=1e-3)
    assert table["selected"].sum() == selected
