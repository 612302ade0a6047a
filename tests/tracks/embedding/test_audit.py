import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

from bench.tracks.embedding.audit import label_warnings


def warned(adata, embeddings, batch=None):
    return label_warnings(adata, embeddings, label="type", batch=batch, threads=1)


@pytest.fixture(scope="module")
def cells():
    """Three types, of which a tenth of the cells have another's label."""
    random = np.random.default_rng(0)
    true = random.integers(3, size=600)
    counts = random.poisson(random.gamma(2, size=(3, 120))[true])
    labels = np.where(random.random(600) < 0.1, (true + 1) % 3, true)
    obs = pd.DataFrame({"type": labels, "donor": random.integers(2, size=600)}).rename(index=str)
    embeddings = {
        "honest": np.log1p(counts) @ random.normal(size=(120, 20)),
        "noise": random.normal(size=(600, 5)),
        "one-hot": np.eye(3)[labels] + random.normal(0, 0.1, (600, 3)),
    }
    return AnnData(counts.astype(np.float32), obs=obs), embeddings


def test_only_the_one_that_saw_the_labels_is_warned_of(cells):
    adata, embeddings = cells
    before = adata.copy()
    found = warned(adata, embeddings, "donor")
    assert list(found) == ["one-hot"] and "(100%)" in found["one-hot"]
    assert (adata.X == before.X).all() and adata.obs.equals(before.obs) and not adata.uns


def test_the_order_of_the_cells_and_missing_labels_change_nothing(cells):
    adata, embeddings = cells
    adata = AnnData(adata.X, obs=adata.obs.assign(type=adata.obs["type"].iloc[20:]))
    backwards = {name: values[::-1] for name, values in embeddings.items()}
    assert warned(adata, embeddings) == warned(adata[::-1], backwards) != {}


def test_with_no_counts_the_other_embeddings_judge(cells):
    adata, embeddings = cells
    bare = AnnData(obs=adata.obs)
    assert list(warned(bare, embeddings)) == ["one-hot"]
    alone = {"one-hot": embeddings["one-hot"]}
    assert not warned(bare, alone)
    assert warned(AnnData(obs=adata.obs, obsm={"X_pca": embeddings["honest"]}), alone)


def test_poor_judges_accuse_nobody(cells):
    adata, embeddings = cells
    poor = {"a": embeddings["noise"], "b": embeddings["noise"][::-1]}
    assert not warned(AnnData(obs=adata.obs), poor | {"honest": embeddings["honest"]})


def test_a_few_cells_are_too_little_evidence(cells):
    adata, embeddings = cells
    assert not warned(adata[:40], {name: values[:40] for name, values in embeddings.items()})


def test_empty_cells_a_lone_donor_and_rows_of_nan_stop_nothing(cells):
    adata, embeddings = cells
    adata, values = adata.copy(), embeddings["one-hot"].copy()
    adata.X[:5], values[5:10], adata.obs.loc["20", "donor"] = 0, np.nan, 7
    assert warned(adata[:, :25], {"one-hot": values}, "donor")
