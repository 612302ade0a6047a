"""The selectors that fit a model: osca, brennecke, seurat-sct, nbumi and scsegindex."""

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import spearmanr

from bench.errors import BenchError
from bench.selectors.catalog import selector_card
from bench.selectors.counts import Counts
from bench.selectors.osca import downscaling
from bench.selectors.scsegindex import fit_mixture
from bench.selectors.sctransform import residual_variances
from bench.selectors.select import select

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

VARIABLE = ["osca", "brennecke", "seurat-sct", "nbumi"]
MODELS = [*VARIABLE, "scsegindex"]
MARKERS = np.arange(200, 260, 6)


def counts_of(values, **cells):
    return Counts.of(sparse.csr_matrix(values), **cells)


def run(method, values, batches=None, **options):
    return select(counts_of(values, batches=batches), selector_card(method), **options)


@pytest.fixture(scope="module")
def planted():
    """Noise, but for ten genes that are expressed in a quarter of the cells only."""
    random = np.random.default_rng(0)
    means = np.outer(random.lognormal(0, 0.3, 240), np.geomspace(0.05, 20, 300))
    means[:, MARKERS] *= 4 * (np.arange(240) % 4 == 0)[:, None]
    return random.poisson(means * random.gamma(10, 0.1, means.shape))


@pytest.mark.parametrize(
    ("method", "correlation", "overlap"),
    [
        ("osca", 0.9999, 0.995),
        ("brennecke", 0.9999, 1),
        ("nbumi", 0.9999, 1),
        ("seurat-sct", 0.98, 0.95),
        ("scsegindex", 0.99, 0.98),
    ],
)
def test_agrees_with_r(reference_counts, original, method, correlation, overlap):
    ours = select(reference_counts, selector_card(method))
    theirs = original(method.replace("-", "_"))
    scores = -theirs["score"] if method == "nbumi" else theirs["score"]
    assert ours["score"].isna().tolist() == scores.isna().tolist()
    assert spearmanr(ours["score"], scores, nan_policy="omit").statistic >= correlation
    assert ours["selected"].sum() == theirs["selected"].sum()
    assert theirs["selected"][ours["selected"].to_numpy()].mean() >= overlap


def test_sctransform_gives_the_scores_of_r_from_its_training_genes(reference_counts, original):
    theirs = original("seurat_sct")
    genes = np.flatnonzero(theirs["step1_theta"].notna())
    ours = residual_variances(reference_counts, np.arange(reference_counts.n_cells), genes, 1)
    np.testing.assert_allclose(ours, theirs["score"], rtol=2e-3)


@pytest.mark.parametrize("method", VARIABLE)
def test_planted_markers_come_first(planted, method):
    selected = run(method, planted, n_genes=len(MARKERS))["selected"]
    assert np.flatnonzero(selected).tolist() == MARKERS.tolist()


def test_planted_markers_are_not_stable(planted):
    selected = np.flatnonzero(run("scsegindex", planted, n_genes=30)["selected"])
    assert not np.isin(selected, MARKERS).any()
    assert np.median(selected) > 240


def test_mixture_recovers_its_normal_component():
    random = np.random.default_rng(0)
    values = np.append(random.normal(5, 0.5, 14_000), random.gamma(2, 0.5, 6_000))
    assert fit_mixture(values) == pytest.approx([0.7, 5, 0.25], abs=0.01)


def test_sctransform_draws_the_same_genes_in_any_order_and_on_any_threads(planted):
    card = selector_card("seurat-sct").model_copy(
        update={"parameters": {"training_cells": 150, "training_genes": 80}}
    )
    order = np.random.default_rng(1).permutation(planted.shape[1])
    scores = select(counts_of(planted), card)["score"].to_numpy()
    shuffled = select(counts_of(planted[:, order]), card, threads=2)["score"]
    np.testing.assert_allclose(shuffled, scores[order], rtol=1e-10)
    assert not np.allclose(select(counts_of(planted), card, seed=1)["score"], scores, 1e-3, 0, True)


def test_osca_scales_batches_down_to_the_shallowest(planted):
    counts = counts_of(np.vstack([4 * planted, planted]), batches=np.repeat([0, 1], len(planted)))
    assert downscaling(counts.by_batch, 1) == pytest.approx([0.25, 1])
    np.testing.assert_allclose(
        select(counts, selector_card("osca"))["score"], run("osca", planted)["score"], atol=1e-5
    )


def test_osca_ignores_a_difference_between_batches(planted):
    batches = np.arange(len(planted)) % 4 == 0
    assert not run("osca", planted, batches)["score"][MARKERS].gt(1).any()
    assert run("osca", planted)["score"][MARKERS].gt(1).all()


@pytest.mark.parametrize("n_cells", [1, 2, 3])
def test_osca_takes_a_tiny_batch(planted, n_cells):
    scores = run("osca", planted, np.arange(len(planted)) < n_cells)["score"]
    assert np.isfinite(scores).all()
    assert np.isin(scores.nlargest(10).index, MARKERS).sum() >= 8


def test_osca_refuses_batches_that_share_no_genes(planted):
    with pytest.raises(BenchError, match="same coverage"):
        run("osca", sparse.block_diag([planted, planted]).toarray(), np.repeat([0, 1], 240))


def test_nbumi_takes_at_least_500_genes(planted):
    assert run("nbumi", np.hstack([planted, planted[::-1]]))["selected"].sum() == 500


@pytest.mark.parametrize("method", VARIABLE)
def test_cells_of_one_depth_and_a_constant_gene(planted, method):
    random = np.random.default_rng(0)
    even = random.multinomial(1000, planted / planted.sum(axis=1, keepdims=True))
    result = run(method, np.hstack([even, np.full((len(even), 1), 3)]), n_genes=len(MARKERS))
    assert np.flatnonzero(result["selected"]).tolist() == MARKERS.tolist()


@pytest.mark.parametrize("method", VARIABLE)
def test_counts_that_never_vary_are_refused(method):
    with pytest.raises(BenchError, match=method):
        run(method, np.full((20, 30), 2))


@pytest.mark.parametrize("method", MODELS)
def test_tiny_matrices_get_finite_scores_or_a_message(method):
    random = np.random.default_rng(0)
    for _ in range(25):
        shape = random.integers(4, 12), random.integers(3, 12)
        values = random.poisson(random.lognormal(1, 1.5, shape[1]) * random.gamma(1, 1, shape))
        try:
            scores = run(method, values)["score"].dropna()
        except BenchError as error:
            assert method in str(error)
        else:
            assert len(scores) and np.isfinite(scores).all()
