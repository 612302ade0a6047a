"""`bench.scib_scores`: beside Benchmarker on the mouse pancreas, and where that one crashes."""

import json
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
import scanpy
from anndata import AnnData, read_h5ad
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors

from bench import scib_scores
from bench.errors import BenchError
from bench.metrics.scib.suite import BATCH, BIO
from bench.numerics.normalisation import log_cp10k

COLUMNS = {"label": "label", "batch": "batch"}
MIXING = ["BRAS", "iLISI", "KBET", "PCR comparison"]
KMEANS = {"KMeans NMI": normalized_mutual_info_score, "KMeans ARI": adjusted_rand_score}


@pytest.fixture(scope="module")
def real(pancreas):
    """Four types, one of them in one batch: Benchmarker compiles for seconds for each size."""
    label, batch = pancreas.obs["label"].astype(str), pancreas.obs["batch"]
    kept = label.isin(["delta", "ductal", "endothelial"]) | (label == "alpha") & (batch == "mouse2")
    cells = pancreas[kept.to_numpy()]
    # The first components would leave cLISI at 1 and PCR at 0, where any formula agrees.
    points = np.array(cells.obsm["X_pca"][:, 8:20], np.float32)
    logged = sparse.csr_matrix(log_cp10k(cells.X)[:, ::20])
    return AnnData(logged, obs=cells.obs[list(COLUMNS)].astype(str), obsm={"X_few": points})


@pytest.fixture(scope="module")
def ours(real):
    return scib_scores(real, **COLUMNS)


@pytest.fixture(scope="module")
def theirs(real):
    import scib_metrics
    from scib_metrics.benchmark import Benchmarker

    def exact(points, n_neighbors):
        search = NearestNeighbors(n_neighbors=n_neighbors, algorithm="kd_tree").fit(points)
        distances, indices = search.kneighbors(points)
        return scib_metrics.nearest_neighbors.NeighborsResults(indices, distances.astype("f4"))

    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(scib_metrics.nearest_neighbors, "pynndescent", exact)
        peer = Benchmarker(real.copy(), "batch", "label", ["X_few"], progress_bar=False)
        peer.prepare(neighbor_computer=exact)
        peer.benchmark()
    return peer.get_results(min_max_scale=False).drop("Metric Type").astype(float)


@pytest.fixture
def toy():
    random = np.random.default_rng(0)
    labels, batches = np.arange(240) // 80, np.arange(240) % 2
    mixed = random.normal(size=(240, 6)) + 2 * random.normal(size=(3, 6))[labels]
    obs = pd.DataFrame({"label": np.array(list("BTM"))[labels], "batch": batches.astype(str)})
    raw = mixed + 2 * batches[:, None]
    return AnnData(raw.copy(), obs.rename(index="c{}".format), obsm={"raw": raw, "mixed": mixed})


def test_the_table_is_benchmarkers(ours, theirs):
    assert list(ours.columns) == list(theirs.columns)
    pd.testing.assert_index_equal(ours.index, theirs.index, exact=False)
    assert (ours.dtypes == np.float64).all()
    exact = [name for name in BIO + BATCH if name not in (*KMEANS, "KBET")]
    assert ((theirs[exact] > 0.01) & (theirs[exact] < 0.999)).all(axis=None)
    np.testing.assert_allclose(ours[exact], theirs[exact], atol=2e-4)
    np.testing.assert_allclose(ours["KBET"], theirs["KBET"], atol=0.01)
    assert ours.attrs == {"undefined": {}, "failed": {}, "remarks": []}


def test_the_means_are_benchmarkers_but_for_the_seeded_metrics(ours, theirs):
    gap = (ours - theirs).iloc[0]
    bio, batch = gap[list(KMEANS)].sum() / 5, gap["KBET"] / 5
    assert gap["Bio conservation"] == pytest.approx(bio, abs=2e-4)
    assert gap["Batch correction"] == pytest.approx(batch, abs=2e-4)
    assert gap["Total"] == pytest.approx(0.6 * bio + 0.4 * batch, abs=2e-4)


def test_kmeans_is_within_the_spread_of_benchmarkers_runs(real, ours):
    from jax.random import PRNGKey
    from scib_metrics.utils import KMeans

    points, labels = real.obsm["X_few"].copy(), real.obs["label"]
    # `fit` compiles for seconds each time, so the further runs call what it has compiled.
    model = KMeans(labels.nunique()).fit(points)
    centres = [model._kmeans_full_run(points, PRNGKey(seed))[0] for seed in range(30)]
    runs = [cdist(points, each).argmin(axis=1) for each in centres]
    for name, measure in KMEANS.items():
        values = [measure(labels, clusters) for clusters in runs]
        assert ours.loc["X_few", name] == pytest.approx(np.mean(values), abs=np.std(values))


def test_pcr_of_a_wide_embedding_uses_every_component(real):
    from scib_metrics import pcr_comparison

    before = scanpy.pp.pca(real.X, 5)
    wide = real.X[:, :300].toarray()
    adata = AnnData(obs=real.obs, obsm={"wide": wide, "before": before})
    table = scib_scores(adata, "wide", **COLUMNS, unintegrated="before")
    expected = pcr_comparison(before, wide, real.obs["batch"].to_numpy(), categorical=True)
    assert expected > 0.1
    assert table.loc["wide", "PCR comparison"] == pytest.approx(expected, abs=2e-4)


