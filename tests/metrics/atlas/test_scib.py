"""Against scib, which gets our graph, since building its own would compile UMAP."""

import shutil
import subprocess
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from bench.metrics.atlas import bio, kbet
from bench.metrics.atlas.split import SplitCounts
from bench.metrics.atlas.suite import score_atlas
from bench.numerics.affinities import umap_graph
from bench.numerics.neighbours import nearest_neighbours

scib = pytest.importorskip("scib")
scanpy = pytest.importorskip("scanpy")
pytestmark = pytest.mark.filterwarnings("ignore")


def with_graph(points, k=15, **columns):
    obs = pd.DataFrame(columns, index=np.arange(len(points)).astype(str))
    graph = sparse.csr_matrix(umap_graph(nearest_neighbours(points, k)).sorted_indices())
    return anndata.AnnData(
        obs=obs.astype(str).astype("category"),
        obsm={"Z": points},
        obsp={"connectivities": graph},
        uns={"neighbors": {"params": {"use_rep": "Z"}}},
    )


@pytest.fixture
def integrated(atlas):
    return with_graph(atlas.points, label=atlas.reference.labels, batch=atlas.reference.batches)


@pytest.fixture
def logged(atlas, integrated):
    adata = anndata.AnnData(sparse.csr_matrix(atlas.reference.counts, dtype=float), integrated.obs)
    scanpy.pp.normalize_total(adata, target_sum=1e4)
    scanpy.pp.log1p(adata)
    return adata


def test_silhouettes_connectivity_and_pcr(integrated, logged, values, monkeypatch):
    # scib still calls this function, which pandas 3 dropped.
    monkeypatch.setattr(pd, "value_counts", lambda x: pd.Series(x).value_counts(), raising=False)
    m = scib.metrics
    theirs = {
        "BatchPCR": m.pcr_comparison(logged, integrated, "batch", embed="Z"),
        "batchASW": m.silhouette_batch(integrated, "batch", "label", "Z", verbose=False),
        "labelASW": m.silhouette(integrated, "label", "Z"),
        "IsolatedLabelASW": m.isolated_labels_asw(integrated, "label", "batch", "Z"),
        "GraphConnectivity": m.graph_connectivity(integrated, "label"),
    }
    assert 0 < theirs["BatchPCR"] < 1
    assert {metric: values[metric] for metric in theirs} == pytest.approx(theirs, abs=1e-5)


def test_best_clusterings(integrated, values):
    graph = sparse.csr_array(integrated.obsp["connectivities"])
    for resolution, clusters in zip(bio.RESOLUTIONS, bio.sweep(graph), strict=True):
        integrated.obs[f"leiden_{resolution}"] = pd.Categorical(clusters)
    scan = {"cluster_key": "leiden", "resolutions": bio.RESOLUTIONS, "verbose": False}
    for metric, index in ("best-NMI", scib.metrics.nmi), ("best-ARI", scib.metrics.ari):
        _, best = scib.metrics.cluster_optimal_resolution(integrated, "label", metric=index, **scan)
        assert values[metric] == pytest.approx(best)
    f1 = scib.metrics.isolated_labels_f1(integrated, "label", "batch", "Z", **scan)
    assert values["IsolatedLabelF1"] == pytest.approx(f1)


def test_graph_lisi(atlas, integrated, values, tmp_path, monkeypatch):
    # The program in scib's wheel runs only with a recent C library.
    if not (compiler := shutil.which("g++")):
        pytest.skip("scib's LISI needs a C++ compiler")
    source = Path(scib.__file__).with_name("knn_graph") / "knn_graph.cpp"
    (tmp_path / "knn_graph").mkdir()
    subprocess.run([compiler, source, "-o", tmp_path / "knn_graph" / "knn_graph.o"], check=True)
    monkeypatch.setattr(scib, "__file__", str(tmp_path / "__init__.py"))
    for name in "Hbeta", "convert_to_one_hot":  # Compiling them takes longer than they do.
        function = getattr(scib.metrics.lisi, name)
        monkeypatch.setattr(scib.metrics.lisi, name, getattr(function, "py_func", function))

    pooled = np.vstack([atlas.points, atlas.mapped])
    parts = with_graph(pooled, batch=np.arange(len(pooled)) < len(atlas.points))
    query = with_graph(atlas.mapped, batch=atlas.query.batches)
    theirs = {
        metric: scib.metrics.ilisi_graph(adata, "batch", "knn")
        for metric, adata in [("graph-iLISI", integrated), ("mLISI", parts), ("qLISI", query)]
    } | {"graph-cLISI": scib.metrics.clisi_graph(integrated, "label", "knn")}
    assert {metric: values[metric] for metric in theirs} == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("chain", [False, True])
def test_kbet_takes_the_same_neighbours(atlas, chain):
    """On a chain, three steps reach too few cells and the walks go on."""
    points = np.arange(200.0)[:, None] ** 1.1 if chain else atlas.points
    adata = with_graph(points, k=5 if chain else 50)
    ours = kbet.diffusion_neighbours(sparse.csr_array(adata.obsp["connectivities"]), 20)
    theirs = scib.metrics.utils.diffusion_nn(adata, 20)
    assert ours[:, 0].tolist() == list(range(len(points)))
    assert all(len(set(old) - set(new)) == 1 for old, new in zip(theirs, ours, strict=True))


@pytest.mark.parametrize("names", ["symbols", "ensembl"])
def test_cell_cycle(atlas, integrated, logged, names):
    markers = scib.preprocessing.get_cell_cycle_genes("mouse").iloc[::12]
    markers = pd.concat(
        [markers, scib.preprocessing.get_cell_cycle_genes("mouse").iloc[[1, 2, -2]]]
    )
    genes = logged.var_names.to_numpy(object, copy=True)
    genes[: len(markers)] = markers["gene_name" if names == "symbols" else "gene_id"]
    logged.var_names = genes
    theirs = scib.metrics.cell_cycle(
        logged, integrated, "batch", embed="Z", organism="mouse", linreg_method="sklearn"
    )
    split = SplitCounts(atlas.reference, atlas.query, **{names: genes})
    [ours] = score_atlas(split, atlas.points, atlas.mapped, metrics=["CellCycle"])
    assert theirs > 0
    assert ours.value == pytest.approx(theirs, abs=1e-5)
