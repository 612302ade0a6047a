"""The collection with no pinned checksums, on small files of its layout served from here."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.datasets.catalog import Source, collection_ids, dataset_card, dataset_cards
from bench.datasets.load import load_dataset
from bench.datasets.loaders import cellxgene
from bench.embedders.catalog import method_card
from bench.errors import BenchError, Unavailable
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.runner.inputs import obtain, resolve
from bench.runner.run import run, split_by_stored
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.jobs import tasks

TISSUES = collection_ids("tabula-sapiens")
MARROW = dataset_card("tsv2_bone_marrow")
CELLS, GENES = 120, 60
IDS = [f"ENSG{number:011}" for number in range(GENES)]


def tissue(seed=0, **columns):
    """Three cell types with genes of their own; counts in `raw.X`, and their logarithms in `X`."""
    types = np.arange(CELLS) % 3
    means = np.where(np.arange(GENES) % 3 == types[:, None], 9, 1)
    counts = sparse.csr_matrix(np.random.default_rng(seed).poisson(means), dtype=np.float32)
    obs = {
        "cell_type": np.array(["B cell", "T cell", "macrophage"])[types],
        "dataset_id": "10df7690",
        "assay": np.tile(np.repeat(["10x 3' v3", "Smart-seq2"], 30), 2),
        "suspension_type": "cell",
        "donor_id": np.repeat(["TSP1", "TSP2"], 60),
    }
    adata = AnnData(
        counts,
        pd.DataFrame(obs | columns, [f"c{row:03}" for row in range(CELLS)]),
        pd.DataFrame({"feature_name": pd.Categorical(f"G{n}" for n in range(GENES))}, IDS),
    )
    adata.raw = adata
    adata.X = counts.log1p()
    return adata


@pytest.fixture(autouse=True)
def bucket(tmp_path, monkeypatch):
    """Every tissue's card points here. `cut` says which files stop half way, and how."""
    monkeypatch.delenv("BENCH_DATA_MIRROR", raising=False)
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    state = SimpleNamespace(files={}, cut={}, requests=[], cache=tmp_path / "cache")

    def publish(name, adata):
        adata.write_h5ad(tmp_path / "tissue.h5ad")
        state.files[name] = (tmp_path / "tissue.h5ad").read_bytes()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests.append(name := self.path[1:])
            if name not in state.files:
                return self.send_error(404)
            body = state.files[name]
            self.send_response(200)
            if state.cut.get(name) != "with no length":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return self.wfile.write(body[: len(body) // 2] if name in state.cut else body)

        def log_message(self, *_):
            pass

    state.publish = publish
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        for name in TISSUES:
            source = Source(file="t.h5ad", url=f"http://127.0.0.1:{server.server_port}/{name}")
            card = dataset_card(name).model_copy(update={"sources": (source,), "fingerprint": None})
            monkeypatch.setitem(dataset_cards(), name, card)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield state
        server.shutdown()


@pytest.fixture
def read(tmp_path):
    def read(adata):
        adata.write_h5ad(tmp_path / "read.h5ad")
        return cellxgene.read(tmp_path / "read.h5ad")

    return read


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_cards_are_26_tissues_of_one_study_with_a_file_each():
    assert MARROW.tissue == "Bone marrow"
    assert MARROW.sources[0].file == (
        "homo_sapiens_10df7690-6d10-4029-a47e-0f071bb2df83_Bone_Marrow_v2_curated.h5ad"
    )
    assert len(TISSUES) == 26
    assert len({dataset_card(name).study for name in TISSUES}) == 1
    with pytest.raises(BenchError, match="Did you mean 'tabula-sapiens'"):
        collection_ids("Tabula_Sapiens")


def test_counts_come_from_raw_if_x_is_normalised_and_no_layer_is_read(tmp_path):
    adata = tissue()
    adata.layers["decontaminated"] = adata.raw.X
    adata[:, :10].copy().write_h5ad(path := tmp_path / "tissue.h5ad")
    with h5py.File(path, "r+") as file:
        file["layers/decontaminated"].attrs["encoding-type"] = "unreadable"
    counts, cells, genes = cellxgene.read(path)
    assert np.array_equal(counts.toarray(), adata.raw.X.toarray())
    assert list(cells["label"]) == list(adata.obs["cell_type"])
    assert list(genes["ensembl"]) == IDS


def test_counts_in_x_are_preferred_to_those_in_raw(read):
    adata = tissue()
    adata.X = adata.raw.X * 2
    counts, _, genes = read(adata[:, :30].copy())
    assert np.array_equal(counts.toarray(), 2 * adata.raw.X[:, :30].toarray())
    assert list(genes["ensembl"]) == IDS[:30]


def test_without_raw_the_counts_are_in_x(read):
    adata = tissue().raw.to_adata()
    assert np.array_equal(read(adata).counts.toarray(), adata.X.toarray())


def test_symbols_lose_the_ids_that_cellxgene_puts_in_them(read):
    adata = tissue().raw.to_adata()
    names = [f"MATR3_{IDS[0]}", f"{IDS[1]}.15", "Y_RNA", *(f"G{n}" for n in range(3, GENES))]
    adata.var["feature_name"] = names
    assert list(read(adata).genes["symbol"][:4]) == ["MATR3", "", "Y_RNA", "G3"]


@pytest.mark.parametrize("seed", range(4))
def test_batches_are_the_combinations_of_four_columns(read, seed):
    random = np.random.default_rng(seed)
    columns = {
        name: random.choice(["a", "b"][: random.integers(1, 3)], CELLS)
        for name in ("dataset_id", "assay", "suspension_type", "donor_id")
    }
    batches = read(tissue(**columns)).cells["batch"]
    expected = pd.Series(list(zip(*columns.values(), strict=True)))
    assert list(batches.factorize()[0]) == list(expected.factorize()[0])


def test_batches_are_named_by_what_varies_and_need_no_dataset_id(read):
    adata = tissue(donor_id="TSP1")
    del adata.obs["dataset_id"]
    assert set(read(adata).cells["batch"]) == {"TSP1 / 10x 3' v3", "TSP1 / Smart-seq2"}


def test_cells_of_unknown_type_or_donor_are_left_out(read):
    adata = tissue()
    adata.obs.loc["c000", "cell_type"] = "unknown"
    adata.obs.loc["c001", "donor_id"] = None
    counts, cells, _ = read(adata)
    assert list(cells.index) == list(adata.obs_names[2:])
    assert np.array_equal(counts.toarray(), adata.raw.X[2:].toarray())


def test_file_with_only_normalised_values_is_refused(bucket):
    adata = tissue()
    del adata.raw
    bucket.publish("tsv2_ear", adata)
    with pytest.raises(BenchError, match="has fractions"):
        load_dataset("tsv2_ear")


def test_first_checksum_is_recorded_and_holds_later_loads(bucket):
    bucket.publish("tsv2_ear", tissue())
    first = load_dataset("tsv2_ear").uns["fingerprint"]
    (record,) = files_in(bucket.cache / "checksums")
    assert record.read_text() == hashlib.sha256(bucket.files["tsv2_ear"]).hexdigest()

    bucket.publish("tsv2_ear", tissue(seed=1))
    (prepared,) = files_in(bucket.cache / "datasets")
    with h5py.File(prepared, "r+") as file:
        file["X/data"][0] += 1
    assert load_dataset("tsv2_ear").uns["fingerprint"] == first
    assert len(bucket.requests) == 1

    shutil.rmtree(bucket.cache / "datasets")
    shutil.rmtree(bucket.cache / "downloads")
    with pytest.raises(Unavailable, match=r"has changed.*To accept the new file, delete"):
        load_dataset("tsv2_ear")
    record.unlink()
    assert load_dataset("tsv2_ear").uns["fingerprint"] != first


@pytest.mark.parametrize("how", ["with its length", "with no length"])
def test_cut_off_download_is_neither_recorded_nor_kept(bucket, how):
    bucket.publish("tsv2_ear", tissue())
    bucket.cut["tsv2_ear"] = how
    with pytest.raises(Unavailable, match=r"IncompleteRead|is cut off"):
        load_dataset("tsv2_ear")
    assert files_in(bucket.cache) == []
    bucket.cut.clear()
    assert load_dataset("tsv2_ear").shape == (CELLS, GENES)


def test_copy_in_the_mirror_must_be_whole_too(bucket, tmp_path, monkeypatch):
    bucket.publish("tsv2_ear", tissue())
    (tmp_path / "tsv2_ear").mkdir()
    monkeypatch.setenv("BENCH_DATA_MIRROR", str(tmp_path))
    (tmp_path / "tsv2_ear/t.h5ad").write_bytes(bucket.files["tsv2_ear"][:-1])
    with pytest.raises(Unavailable, match="is cut off"):
        load_dataset("tsv2_ear")
    (tmp_path / "tsv2_ear/t.h5ad").write_bytes(bucket.files["tsv2_ear"])
    assert load_dataset("tsv2_ear").shape == (CELLS, GENES)
    assert bucket.requests == []


def plan(store, names=TISSUES):
    inputs = resolve(names, label=None, batch=None, store=store)
    return inputs, split_by_stored(tasks(inputs, [method_card("pca")]), store)[0]


def store_a_job(store, dataset, fingerprint):
    job = Job("earlier", "embedding", dataset, "other", "Other", "zero-shot", fingerprint, 1, "{}")
    row = {"seed": 0, "metric": "ARI", "value": 0.5, "status": "ok", "note": ""}
    store.write(job, Outcome({"scores": pd.DataFrame([row])}))


def test_whole_run_skips_failed_downloads_and_resumes_without_a_cache(bucket, tmp_path):
    store = Store(tmp_path / "results", "embedding")
    store_a_job(store, "skin", dataset_card("skin").fingerprint)
    for name in ("tsv2_ear", "tsv2_eye"):
        bucket.publish(name, tissue())
    bucket.cut["tsv2_ear"] = "with its length"

    inputs, pending = plan(store)
    assert len(pending) == 26
    assert bucket.requests == [] and not bucket.cache.exists()

    started, progress = [], []
    ready, lacks = obtain(inputs, on_start=started.append, on_bytes=lambda *n: progress.append(n))
    assert started == TISSUES
    assert progress[-1] == (len(bucket.files["tsv2_eye"]),) * 2
    assert set(lacks) == set(TISSUES) - {"tsv2_eye"}
    assert "IncompleteRead" in lacks["tsv2_ear"] and "404" in lacks["tsv2_fat"]

    (ending,) = run(tasks(ready, [method_card("pca")]), store, workers=1)
    assert ending.status == "ok", ending.note
    assert bucket.requests == TISSUES
    starter, board = boards(store.read_all())
    assert (starter.collection, board.collection) == ("starter", "tabula-sapiens")
    assert list(board.jobs["dataset"]) == ["tsv2_eye"]
    assert board.standings[["position", "method", "tissues"]].values.tolist() == [[1, "pca", 1]]
    assert board.composition["cells"].tolist() == [10] * 12

    shutil.rmtree(bucket.cache)
    assert {task.job.dataset for task in plan(store)[1]} == set(lacks)
    assert bucket.requests == TISSUES


def test_tissue_that_differs_from_its_stored_results_is_skipped(bucket, tmp_path):
    store = Store(tmp_path / "results", "embedding")
    store_a_job(store, "tsv2_ear", "0" * 16)
    bucket.publish("tsv2_ear", tissue())
    inputs, _ = plan(store, ["tsv2_ear"])
    ready, _ = obtain(inputs, on_start=print, on_bytes=print)
    (ending,) = run(tasks(ready, [method_card("pca")]), store)
    assert ending.status == "skipped"
    assert "its stored results have 0000000000000000" in ending.note
    assert list(store.read("jobs")["job"]) == ["earlier"]
