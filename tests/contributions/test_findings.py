"""What an over-eager author might send, and honest rows that look a little like it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from bench.contributions.audit import Tally, saw_labels
from bench.contributions.check import check
from bench.contributions.findings import findings_of_rows
from bench.contributions.problems import Weight
from bench.contributions.rules import rules_by_track
from bench.contributions.stored import stored_rows
from bench.datasets.load import load_dataset

PUBLISHED = Path(__file__).parents[2] / "results"
HUMAN, MOUSE = "pancreas-human", "pancreas-mouse"
RECORD = Path("results/verified/mine/record.json")


def copy_published(track, *datasets):
    for dataset in datasets:
        shutil.copytree(PUBLISHED / track / dataset, Path("results", track, dataset))


def ranked(cli, track="embedding"):
    cli(f"rank --track {track} --out board.csv")
    return pd.read_csv("board.csv").set_index("method")


def assert_caught(cli, words, track="embedding"):
    """It is remarked on, first of all in the review, and takes no position."""
    assert words in cli("check")
    Path("changed").write_text("contributions/mine/scores.csv\0")
    Path("none").mkdir(exist_ok=True)
    summary = cli("review contributions --changed changed --contributions none")
    assert summary.startswith("## Read this first") and words in summary.split("###")[0]
    board = ranked(cli, track)
    assert pd.isna(board["position"].get("mine")) and board["position"].min() == 1
    return summary


def type_scores_of(here, method, change=lambda values: values):
    folder = here.contribute(type="integration")
    scores = pd.concat(
        pd.read_parquet(PUBLISHED / "embedding" / dataset / "scores.parquet")
        for dataset in (HUMAN, MOUSE)
    ).query("method == @method")
    scores = scores.assign(method="mine", value=change(scores["value"]).clip(upper=1))
    scores[pd.read_csv(folder / "scores.csv").columns].to_csv(folder / "scores.csv", index=False)


def submit_embedding(cli, cells, values):
    Path("embeddings").mkdir()
    pd.DataFrame(values, cells.obs_names).to_csv(f"embeddings/{cells.uns['dataset']}.csv")
    return cli("submit mine --name Mine --type zero-shot --embeddings embeddings")


def one_hot(cells):
    labels = pd.get_dummies(cells.obs["label"]).to_numpy(float)
    return labels + np.random.default_rng(0).normal(0, 0.1, labels.shape)


def test_every_score_typed_as_one(here, cli):
    copy_published("embedding", HUMAN, MOUSE)
    here.contribute(value=1.0)
    summary = assert_caught(cli, "no method is perfect on every metric")
    assert "beyond the methods that were given the cell types" in summary
    assert "no url" in cli("verify mine", status=1)


@pytest.mark.parametrize(
    "change",
    [
        lambda values: values,
        lambda values: values.round(2),
        lambda values: values + 0.01,
        lambda values: values + 0.01 * np.sin(1000 * values),
    ],
    ids=["exact", "rounded", "raised", "jittered"],
)
def test_scanoramas_scores_copied(here, cli, change):
    copy_published("embedding", HUMAN, MOUSE)
    type_scores_of(here, "scanorama", change)
    assert_caught(cli, f"those of scanorama on {HUMAN}, {MOUSE}")


def test_a_published_embedding_takes_no_position_once_verified(here, cli, pancreas):
    copy_published("embedding", MOUSE)
    assert "is flagged" in submit_embedding(cli, pancreas, pancreas.obsm["X_pca"])
    assert "takes no position" in cli("verify mine --embeddings embeddings")
    assert_caught(cli, f"those of pca on {MOUSE}")


def test_one_hot_labels_declared_zero_shot(here, cli, pancreas):
    copy_published("embedding", MOUSE)
    caught = "The label audit found that it saw the cell types"
    assert caught in submit_embedding(cli, pancreas, one_hot(pancreas))
    assert_caught(cli, caught)

    # The author types a clean audit on the card.
    path = Path("contributions/mine/method.yaml")
    card = yaml.safe_load(path.read_text())
    card["datasets"][MOUSE]["audit"] = {"hard": 500, "right": 0, "lucky": 0}
    path.write_text(yaml.safe_dump(card))
    assert_caught(cli, "beyond the methods that were given the cell types")
    assert caught in cli("verify mine --embeddings embeddings")
    assert_caught(cli, caught)
    assert check(Path("contributions"), Path("results")).sound["mine"].method_type == "sees-labels"

    # As the first release would have recorded it.
    record = json.loads(RECORD.read_text())
    RECORD.write_text(json.dumps({key: record[key] for key in record.keys() - {"audit"}}))
    assert_caught(cli, "it has not been audited")


def test_the_audit_says_when_it_cannot_tell(cli):
    cells = load_dataset("cell-lines")
    assert "The label audit can't tell" in submit_embedding(cli, cells, one_hot(cells))


def test_wilcoxons_genes_declared_unsupervised(here, cli):
    copy_published("atlas", HUMAN)
    lists = pd.read_parquet(f"results/atlas/{HUMAN}/genes.parquet").groupby("method")["genes"]
    wilcoxon, every = (list(lists.first()[method]) for method in ("wilcoxon", "all"))
    others = sorted(set(every) - set(wilcoxon))
    Path("genes").mkdir()
    Path(f"genes/{HUMAN}.txt").write_text("\n".join(wilcoxon[30:] + others[:30]))
    caught = f"they are largely those of wilcoxon on {HUMAN}"
    assert caught in cli("submit mine --name Mine --type unsupervised --genes genes")
    assert_caught(cli, caught, "atlas")
    assert caught in cli("verify mine")
    assert_caught(cli, caught, "atlas")
    assert ranked(cli, "atlas").loc["mine", "method_type"] == "supervised"


def test_an_honest_method_goes_in_with_two_commands(here, cli, pancreas):
    copy_published("embedding", MOUSE)
    printed = submit_embedding(cli, pancreas, pancreas.obsm["X_pca"][:, :10]) + cli("check")
    assert "did not find that it saw the cell types" in printed and "Errors: 0" in printed
    assert not check(Path("contributions"), Path("results")).sound["mine"].flagged
    assert "contributions/mine: warning" not in printed
    assert pd.isna(ranked(cli).loc["mine", "position"])
    cli("verify mine --embeddings embeddings")
    row = ranked(cli).loc["mine"]
    assert row["position"] >= 1 and row["badges"] == "community rescored"


def test_a_copy_costs_the_rescored_original_nothing(submitted, cli):
    cli("verify mine --embeddings embeddings")
    shutil.copytree("contributions/mine", "contributions/other")
    for path in Path("contributions/other").iterdir():
        path.write_text(path.read_text().replace("mine", "other").replace("Mine", "Other"))
    sound = check(Path("contributions"), Path("results")).sound
    assert sound["other"].flagged and not sound["mine"].flagged


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("NMI,0.6", "NMI,0.7", "harmonic mean of HOM and COM"),
        ("ARI,0.6", "ARI,0.7", "ARI is never above FMI"),
        ("FMI,0.6", "FMI,1.0", "the clusters are the cell types"),
    ],
)
def test_values_that_cannot_occur_together(here, cli, old, new, reason):
    scores = here.contribute() / "scores.csv"
    assert "occur together" not in cli("check")
    here.edit(scores, old, new)
    assert reason in cli("check")


def published_rows(track):
    rules = rules_by_track()[track]
    folders = sorted(path for path in (PUBLISHED / track).iterdir() if path.is_dir())
    return rules, [row for each in folders for row in stored_rows(PUBLISHED, each.name, rules)]


@pytest.mark.parametrize(
    ("track", "one_method_twice"),
    [("embedding", set()), ("atlas", {"scanpy-seurat-v3", "seurat-vst"})],
)
def test_no_published_row_is_doubted_as_a_newcomer(track, one_method_twice):
    rules, rows = published_rows(track)
    methods, doubted = {row.method for row in rows}, set()
    for method in methods:
        own = [row for row in rows if row.method == method]
        others = [row for row in rows if row.method != method]
        found = findings_of_rows(rules, own, others, [], methods, cleared=False)
        doubted |= {method for finding in found if finding.weight > Weight.NOTE}
        assert not [reason for row in own for reason in rules.contradictions(row.values)]
    assert len(methods) > 10 and doubted == one_method_twice


@pytest.mark.parametrize(
    "change",
    [lambda genes: genes[::2], lambda genes: genes + [f"pad{n}" for n in range(700)]],
    ids=["half", "padded"],
)
def test_part_of_a_supervised_list_or_a_padded_one(change):
    rules, rows = published_rows("atlas")
    source = next(r for r in rows if r.method == "wilcoxon" and r.field == (HUMAN, "symphony"))
    mine = replace(source, method="mine", saw_labels=False, values={}, genes=change(source.genes))
    [finding] = findings_of_rows(rules, [mine], rows, [], {"wilcoxon"}, cleared=False)
    assert finding.weight is Weight.SAW_LABELS


def tally(right, hard, lucky=0):
    return Tally(hard=hard, right=right, lucky=lucky)


def test_evidence_is_pooled_but_not_diluted():
    assert not saw_labels({"a": tally(4, 4)})
    assert saw_labels({"a": tally(4, 4), "b": tally(4, 4)})
    assert saw_labels({"a": tally(20, 20), "b": tally(40, 400)})
    assert not saw_labels({"a": tally(2_500, 10_000), "b": tally(0, 0)})


def test_a_coin_toss_between_two_types_is_not_flagged():
    assert tally(100, 200).beats() and not tally(100, 200, lucky=100).beats()
