"""Gene selectors: made-up ones for the rules, and real ones on a split of the mouse pancreas."""

import hashlib
import re
import shlex
import subprocess
import sys
from pathlib import Path

import anndata
import pandas as pd
import pytest
import yaml

from bench.contributions.check import check
from bench.contributions.rows import with_contributions
from bench.datasets.catalog import Split, dataset_card, dataset_cards
from bench.embedders.routes.catalog import route_card
from bench.errors import BenchError
from bench.metrics.atlas.catalog import SCORED
from bench.report.contents import site_pages
from bench.results.load import load_results
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.runner.inputs import resolve
from bench.selectors.catalog import selector_card
from bench.tracks.atlas.contribution import RULES
from bench.tracks.atlas.jobs import compute
from bench.tracks.atlas.protocol import BENCHMARK_SEED, PROTOCOL_VERSION
from bench.tracks.atlas.ranking import category_scores
from bench.tracks.atlas.scaling import BASELINES, baseline_ranges
from bench.tracks.atlas.trials import Trial

HUMAN, MOUSE = "pancreas-human", "pancreas-mouse"
SPLIT = Split(query_batches=("mouse2",), unseen_labels=("alpha", "gamma"))
FINGERPRINT = RULES.fingerprint(dataset_card(HUMAN))
FOLDER = Path("contributions/mine")
CMS = f"atlas,{HUMAN},mine,symphony,1,CMS,0.5,ok,\n"
GUIDE = Path(__file__).parents[2] / "docs/contributing.md"


def level(value):
    rows = {"seed": BENCHMARK_SEED, "metric": SCORED, "value": value, "status": "ok", "note": ""}
    return pd.DataFrame(rows)


def publish(dataset=HUMAN, genes=("GCG", "INS", "SST"), baselines=BASELINES, **changes):
    """The baselines span 0.2 to 0.6."""
    for (method, size), value in zip(baselines.items(), (0.6, 0.4, 0.3, 0.2), strict=False):
        job = {"job": method, "track": "atlas", "dataset": dataset, "route": "symphony"}
        job |= {"method": method, "method_name": method, "method_type": "control", "n_genes": size}
        job |= {"fingerprint": RULES.fingerprint(dataset_card(dataset)), "parameters": "{}"}
        job |= {"protocol": PROTOCOL_VERSION}
        tables = {"scores": level(value), "genes": pd.DataFrame({"genes": [list(genes)]})}
        Store(Path("results"), "atlas").write(Job(**job | changes), Outcome(tables))


def contribute(genes="GCG\nINS\n", value=0.5, routes=("symphony",), **fields):
    FOLDER.mkdir(parents=True)
    (FOLDER / f"{HUMAN}.txt").write_text(genes)
    file = {"fingerprint": FINGERPRINT, "file_type": "txt", "size": len(genes)}
    file["sha256"] = hashlib.sha256(genes.encode()).hexdigest()
    card = {"format": 1, "id": "mine", "name": "Mine", "track": "atlas", "type": "unsupervised"}
    card |= {"protocol": PROTOCOL_VERSION, "datasets": {HUMAN: file}}
    (FOLDER / "method.yaml").write_text(yaml.safe_dump(card | fields, sort_keys=False))
    scores = pd.concat(
        {("atlas", HUMAN, "mine", route): level(value) for route in routes},
        names=["track", "dataset", "method", "route", None],
    )
    scores.droplevel(-1).to_csv(FOLDER / "scores.csv", lineterminator="\n")


def combined(track="atlas"):
    return with_contributions(
        load_results(Path("results"), track), check(FOLDER.parent).sound.values()
    )


