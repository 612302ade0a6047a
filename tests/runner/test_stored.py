"""What is already stored: the published results, an older format's, and the cache."""

import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from bench.cli import app
from bench.contributions.cards import parse_card
from bench.contributions.check import check
from bench.contributions.document import read_document
from bench.contributions.folder import Contribution
from bench.contributions.rows import with_contributions
from bench.contributions.scores import read_scores
from bench.embedders.catalog import method_card
from bench.results.load import load_results
from bench.results.schema import TABLES, job_name
from bench.results.store import Store
from bench.runner.inputs import resolve
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.embed import embed
from tests.runner.fakes import task

PUBLISHED = Path(__file__).parents[2] / "results"
FORMAT_1 = Path(__file__).parents[1] / "fixtures/format-1"


@pytest.mark.parametrize(
    "track", sorted({path.parents[1].name for path in PUBLISHED.glob("*/*/jobs.parquet")})
)
def test_a_fresh_clone_recomputes_nothing_that_is_published(track, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    result = CliRunner().invoke(app, ["run", track, "--results", str(PUBLISHED), "--dry-run"])
    assert result.exit_code == 0, result.output
    jobs = Store(PUBLISHED, track).read("jobs")
    published = set(map(job_name, jobs.itertuples()))
    assert not published & set(map(str.strip, result.output.splitlines()))
    assert " 0 already" not in result.output
    assert not (tmp_path / "cache").exists()


def test_seurats_published_jobs_are_current_whether_or_not_r_is_installed():
    methods = ["--method", "seurat-cca", "--method", "seurat-rpca"]
    command = ["run", "embedding", *methods, "--results", str(PUBLISHED), "--dry-run"]
    published = Store(PUBLISHED, "embedding").read("jobs")["method"].isin(methods).sum()
    assert published and f" {published} already" in CliRunner().invoke(app, command).output


@pytest.mark.parametrize("stored", ["0123456789abcdef", "0123456789abcdef-89abcdef"])
def test_a_dataset_with_no_pinned_fingerprint_takes_that_of_its_results(store, stored):
    earlier = task("works", dataset="tsv2_ear")
    store.write(replace(earlier.job, fingerprint=stored), earlier.compute(1))
    [data] = resolve(["tsv2_ear"], label=None, batch=None, store=store)
    assert data.fingerprint == "0123456789abcdef"


def test_format_1_results_and_contribution_still_open_and_rank():
    folder = FORMAT_1 / "contributions/middle"
    card, card_faults = parse_card(read_document(folder / "method.yaml"))
    scores, score_faults = read_scores(folder / "scores.csv", "middle", card.datasets, card.rules)
    assert card_faults == score_faults == []
    # Its made-up data and its protocol are not today's, and that is all that is wrong with it.
    assert all(each.message.startswith("Stale") for each in check(folder.parent).all_problems)

    published = load_results(FORMAT_1 / "results", "embedding")
    [board] = boards(with_contributions(published, [Contribution(card, scores, {})]).tables)
    assert board.standings["method"].tolist() == ["high", "middle", "low", "broken"]
    assert board.composition["cells"].tolist() == [10, 20]
    assert board.labels["value"].tolist() == board.maps["y"].tolist() == [0.75, 0.75, 0.25, 0.25]
    [genes] = Store(FORMAT_1 / "results", "atlas").read("genes")["genes"]
    assert list(genes) == ["A", "B"]


def test_adding_a_method_to_format_1_results_leaves_the_others_rows_as_they_were(store):
    shutil.copytree(FORMAT_1 / "results", store.root)
    before = {name: store.read(name) for name in TABLES}
    new = task("works", dataset="pancreas-mouse")
    store.write(replace(new.job, fingerprint="0123456789abcdef"), new.compute(1))
    assert "works" in store.read("jobs")["method"].tolist()
    for name, rows in before.items():
        assert store.read(name)[: len(rows)].to_csv() == rows.to_csv()


def test_a_corrupt_cached_embedding_is_made_again(pancreas, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path))
    card, cells = method_card("control-random"), pancreas[:4, :5].copy()
    assert not embed(card, cells, 1).from_cache and embed(card, cells, 1).from_cache
    expected = embed(card, cells, 1).embedding.values
    [file] = tmp_path.rglob("*.npz")
    sound, chance = file.read_bytes(), random.Random(0)
    # Most damage falls on the values, which a checksum guards, so also try the archive's index.
    for at in [*chance.sample(range(len(sound)), 30), *range(len(sound) - 140, len(sound), 2)]:
        for damaged in (sound[:at], sound[:at] + bytes([sound[at] ^ 0x55]) + sound[at + 1 :]):
            file.write_bytes(damaged)
            np.testing.assert_array_equal(embed(card, cells, 1).embedding.values, expected)
