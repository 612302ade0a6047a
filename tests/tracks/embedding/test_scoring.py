import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

import bench
from bench.errors import BenchError
from bench.metrics.embedding.catalog import METRICS

pytestmark = pytest.mark.filterwarnings("ignore:Observation names are not unique")


@pytest.fixture(scope="module")
def cells(pancreas):
    """Six hundred real cells."""
    obs = pancreas.obs[:600][["label", "batch"]].astype(object)
    return AnnData(obs=obs, obsm={"X_pca": pancreas.obsm["X_pca"][:600]})


@pytest.fixture(scope="module")
def reference(cells):
    return values(cells, threads=1)


def score(adata, **options):
    return bench.score(adata, **{"label": "label", "batch": "batch"} | options)


def values(adata, **options):
    return score(adata, **options).set_index("metric")["value"]


def with_embedding(cells, embedding):
    return AnnData(obs=cells.obs.copy(), obsm={"X_pca": embedding})


def test_the_table_has_thirteen_rows_per_embedding_and_seed(cells):
    adata = cells.copy()
    adata.obsm["X_two"] = adata.obsm["X_pca"][:, :2]
    before = adata.copy()
    table = score(adata, seeds=(0, 1))
    assert list(table) == [
        "track",
        "dataset",
        "method",
        "seed",
        "metric",
        "value",
        "status",
        "note",
    ]
    assert table["metric"].tolist() == list(METRICS) * 4
    assert (table["status"] == "ok").all()
    assert bench.rank(table)["method"].tolist() == ["X_pca", "X_two"]
    pd.testing.assert_frame_equal(adata.obs, before.obs)
    np.testing.assert_array_equal(adata.obsm["X_pca"], before.obsm["X_pca"])
    assert not adata.uns and not adata.obsp


@pytest.mark.parametrize("seed", range(2))
def test_row_order_changes_no_score(cells, reference, seed):
    shuffled = cells[np.random.default_rng(seed).permutation(cells.n_obs)]
    pd.testing.assert_series_equal(values(shuffled), reference, check_exact=True)


def test_row_order_changes_no_score_where_ids_repeat(cells):
    adata = cells.copy()
    adata.obs_names = [f"AAC{row % 50}" for row in range(adata.n_obs)]
    pd.testing.assert_series_equal(values(adata[::-1]), values(adata), check_exact=True)


@pytest.mark.parametrize(
    "spell", [int, "細胞 {}".format, ["NA+", "unknown", "1e5", *"abcdefghijk"].__getitem__]
)
def test_spelling_changes_no_score(cells, reference, spell):
    adata, rng = cells.copy(), np.random.default_rng(0)
    for column in ("label", "batch"):
        names = adata.obs[column].unique()
        renamed = dict(zip(names, map(spell, rng.permutation(len(names))), strict=True))
        categories = [spell(13), *renamed.values()]
        adata.obs[column] = pd.Categorical(adata.obs[column].map(renamed), categories)
    pd.testing.assert_series_equal(values(adata), reference, check_exact=True)


def test_thread_count_changes_no_score(cells, reference):
    pd.testing.assert_series_equal(values(cells, threads=3), reference, check_exact=True)


def test_translation_changes_only_bras(cells, reference):
    moved = values(with_embedding(cells, cells.obsm["X_pca"] + np.linspace(-1e4, 1e4, 50)))
    assert moved.index[(moved - reference).abs() > 1e-6].tolist() == ["BRAS"]


def test_frames_and_sparse_matrices_score_as_arrays(cells, reference):
    array = cells.obsm["X_pca"]
    for embedding in (pd.DataFrame(array, cells.obs_names), sparse.csr_matrix(array)):
        pd.testing.assert_series_equal(values(with_embedding(cells, embedding)), reference)


def test_cells_with_no_label_or_batch_are_left_out_and_counted(cells):
    adata = cells.copy()
    adata.obs.iloc[:2, 0], adata.obs.iloc[2, 1] = [None, " "], np.nan
    table = score(adata)
    np.testing.assert_array_equal(table["value"], values(cells[3:]))
    assert table["note"].str.contains("3 cells with no label or batch").all()


def test_without_batches_the_batch_metrics_are_undefined(cells):
    absent = score(cells, batch=None).query("status != 'ok'")
    assert absent["metric"].tolist() == ["kBET", "BRAS", "CiLISI", "iLISI"]
    assert (absent["status"] == "undefined").all() and absent["value"].isna().all()


def test_a_non_finite_value_names_the_embedding_and_the_cell(cells):
    adata = cells.copy()
    adata.obsm["X_pca"][[7, 9], 3] = np.inf, np.nan
    with pytest.raises(BenchError, match=f"'X_pca'.*'{adata.obs_names[7]}'"):
        score(adata)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "Labels"}, "Did you mean 'label'"),
        ({"embeddings": "X_PCA"}, "Did you mean 'X_pca'"),
        ({"embeddings": []}, "no embedding"),
        ({"label": "same"}, "two cell types"),
        ({"label": "barcode"}, "differs for every cell"),
        ({"seeds": ()}, "at least one seed"),
    ],
)
def test_mistakes_are_named(cells, options, message):
    adata = cells.copy()
    adata.obs = adata.obs.assign(same="T", barcode=adata.obs_names)
    with pytest.raises(BenchError, match=message):
        score(adata, **options)