FAULTS = {
    "scores.csv:2: .*CMS of pancreas-human by symphony is left out": (CMS, ""),
    "scores.csv:4: .*repeats line 3": (CMS, CMS * 2),
    "scores.csv:3: .*out of its range of 0 to 1": (CMS, CMS.replace("0.5", "1.2")),
    "scores.csv:3: .*Unknown route 'harmony'": (CMS, CMS.replace("symphony", "harmony")),
    "scores.csv:3: .*Unknown seed '2'": (CMS, CMS.replace(",1,", ",2,")),
    "scores.csv:3: .*Unknown metric 'MCC'": (CMS, CMS.replace("CMS", "MCC") + CMS),
    "scores.csv:3: .*Unknown method 'all'": (CMS, CMS.replace("mine", "all")),
    "scores.csv:3: .*bNMI of pancreas-human by scvi is": (CMS, CMS.replace("symphony", "scvi")),
    "method.yaml:9: .*Stale fingerprint": (FINGERPRINT, FINGERPRINT[:-8] + "0" * 8),
    "method.yaml:6: .*Stale protocol 0": (f"protocol: {PROTOCOL_VERSION}", "protocol: 0"),
    "method.yaml:8: .*pins a fingerprint and a split": (f"{HUMAN}:", "skin:"),
    "method.yaml:2: .*looks like that of the method 'seurat-vst'": ("id: mine", "id: seurat_vst"),
    "method.yaml:3: .*looks like that of the method 'triku'": ("Mine", "Tr1ku"),
    "method.yaml:4: .*'embedding' or 'atlas'": ("atlas", "crafted"),
    "method.yaml:5: .*'unsupervised' or 'supervised'": ("unsupervised", "zero-shot"),
    "method.yaml:1: .*has the type supervised": ("format", "saw: {labels: true}\nformat"),
    "pancreas-human.txt: .*not the list that the card describes": ("INS", "SST"),
    "pancreas-human.txt:2: .*'GCG' repeats line 1": ("INS", "GCG"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_with_its_file_and_line(here, cli, message):
    contribute()
    here.edit(FOLDER / message.partition(":")[0], *FAULTS[message])
    assert re.search(f"{FOLDER}/{message}", cli("check", status=1))


def test_unknown_genes_are_found_once_the_reference_is_published(cli):
    contribute("GCG\nXYZ\n")
    publish(fingerprint="older")
    assert "Errors: 0. Warnings: 1." in cli("check")
    publish()
    assert ".txt:2: error: 'XYZ' is not a gene of the reference" in cli("check", status=1)
    with pytest.raises(BenchError, match="'XYZ' is not a gene"):
        site_pages(Path("results"), FOLDER.parent)
    (FOLDER / f"{HUMAN}.txt").unlink()
    assert ".txt: error: There is no such file" in cli("check", status=1)


def test_the_check_stays_light(here):
    contribute()
    publish()
    program = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("bench")]
    done = subprocess.run([*program, "check"], capture_output=True, text=True, check=True)
    assert not set(re.findall(r"\| +(\w+)", done.stderr)) & {"pandas", "scipy", "anndata", "numba"}


def test_a_selector_is_scaled_by_the_baselines_and_moves_nothing(here):
    publish()
    before = combined().tables["scores"]
    contribute(value=1.0, routes=("symphony", "scvi"), type="supervised")
    after = combined()
    scores = after.tables["scores"]
    pd.testing.assert_frame_equal(scores[: len(before)], before)
    pd.testing.assert_frame_equal(baseline_ranges(scores), baseline_ranges(before))
    assert category_scores(scores).set_index("method")["overall"]["mine"] == pytest.approx(2)
    assert list(after.tables["genes"].set_index("method")["genes"]["mine"]) == ["GCG", "INS"]
    assert after.tables["jobs"].set_index("method")["method_type"]["mine"] == "supervised"
    assert after.badges == {"mine": ("community",)} and not combined("embedding").cards
    assert "not shown on pancreas-human by scvi" in after.remarks["mine"]


@pytest.mark.parametrize(
    "published", [{"fingerprint": "older"}, {"protocol": 0}, {"baselines": {"all": None}}]
)
def test_a_selector_needs_all_baselines_of_the_same_data(here, published):
    publish(**published)
    contribute()
    assert "mine" not in set(combined().tables["scores"]["method"])


def test_review_shows_where_it_would_stand(cli):
    publish()
    contribute()
    FOLDER.parent.rename("proposed")
    Path("changed").write_text(f"{FOLDER}/scores.csv\0")
    printed = cli("review proposed --changed changed")
    assert "### pancreas-human by symphony" in printed
    assert "| mine | community | – | no position; would be " in printed


@pytest.fixture
def mouse(here, pancreas, monkeypatch):
    card = dataset_card(MOUSE).model_copy(update={"split": SPLIT})
    monkeypatch.setitem(dataset_cards(), MOUSE, card)
    Path("genes").mkdir()
    return pancreas


def test_export_holds_the_reference_and_labels_only_on_request(mouse, cli):
    cli(f"export {MOUSE} --track atlas --out plain.h5ad")
    cli(f"export {MOUSE} --track atlas --labels --out labelled.h5ad")
    plain, labelled = map(anndata.read_h5ad, ["plain.h5ad", "labelled.h5ad"])
    kept = ["beta", "delta", "ductal", "endothelial", "quiescent_stellate"]
    cells = mouse[(mouse.obs["batch"] == "mouse1") & mouse.obs["label"].isin(kept)]
    expected = cells[:, cells.X.getnnz(axis=0) > 0]
    assert (plain.X != expected.X).nnz == 0 and plain.var_names.equals(expected.var_names)
    assert list(plain.obs) == ["batch"] and list(plain.obs["batch"].cat.categories) == ["mouse1"]
    assert dict(plain.uns) == {"species": "mouse"} and list(plain.var) == ["symbol"]
    assert list(labelled.obs["label"].cat.categories) == kept


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export skin --track atlas --out a.h5ad", "declares no reference"),
        ("export skin --track crafted --out a.h5ad", "takes no contributions"),
        ("export skin --labels --out a.h5ad", "add --track atlas"),
        ("submit new", "Name one folder"),
        ("submit new --genes genes", "--type (unsupervised or supervised)"),
        ("submit new --name New --type zero-shot --genes genes", "in the atlas track"),
        (
            "submit scry --name New --type supervised --genes genes",
            "looks like that of the method 'scry'",
        ),
        ("submit new --name New --type supervised --genes genes --route svci", "mean 'scvi'"),
        ("submit new --name New --type supervised --genes genes", "Too few genes"),
        ("submit old --genes genes", "not for the atlas track"),
    ],
)
def test_a_mistake_writes_nothing(here, mouse, cli, arguments, message):
    here.contribute("old")
    Path(f"genes/{MOUSE}.txt").write_text("Ins1\n")
    before = sorted(Path().rglob("*"))
    assert message in cli(arguments, status=1)
    assert sorted(Path().rglob("*")) == before


