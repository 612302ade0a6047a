"""The workflow's own `bench` steps, on two small tissues from a local server."""

import hashlib
import json
import shlex
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from bench.cli import app
from bench.datasets import catalog
from bench.datasets.catalog import dataset_card, dataset_cards
from bench.datasets.load import load_dataset
from bench.datasets.pins import Pin, write_pin
from bench.errors import BenchError
from bench.results.store import Store
from bench.track import tracks
from tests.datasets.test_tabula_sapiens import tissue

WORKFLOW = yaml.safe_load(
    (Path(__file__).parents[2] / ".github/workflows/benchmark.yml").read_text()
)
FORM = {"TRACK": "embedding", "COLLECTION": "tabula-sapiens", "METHODS": "pca", "ROUTES": ""}


@pytest.fixture
def cards(tmp_path, monkeypatch):
    """The test works in a checkout of its own, with a copy of the cards."""
    monkeypatch.chdir(tmp_path)
    Path("mkdocs.yml").write_text("plugins: [cellboard]")
    monkeypatch.setattr(catalog, "CARDS", shutil.copytree(catalog.CARDS, tmp_path / "cards"))
    dataset_cards.cache_clear()
    yield catalog.CARDS
    dataset_cards.cache_clear()


@pytest.fixture
def bucket(cards, tmp_path, monkeypatch):
    monkeypatch.delenv("BENCH_DATA_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (served := tmp_path / "bucket").mkdir()
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)
    ) as server:
        shared = yaml.safe_load((path := cards / "tabula-sapiens.yaml").read_text())
        shared["url"] = f"http://127.0.0.1:{server.server_port}/{{tissue}}.h5ad"
        shared |= {"tissues": {"tsv2_ear": "Ear", "tsv2_eye": "Eye"}, "pinned": {}}
        path.write_text(yaml.safe_dump(shared))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield served
        server.shutdown()


def steps(job, **variables):
    """Run a job's `bench` steps on a fresh runner, and return how each ended."""
    shutil.rmtree(cache := Path("cache").absolute(), ignore_errors=True)
    env = FORM | {"BENCH_CACHE_DIR": str(cache), "GITHUB_OUTPUT": "output"} | variables
    scripts = [step.get("run", "") for step in WORKFLOW["jobs"][job]["steps"]]
    commands = [
        shlex.split(each.partition(">")[0]) for each in scripts if each.startswith("bench ")
    ]
    return [
        CliRunner().invoke(app, words[1:], env=env, catch_exceptions=False) for words in commands
    ]


def run_workflow():
    """Each shard's exit status, and the text of the pull request."""
    shutil.rmtree("shards", ignore_errors=True)
    steps("plan")
    plan = dict(line.split("=") for line in Path("output").read_text().splitlines())
    ends = [steps("shard", SHARD=str(n), SHARDS=plan["count"]) for n in json.loads(plan["shards"])]
    [proposal] = steps("propose", SHARDS=plan["count"])
    return [run.exit_code for run, _ in ends], proposal.stdout


def test_it_fills_the_board_pins_the_cards_and_resumes_after_a_failed_shard(bucket, monkeypatch):
    tissue(0).write_h5ad(bucket / "Ear.h5ad")
    statuses, text = run_workflow()
    assert statuses == [0, 1] and "New jobs: 1 ok" in text and "`tsv2_ear`" in text
    assert "Collection: tabula-sapiens" in text and "| pca |" in text
    ear, [job] = dataset_card("tsv2_ear"), Store(Path("results"), "embedding").read("jobs").iloc
    assert (ear.fingerprint, ear.cells, ear.labels, ear.batches) == (job.fingerprint, 120, 3, 4)
    assert ear.sources[0].sha256 == hashlib.sha256((bucket / "Ear.h5ad").read_bytes()).hexdigest()
    assert dataset_card("tsv2_eye").fingerprint is None

    # The finished tissue is not downloaded again, or its change would be noticed.
    tissue(2).write_h5ad(bucket / "Ear.h5ad")
    tissue(1).write_h5ad(bucket / "Eye.h5ad")
    statuses, text = run_workflow()
    assert statuses == [0, 0] and "New jobs: 1 ok" in text
    assert len(Store(Path("results"), "embedding").read("jobs")) == 2
    assert dataset_card("tsv2_ear") == ear and dataset_card("tsv2_eye").fingerprint
    monkeypatch.setenv("BENCH_CACHE_DIR", str(Path("reader").absolute()))
    with pytest.raises(BenchError, match="damaged or has changed"):
        load_dataset("tsv2_ear")


def test_runners_that_return_nothing_are_named(cards):
    [proposal] = steps("propose", SHARDS="2")
    assert "New jobs: none" in proposal.stdout and "returned nothing: 1, 2" in proposal.stdout


def test_a_subset_pins_its_checksum_on_its_parents_card(cards):
    before = dataset_cards()
    sizes = {"cells": 9, "genes": 8, "labels": 7, "batches": 6, "fingerprint": "12345678901e3456"}
    [source] = before["hlca"].sources
    write_pin(before["hlca-immune"], Pin(**sizes, checksums={source.file: "ab" * 32}))
    pinned = {"sources": (source.model_copy(update={"sha256": "ab" * 32}),)}
    assert dataset_card("hlca") == before["hlca"].model_copy(update=pinned)
    assert dataset_card("hlca-immune") == before["hlca-immune"].model_copy(update=pinned | sizes)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"METHODS": "pca, harmny"}, "Did you mean 'harmony'"),
        ({"METHODS": "card.yaml"}, "is not an id"),
        ({"COLLECTION": "tabula"}, "Unknown collection"),
        ({"TRACK": "atlas"}, "runs no dataset of 'tabula-sapiens'"),
        ({"PER_DOWNLOAD": "10"}, "260 shards, and GitHub allows 256"),
    ],
)
def test_a_wrong_answer_stops_the_run_before_any_shard_starts(cards, answers, message):
    with pytest.raises(BenchError, match=message):
        steps("plan", **answers)
    assert not Path("output").exists()


def test_the_form_offers_every_track_and_no_script_has_an_expression():
    assert WORKFLOW[True]["workflow_dispatch"]["inputs"]["track"]["options"] == list(tracks())
    scripts = [step.get("run", "") for job in WORKFLOW["jobs"].values() for step in job["steps"]]
    assert not any("${{" in script for script in scripts)