def test_rows_threads_and_names_change_nothing(real, ours):
    shuffled = real[np.random.default_rng(0).permutation(real.n_obs)].copy()
    shuffled.obs["label"] = shuffled.obs["label"].str[::-1]
    for threads in (1, 3):
        again = scib_scores(shuffled, **COLUMNS, threads=threads)
        pd.testing.assert_frame_equal(again, ours, check_exact=True)


def test_it_is_silent_and_leaves_its_argument(toy, capfd):
    toy.obsm["two points"] = toy.obsm["raw"][np.arange(240) % 2]
    before = pickle.dumps(toy)
    with warnings.catch_warnings(action="error"):
        table = scib_scores(toy, **COLUMNS)
    assert pickle.dumps(toy) == before
    assert capfd.readouterr() == ("", "")
    assert table["KMeans NMI"].notna().all()


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_units_change_nothing(toy, scale):
    toy.obsm["scaled"] = toy.obsm["mixed"] * scale
    table = scib_scores(toy, ["mixed", "scaled"], **COLUMNS, unintegrated="raw")
    np.testing.assert_allclose(table.loc["scaled"], table.loc["mixed"], atol=1e-4)


@pytest.mark.parametrize("batch", [None, "one", "own"])
def test_without_batches_to_compare_the_total_is_the_biology(toy, batch):
    toy.obs["one"], toy.obs["own"] = "donor", toy.obs_names
    table = scib_scores(toy, label="label", batch=batch)
    assert list(table.columns[table.isna().any()]) == [*MIXING, "Batch correction"]
    assert list(table.attrs["undefined"]) == MIXING
    np.testing.assert_allclose(table["Total"], table[list(BIO)].mean(axis=1))
    assert "Total is Bio conservation alone" in table.attrs["remarks"][-1]


def test_labels_nested_in_batches(toy):
    toy.obs["batch"] = np.where(toy.obs["label"] == "B", "first", "second")
    table = scib_scores(toy, **COLUMNS)
    assert list(table.columns[table.isna().any()]) == ["BRAS", "KBET"]
    assert list(table.attrs["undefined"]) == ["BRAS", "KBET"]
    np.testing.assert_allclose(table["Batch correction"], table[list(BATCH)].mean(axis=1))


def test_cells_without_a_label_or_batch_are_left_out(toy):
    expected = scib_scores(toy[7:], **COLUMNS)
    toy.obs.loc[toy.obs_names[:5], "label"] = [None, np.nan, "", "NA", "nan"]
    toy.obs.loc[toy.obs_names[5:7], "batch"] = None
    toy.X[:7] = toy.obsm["raw"][:7] = np.nan
    table = scib_scores(toy, **COLUMNS)
    pd.testing.assert_frame_equal(table, expected, check_exact=True)
    assert "7 cells with no label or batch were left out." in table.attrs["remarks"]


def test_a_failed_embedding_has_no_total_and_spares_the_others(toy):
    toy.obsm["flat"] = np.ones((240, 2))
    table = scib_scores(toy, ["raw", "flat"], **COLUMNS)
    assert table.loc["raw"].notna().all()
    assert table.loc["flat", ["Batch correction", "Bio conservation", "Total"]].isna().all()
    assert table.attrs["failed"]["flat"]["KBET"] == "Every cell has the same embedding."
    json.dumps(table.attrs)  # Parquet stores them so.


def test_pcr_starts_from_x_in_any_form_or_from_the_embedding_named(toy, tmp_path):
    toy.obsm["X_pca"] = scanpy.pp.pca(toy.X)
    named = scib_scores(toy, **COLUMNS, unintegrated="X_pca")["PCR comparison"]
    assert named["X_pca"] == 0 and named["raw"] > 0.01 and named["mixed"] > 0.9
    toy.X = sparse.csc_matrix(toy.X)
    toy.write_h5ad(tmp_path / "toy.h5ad")
    for adata in (toy, read_h5ad(tmp_path / "toy.h5ad", backed="r")):
        found = scib_scores(adata, **COLUMNS)["PCR comparison"]
        np.testing.assert_allclose(found[named.index], named, atol=1e-6)


@pytest.mark.parametrize(
    ("matrix", "reason"),
    [(None, "no X"), (np.full((240, 6), np.nan), "missing"), (np.ones((240, 6)), "don't differ")],
)
def test_pcr_is_undefined_without_a_start(toy, matrix, reason):
    toy.X = matrix
    table = scib_scores(toy, **COLUMNS)
    assert list(table.columns[table.isna().any()]) == ["PCR comparison"]
    assert reason in table.attrs["undefined"]["PCR comparison"]


def test_raw_counts_are_remarked_on_once(toy):
    toy.X = np.rint(np.abs(toy.X)).astype(np.int32)
    [remark] = scib_scores(toy, **COLUMNS).attrs["remarks"]
    assert "raw counts" in remark


def test_an_unknown_unintegrated_embedding_is_named(toy):
    with pytest.raises(BenchError, match="Did you mean 'raw'"):
        scib_scores(toy, **COLUMNS, unintegrated="RAW")


def test_by_default_a_layout_is_passed_over_as_in_score(toy):
    toy.obsm["X_umap"] = toy.obsm["mixed"][:, :2]
    table = scib_scores(toy, **COLUMNS)
    assert set(table.index) == {"raw", "mixed"}
    assert "X_umap" in table.attrs["remarks"][0]
