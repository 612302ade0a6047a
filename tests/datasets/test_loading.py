"""Downloads and the cache, on a small dataset served from this process."""

import hashlib
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import anndata
import pytest

from bench.datasets import load
from bench.datasets.catalog import Source, dataset_card
from bench.datasets.download import fetch
from bench.datasets.load import load_dataset, prepare
from bench.errors import BenchError, Unavailable

COUNTS = "Gene\tc1\tc2\tc3\nNA\t1\t0\t3\nINS\t0\t2\t4\n"
CELLS = "Cell\tCellType\nc3\tbeta\nc1\tNA\nc2\talpha\n"


def source(path, url="", **extra):
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    return Source(file=path.name, url=url, sha256=digest, **extra)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("BENCH_DATA_MIRROR", raising=False)
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """The dataset "tiny": its card, the folder that is served, and the requests made."""
    folder = tmp_path / "served" / "tiny"
    folder.mkdir(parents=True)
    files = [folder / "GSM1_one.dem.txt", folder / "GSM2_one.anno.txt"]
    for file, text in zip(files, [COUNTS, CELLS], strict=True):
        file.write_text(text)
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            address = f"http://127.0.0.1:{server.server_port}"
            sources = tuple(source(file, f"{address}/{file.name}") for file in files)
            card = dataset_card("marrow-aml").model_copy(update={"id": "tiny", "sources": sources})
            with monkeypatch.context() as patch:
                patch.setenv("BENCH_DATA_MIRROR", str(folder.parent))
                card = card.model_copy(update={"fingerprint": prepare(card).uns["fingerprint"]})
            state = SimpleNamespace(card=card, files=files, mirror=folder.parent, requests=requests)
            monkeypatch.setattr(load, "dataset_card", lambda _: state.card)
            yield state
        finally:
            server.shutdown()


def content(adata):
    return [table.to_dict("split") for table in (adata.to_df(), adata.obs, adata.var)], adata.uns


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"]


def test_labels_are_joined_on_id_and_na_is_a_name(tiny):
    adata = load_dataset("tiny")
    table = adata.to_df().assign(label=adata.obs["label"]).set_index(adata.obs["source_id"])
    assert table.to_dict("index") == {
        "c1": {"NA": 1, "INS": 0, "label": "NA"},
        "c2": {"NA": 0, "INS": 2, "label": "alpha"},
        "c3": {"NA": 3, "INS": 4, "label": "beta"},
    }


def test_second_load_is_the_same_and_needs_no_sources(tiny, cache):
    first = content(load_dataset("tiny"))
    for path in files_in(cache / "downloads"):
        path.unlink()
    assert content(load_dataset("tiny")) == first
    assert len(tiny.requests) == 2


def change_a_count(path):
    adata = anndata.read_h5ad(path)
    adata.X.data[0] += 1
    adata.write_h5ad(path)


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


@pytest.mark.parametrize("damage", [truncate, change_a_count])
def test_damaged_cache_is_rebuilt_without_downloading(tiny, cache, damage):
    first = content(load_dataset("tiny"))
    (path,) = files_in(cache / "datasets")
    damage(path)
    assert content(load_dataset("tiny")) == first
    assert content(anndata.read_h5ad(path)) == first
    assert len(tiny.requests) == 2


def test_damaged_download_is_fetched_again(tiny):
    truncate(fetch("tiny", tiny.card.sources[0]))
    assert fetch("tiny", tiny.card.sources[0]).read_text() == COUNTS


def test_processes_that_load_at_once_download_once(tiny):
    script = (
        "import sys; from bench.datasets import catalog, load;"
        "load.dataset_card = lambda _: catalog.DatasetCard.model_validate_json(sys.argv[1]);"
        "print(load.load_dataset('tiny').uns['fingerprint'])"
    )
    command = [sys.executable, "-c", script, tiny.card.model_dump_json()]
    with ThreadPoolExecutor() as pool:
        printed = list(pool.map(partial(subprocess.check_output, text=True), [command] * 2))
    assert printed == [f"{tiny.card.fingerprint}\n"] * 2
    assert len(tiny.requests) == 2


@pytest.mark.parametrize(
    ("spoil", "cause"), [(lambda path: path.unlink(), "404"), (truncate, "SHA-256")]
)
def test_failed_download_names_the_cause_and_leaves_nothing(tiny, cache, spoil, cause):
    spoil(tiny.files[0])
    with pytest.raises(Unavailable, match=cause):
        load_dataset("tiny")
    assert files_in(cache) == []


def test_mirror_replaces_downloads_and_is_checksummed(tiny, monkeypatch):
    monkeypatch.setenv("BENCH_DATA_MIRROR", str(tiny.mirror))
    assert load_dataset("tiny").shape == (3, 2)
    assert tiny.requests == []
    truncate(tiny.files[0])
    with pytest.raises(Unavailable, match=r"dem\.txt is damaged"):
        fetch("tiny", tiny.card.sources[0])


def test_file_that_the_mirror_lacks_is_downloaded(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_DATA_MIRROR", str(tmp_path))
    assert fetch("tiny", tiny.card.sources[0]).read_text() == COUNTS


def test_mistyped_mirror_is_reported(tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_DATA_MIRROR", str(tmp_path / "nowhere"))
    with pytest.raises(Unavailable, match="not a folder"):
        load_dataset("tiny")


def test_data_that_differs_from_its_card_is_refused(tiny, cache):
    found = tiny.card.fingerprint
    tiny.card = tiny.card.model_copy(update={"fingerprint": "0" * 16})
    with pytest.raises(BenchError, match=f"has the fingerprint {found}"):
        load_dataset("tiny")
    assert files_in(cache / "datasets") == []


def test_unknown_dataset_suggests_a_near_one():
    with pytest.raises(BenchError, match="Did you mean 'pancreas-human'"):
        load_dataset("pancreas_human")


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A wheel in the only place where pip may look. Its dependency is not to be had."""
    path = tmp_path / "sample-1.0-py3-none-any.whl"
    with ZipFile(path, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\nRequires-Dist: absent\n"
        archive.writestr("sample-1.0.dist-info/METADATA", metadata)
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    return path


def test_wheel_comes_through_pip(wheel):
    fetched = fetch("tiny", source(wheel, requirement="sample==1.0"))
    assert fetched.read_bytes() == wheel.read_bytes()


def test_wheel_that_pip_cannot_find_gives_pips_reason(wheel):
    with pytest.raises(Unavailable, match="No matching distribution"):
        fetch("tiny", source(wheel, requirement="sample==2.0"))


def test_pip_is_installed_with_cellboard_because_uv_leaves_it_out():
    project = tomllib.loads(Path(__file__).parents[2].joinpath("pyproject.toml").read_text())
    assert any(each.startswith("pip>=") for each in project["project"]["dependencies"])
