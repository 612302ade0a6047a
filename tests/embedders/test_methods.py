"""Each method through its card, as the runner calls it."""

import numpy as np
import pandas as pd
import pytest
import scanpy as sc
from anndata import AnnData
from sklearn.decomposition import PCA
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from bench.datasets.form import as_dataset
from bench.embedders.catalog import method_card
from bench.embedders.embedding import ONE_BATCH
from bench.errors import NotApplicable
from bench.tracks.embedding.embed import embed

INTEGRATORS = ["harmony", "combat", "scanorama", "fastmnn", "seurat-cca", "seurat-rpca"]


def planted(n_cells, n_batches):
    """Three cell types in interleaved batches, each of which scales the genes in its own way."""
    rng = np.random.default_rng(0)
    labels, batches = rng.integers(3, size=n_cells), np.arange(n_cells) % n_batches
    means = np.exp(rng.normal(0, 0.7, (3, 300))[labels] + rng.normal(0, 0.3, (3, 300))[batches])
    ids = [f"c{row:03}" for row in range(n_cells)]
    # Batch names are not in the order of their first cells.
    cells = pd.DataFrame({"label": labels, "batch": 9 - batches, "source_id": ids}, ids)
    genes = pd.DataFrame(index=[f"g{gene}" for gene in range(300)])
    return as_dataset(rng.poisson(2 * means), cells, genes, name="planted", species=None)


def embedding(method, dataset):
    card = method_card(method)
    if card.missing():
        pytest.skip(f"needs {card.missing()}")
    return embed(card, dataset, 1).embedding


def accuracy(values, groups):
    return cross_val_score(KNeighborsClassifier(), values, groups.to_numpy()).mean()


def batch_share_of_spread(values, obs):
    """The share of the variance inside cell types that lies between batches."""
    frame = pd.DataFrame(values, obs.index)
    within = frame - frame.groupby(obs["label"], observed=True).transform("mean")
    between = within.groupby([obs["label"], obs["batch"]], observed=True).transform("mean")
    return between.var().sum() / within.var().sum()


def assert_same_components(ours, theirs):
    signs = np.sign((ours * theirs).sum(axis=0))
    np.testing.assert_allclose((ours * signs)[:, :10], theirs[:, :10], atol=0.02)


def test_pca_follows_the_recipe_on_real_counts(pancreas):
    adata = AnnData(pancreas.X.copy())
    sc.pp.normalize_total(adata, target_sum=1e4)
    sc.pp.log1p(adata)
    sc.pp.highly_variable_genes(adata, n_top_genes=2000, subset=True)
    logged = adata.X.toarray().astype(float)
    scaled = ((logged - logged.mean(axis=0)) / logged.std(axis=0, ddof=1)).clip(-10, 10)
    assert pancreas.obsm["X_pca"].shape == (1886, 50)
    assert_same_components(pancreas.obsm["X_pca"], PCA(50, svd_solver="full").fit_transform(scaled))


def test_pearson_pca_follows_the_formula():
    dataset = planted(300, 1)
    counts = dataset.X.toarray().astype(float)
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    residuals = (counts - expected) / np.sqrt(expected + expected**2 / 100)
    theirs = PCA(50, svd_solver="full").fit_transform(residuals.clip(-(300**0.5), 300**0.5))
    assert_same_components(embedding("pearson-pca", dataset).values, theirs)


@pytest.mark.parametrize("method", INTEGRATORS)
def test_interleaved_batches_are_mixed_and_cells_keep_their_rows(method):
    dataset = planted(330, 3)
    values, uncorrected = (embedding(each, dataset).values for each in (method, "pca"))
    assert accuracy(values, dataset.obs["label"]) > 0.97
    before = batch_share_of_spread(uncorrected, dataset.obs)
    assert batch_share_of_spread(values, dataset.obs) < before / 2


@pytest.mark.parametrize("method", INTEGRATORS[:-1])
def test_one_batch_is_left_uncorrected_and_says_so(method):
    dataset = planted(120, 1)
    result = embedding(method, dataset)
    assert result.note == ONE_BATCH
    assert accuracy(result.values, dataset.obs["label"]) > 0.97


def test_a_batch_too_small_for_a_method_is_named():
    with pytest.raises(NotApplicable, match="needs 2 cells in every batch, and '7' has 1"):
        embedding("combat", planted(5, 3))


def test_scanvi_starts_from_the_trained_scvi_model():
    dataset = planted(100, 2)
    scvi, scanvi = (embedding(method, dataset).values for method in ("scvi", "scanvi"))
    assert scvi.shape == scanvi.shape == (100, 30)
    assert accuracy(scvi, dataset.obs["label"]) > 0.9
    assert 0.8 < np.corrcoef(scvi.ravel(), scanvi.ravel())[0, 1] < 1


def test_the_shuffled_control_deals_out_pca_within_each_label():
    dataset = planted(330, 3)
    shuffled, pca = (embedding(each, dataset).values for each in ("control-shuffled", "pca"))
    for label in dataset.obs["label"].unique():
        cells = dataset.obs["label"] == label
        np.testing.assert_array_equal(
            np.unique(shuffled[cells], axis=0), np.unique(pca[cells], axis=0)
        )
    assert accuracy(shuffled, dataset.obs["batch"]) < 0.5 < accuracy(pca, dataset.obs["batch"])


def test_the_random_control_knows_nothing():
    dataset = planted(330, 3)
    assert accuracy(embedding("control-random", dataset).values, dataset.obs["label"]) < 0.45
