"""Finding and downloading weights, and what a result records of them."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from typer.testing import CliRunner

from bench.cli import app
from bench.embedders.catalog import method_card, method_cards
from bench.embedders.weights import Weights
from bench.errors import BenchError, Unavailable
from bench.runner.inputs import Input
from bench.tracks.embedding.embed import embed, embedding_id
from bench.tracks.embedding.jobs import tasks
from bench.tracks.embedding.model_files import content_hash, locate, with_own_weights
from tests.embedders.pretrained import tiny

COMMIT = "ab" * 20
FILES = {"genes.tsv": b"A\nB\n", "model.pt": np.random.default_rng(0).bytes(50_000)}


class Publisher(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append(self.path)
        if self.path not in self.server.files:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", len(self.server.files[self.path]))
        self.send_header("ETag", hashlib.sha256(self.server.files[self.path]).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        return self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.files.get(self.path, b"")[: self.server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.files, server.requests, server.cut_at = {}, [], None
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def publish(server, name, files=FILES):
    """An archive unpacks into a folder, and holds more than is needed."""
    members = {"v1/index/model.pt": b"other", "v1/README": b"text"}
    members |= {f"v1/{file}": content for file, content in files.items()}
    packed = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(packed, "w") as archive:
            for path, content in members.items():
                archive.writestr(path, content)
    elif name.endswith(".tar.gz"):
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for path, content in members.items():
                member = tarfile.TarInfo(f"./{path}")
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    server.files[f"/{name}"] = packed.getvalue() or files[name]
    return Weights(source=f"{server.address}/{name}", files=[name] if name in FILES else [*FILES])


@pytest.mark.parametrize("name", ["model.pt", "v1.zip", "v1.tar.gz"])
def test_a_cut_off_download_is_not_kept_and_a_whole_one_is(server, name):
    weights = publish(server, name)
    server.cut_at = 30_000
    with pytest.raises(Unavailable, match=r"Can't download .*--weights"):
        locate(weights)
    server.cut_at = None
    folder = locate(weights)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {
        file: FILES[file] for file in weights.files
    }
    assert locate(weights) == folder
    assert len(server.requests) == 2


def test_a_missing_address_or_file_is_named(server):
    with pytest.raises(Unavailable, match="404"):
        locate(Weights(source=f"{server.address}/gone.pt", files=("gone.pt",)))
    with pytest.raises(Unavailable, match=r"v1\.zip lacks model\.pt"):
        locate(publish(server, "v1.zip", {"genes.tsv": b"A"}))


def test_the_hub_is_asked_once_for_the_listed_files_at_the_pinned_commit(server, tmp_path):
    pytest.importorskip("huggingface_hub")
    files = {"model.pt": b"tensors", "genes/ids.pkl": b"ids"}
    server.files = {f"/lab/model/resolve/{COMMIT}/{name}": files[name] for name in files}
    weights = Weights(source=f"{server.address}/lab/model", hub_revision=COMMIT, files=[*files])
    # In a new process, since the hub's client reads its settings on import.
    script = (
        "from bench.tracks.embedding.model_files import Weights, locate; "
        "weights = Weights.model_validate_json(input()); locate(weights); print(locate(weights))"
    )
    hub = {"HF_ENDPOINT": server.address, "HF_HOME": tmp_path, "HF_HUB_CACHE": tmp_path / "hub"}
    folder = subprocess.check_output(
        [sys.executable, "-c", script],
        input=weights.model_dump_json(),
        env=os.environ | hub | {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_TELEMETRY": "1"},
        text=True,
    )
    assert {name: (tmp_path / folder.strip() / name).read_bytes() for name in files} == files
    assert sorted(server.requests) == sorted([*server.files] * 2), "one HEAD and one GET each"
    # A cluster's worker shares BENCH_CACHE_DIR, but has neither that hub's cache nor the internet.
    shutil.rmtree(tmp_path / "hub")
    assert locate(weights).is_relative_to(tmp_path / "cache")
    assert {name: (locate(weights) / name).read_bytes() for name in files} == files


def test_weights_that_only_a_person_can_download_say_how():
    with pytest.raises(Unavailable, match=r"best_model\.pt.*drive\.google\.com.*--weights"):
        locate(method_card("scgpt").weights)


def own_genept(folder, seed=1):
    tiny.genept(folder, seed)
    card = method_card("genept-w").model_copy(update={"parameters": {"fewest_genes": 4}})
    return with_own_weights(card, folder)


def test_own_weights_are_identified_by_content_not_by_place(tmp_path):
    first, copy = own_genept(tmp_path / "first"), own_genept(tmp_path / "copy")
    other = own_genept(tmp_path / "other", seed=2)
    published = first.model_copy(update={"weights": method_card("genept-w").weights})
    inputs = [Input("tiny", "fingerprint", tiny.dataset)]
    jobs = [task.job for task in tasks(inputs, [first, copy, other, published])]
    assert jobs[0] == jobs[1]
    assert len({job.job for job in jobs}) == 3
    assert json.loads(jobs[0].parameters)["weights"] == f"sha256:{first.weights.sha256}"
    assert json.loads(jobs[3].parameters)["weights"] == published.weights.source


def test_other_weights_never_reuse_an_embedding(tmp_path):
    counts = tiny.dataset()
    counts.obs["batch"], counts.uns["fingerprint"] = "all", "tiny"
    first = own_genept(tmp_path)
    before = embed(first, counts, 1).embedding
    assert before.libraries["weights"] == f"sha256:{content_hash(first.weights, tmp_path)}"
    second = own_genept(tmp_path, seed=2)
    assert embedding_id(first, "tiny") != embedding_id(second, "tiny")
    assert not np.allclose(embed(second, counts, 1).embedding.values, before.values)
    with pytest.raises(Unavailable, match="changed during the run"):
        locate(first.weights)


def test_a_folder_may_hold_the_model_in_one_subfolder(tmp_path):
    card = method_card("genept-w")
    with pytest.raises(BenchError, match="lacks GenePT_gene_embedding_ada_text"):
        with_own_weights(card, tmp_path)
    tiny.genept(tmp_path / "unpacked")
    assert locate(with_own_weights(card, tmp_path).weights) == tmp_path / "unpacked"
    shutil.copytree(tmp_path / "unpacked", tmp_path / "another")
    with pytest.raises(BenchError, match="several models"):
        with_own_weights(card, tmp_path)


def bench_run(tmp_path, *arguments):
    common = ["run", "embedding", "--dataset", "skin", "--results", tmp_path / "results"]
    return CliRunner().invoke(app, list(map(str, [*common, *arguments])))


def test_models_that_we_have_not_run_are_left_out_unless_named(tmp_path):
    listed = bench_run(tmp_path, "--dry-run").output.split()
    assert "pca" in listed
    assert not set(tiny.WRITERS) & set(listed)
    assert "genept-w" in bench_run(tmp_path, "--dry-run", "--method", "genept-w").output


@pytest.mark.parametrize("methods", [["pca"], ["genept-w", "scgpt"]])
def test_the_weights_option_is_for_one_pretrained_method(tmp_path, methods):
    named = [f"--method={each}" for each in methods]
    result = bench_run(tmp_path, "--dry-run", "--weights", tmp_path, *named)
    assert "one pretrained method" in str(result.exception)


def test_a_failed_download_skips_the_job_and_stores_nothing(server, tmp_path, monkeypatch):
    gone = Weights(source=f"{server.address}/gone.pt", files=("gone.pt",))
    card = method_card("genept-w").model_copy(update={"weights": gone})
    monkeypatch.setitem(method_cards(), "genept-w", card)
    result = bench_run(tmp_path, "--method", "genept-w")
    assert result.exit_code == 1
    assert "genept-w skipped: Can't download" in result.output
    assert not list(tmp_path.rglob("*.parquet"))
