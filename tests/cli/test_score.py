"""`bench score`: its verdict, and the scIB table."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import bench
from bench.cli import app
from bench.errors import BenchError
from tests.tracks.embedding.test_compare import COLUMNS, cells


@pytest.fixture(autouse=True)
def adata(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    adata = cells()
    adata.layers["counts"], adata.X = adata.X, adata.X.log1p()
    adata.write_h5ad("mine.h5ad")
    return adata


def score(options="", status=0):
    arguments = f"score mine.h5ad --label type --batch donor {options}".split()
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def test_two_embeddings_get_a_verdict_and_out_is_the_table_of_bench_score(adata, tmp_path):
    said = score("--out scores.parquet --figure figure.pdf")
    assert (
        "good is best. It beats noise" in said and "20 random halves" in said and "Random" in said
    )
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    expected = bench.score(adata, **COLUMNS, dataset="mine")
    pd.testing.assert_frame_equal(pd.read_parquet("scores.parquet"), expected)


@pytest.mark.parametrize("options", ["--repeats 0", "--embedding good"])
def test_no_repeats_are_run_for_one_embedding_or_when_turned_off(options):
    said = score(options)
    assert "Aggregate rank" in said and "interval" not in said and "Random" not in said


def test_weights_and_the_mark_for_labels_reach_the_verdict():
    assert "Only noise is ranked" in score("--saw-labels good --repeats 0")
    only_batch = "--weight clustering=0 --weight local=0 --weight separation=0"
    assert "good is best" not in score(f"--repeats 5 {only_batch}")


@pytest.mark.parametrize("before", [None, "noise", "before.csv"])
def test_the_scib_suite_gives_the_table_of_scib_scores(adata, before):
    adata.obsm["noise"][:, 0] += adata.obs["donor"] == "p"
    adata.write_h5ad("mine.h5ad")
    pd.DataFrame(adata.obsm["noise"], adata.obs_names).add_prefix("PC").to_csv("before.csv")
    option = f"--unintegrated {before}" if before else ""
    assert "Bio conservation" in score(f"--suite scib --embedding good --out t.parquet {option}")
    expected = bench.scib_scores(adata, ["good"], **COLUMNS, unintegrated=before and "noise")
    table = pd.read_parquet("t.parquet").set_index("Embedding")
    pd.testing.assert_frame_equal(table, expected)
    assert np.isfinite(table.to_numpy()).all()


@pytest.mark.parametrize("suite", ["cellboard --repeats 5", "scib"])
def test_an_embedding_that_cannot_be_scored_fails_alone_and_sets_the_status(adata, suite):
    adata.obsm["flat"] = np.full((adata.n_obs, 5), 0.5)
    adata.write_h5ad("mine.h5ad")
    assert "Every cell has the same embedding" in score(
        f"--embedding good --embedding flat --suite {suite}", status=1
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--repeats 2", "5 or more"),
        ("--figure figure.jpg --embedding absent", "must end in .png"),
        ("--weight batch", "batch=0.5"),
        ("--weight mixing=1", "Unknown family"),
        ("--saw-labels god", "Did you mean 'good'"),
        ("--unintegrated good", "goes with --suite scib"),
        ("--suite scib --figure f.png", "--figure doesn't go with"),
        ("--suite scib --unintegrated X_pca", "Unknown embedding 'X_pca'"),
    ],
)
def test_a_mistake_is_named(options, message):
    with pytest.raises(BenchError, match=message):
        score(options)