def test_a_table_of_all_genes_is_no_selection(mouse, cli):
    cli(f"export {MOUSE} --track atlas --out reference.mtx")
    Path("genes.tsv").rename(f"genes/{MOUSE}.tsv")
    printed = cli("submit new --name New --type supervised --genes genes", status=1)
    assert "lists every gene" in printed


def test_the_guides_example_gets_the_scores_of_the_built_in_selector(here, mouse, cli):
    publish(MOUSE, mouse.var_names)
    [commands] = re.findall(r"~~~sh\n(.*?)~~~", GUIDE.read_text().replace(HUMAN, MOUSE), re.S)
    printed = ""
    for line in commands.replace("my-genes", "mine").splitlines():
        printed += cli(" ".join(word.replace(" ", "") for word in shlex.split(line)[1:]))
    assert f"  {MOUSE} by symphony: " in printed and "Errors: 0." in printed

    [data] = resolve([MOUSE], label=None, batch=None, store=Store(Path("results"), "atlas"))
    trial = Trial(selector_card("scry"), 1000, None, route_card("symphony"), 1, False)
    own = compute(data, SPLIT, trial, 1).tables
    scores = pd.read_csv(FOLDER / "scores.csv")
    assert scores["value"].tolist() == pytest.approx(own["scores"]["value"].tolist(), nan_ok=True)
    assert (FOLDER / f"{MOUSE}.txt").read_text().split() == sorted(own["genes"]["genes"][0])

    raised = scores["value"] + 0.01 * (scores["metric"] == "mLISI")
    scores.assign(value=raised).to_csv(FOLDER / "scores.csv", index=False)
    assert f"mLISI of {MOUSE} by symphony, seed 1: submitted" in cli("verify mine", status=1)
    cli("verify mine --other-machine")
    shown = combined()
    assert shown.badges == {"mine": ("community", "rescored")}
    values = shown.tables["scores"].query("method == 'mine'")["value"].tolist()
    assert values == pytest.approx(scores["value"].tolist(), nan_ok=True)
    assert shown.tables["composition"].empty


def test_submitting_again_rescores_every_route_and_keeps_other_datasets(mouse, cli, monkeypatch):
    def score(self, route, threads):
        return {"scores": level(len(self.genes) / 10)}

    monkeypatch.setattr("bench.tracks.atlas.submission.GeneList.score", score)
    monkeypatch.setattr("bench.cards.ProcedureCard.missing", lambda card: None)
    contribute()
    Path(f"genes/{MOUSE}.txt").write_text("Ins1\nSst\n")
    cli("submit mine --genes genes --route scvi")
    Path(f"genes/{MOUSE}.txt").write_text("Ins1\nSst\nGcg\n")
    cli("submit mine --genes genes --route symphony")
    values = pd.read_csv(FOLDER / "scores.csv").groupby(["dataset", "route"])["value"].max()
    assert dict(values) == {
        (HUMAN, "symphony"): 0.5,
        (MOUSE, "scvi"): 0.3,
        (MOUSE, "symphony"): 0.3,
    }
    cli("check")
