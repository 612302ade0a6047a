import hashlib
import shutil
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import silhouette_score

import bench

AGAIN = "submit mine --embeddings embeddings"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_export_gives_the_counts_and_nothing_of_the_cell_types(cli, pancreas):
    cli("export pancreas-mouse --out counts.h5ad")
    counts = anndata.read_h5ad("counts.h5ad")
    assert (counts.X != pancreas.X).nnz == 0
    pd.testing.assert_frame_equal(counts.obs, pancreas.obs[["batch"]])
    assert dict(counts.uns) == {"species": "mouse"} and not counts.obsm


def test_export_spares_the_names_of_another_matrix(cli):
    Path("cells.tsv").write_text("mine")
    assert "cells.tsv belongs to another" in cli("export pancreas-mouse --out new.mtx", status=1)
    assert Path("cells.tsv").read_text() == "mine"


def test_shuffled_rows_get_the_scores_of_ordered_ones(submitted, pancreas):
    scores = pd.read_csv(submitted.scores)
    cells = anndata.AnnData(obs=pancreas.obs, obsm={"mine": pancreas.obsm["X_pca"][:, :10]})
    direct = bench.score(cells, label="label", batch="batch", seeds=(0, 1, 2))
    assert list(scores) == list(direct)
    np.testing.assert_allclose(scores["value"], direct["value"], atol=1e-5)
    outside = silhouette_score(cells.obsm["mine"], cells.obs["label"])
    assert scores.query("metric == 'ASW'")["value"].tolist() == pytest.approx([outside] * 3, 1e-4)
    entry = yaml.safe_load(submitted.card.read_text())["datasets"]["pancreas-mouse"]
    assert entry["sha256"] == hashlib.sha256(submitted.embedding.read_bytes()).hexdigest()
    assert entry["fingerprint"] == pancreas.uns["fingerprint"]


def test_submitting_again_keeps_the_card_and_the_other_scores(submitted, cli):
    submitted.edit(submitted.card, "version:", "# Mine to keep.\nversion: 1.10")
    submitted.edit(submitted.card, "url:", "url: https://example.org/e.csv")
    card, scores = submitted.card.read_text(), submitted.scores.read_text().splitlines()
    ids = bench.load_dataset("pancreas-human").obs_names
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(len(ids), 2)), ids, ["a", "b"])
    Path("more").mkdir()
    noise.to_parquet("more/Pancreas-Human.parquet")
    Path("more/pancreas-humn.csv").touch()

    printed = cli("submit mine --embeddings more")
    assert "Did you mean 'pancreas-human'" in printed and "zero-shot, community" in printed
    assert submitted.card.read_text().startswith(card)
    both = submitted.scores.read_text().splitlines()
    assert set(scores) < set(both) and len(both) == 1 + 2 * 39

    submitted.edit(submitted.scores, "mouse,mine,0,ARI,0.", "mouse,mine,0,ARI,9.")
    cli(f"{AGAIN} --name Renamed")
    assert submitted.scores.read_text().splitlines() == both
    assert submitted.card.read_text().startswith(card.replace("name: Mine", "name: Renamed"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.iloc[2:], "2 missing"),
        (lambda table: pd.concat([table, table.iloc[:1].set_axis(["new"])]), "1 extra ('new')"),
        (lambda table: table * 0 + 0.5, "Every cell has the same embedding"),
    ],
)
def test_a_bad_embedding_is_refused_and_nothing_is_lost(submitted, cli, change, message):
    before = contents("contributions")
    change(pd.read_csv(submitted.embedding, index_col=0)).to_csv(submitted.embedding)
    assert message in cli(AGAIN, status=1)
    assert contents("contributions") == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("../escape --name New --type zero-shot", "'../escape' can't be an id"),
        ("new --name HARMONY --type zero-shot", "looks like that of the method 'harmony'"),
        ("new --name mine --type zero-shot", "looks like that of the method 'mine'"),
        ("new --type zero-shot", "needs --name and --type"),
    ],
)
def test_a_bad_id_or_name_writes_nothing(submitted, cli, arguments, message):
    before = contents(".")
    assert message in cli(f"submit {arguments} --embeddings embeddings", status=1)
    assert contents(".") == before


def test_two_files_for_one_dataset_are_ambiguous(submitted, cli):
    shutil.copy(submitted.embedding, "embeddings/pancreas-mouse.h5ad")
    assert "both for pancreas-mouse" in cli(AGAIN, status=1)


def test_old_scores_never_pass_under_a_new_protocol(submitted, cli):
    submitted.contribute("old", protocol=0)
    printed = cli("submit old --embeddings embeddings", status=1)
    assert "follows protocol 0" in printed and "pancreas-human" in printed


def test_submit_does_not_write_through_a_symlink(submitted, cli):
    Path("contributions/link").symlink_to("mine")
    assert "symlink" in cli("submit link --embeddings embeddings", status=1)
