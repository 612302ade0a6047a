import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from bench.contributions.check import check
from bench.datasets.catalog import dataset_card, dataset_cards
from bench.tracks.embedding.protocol import PROTOCOL_VERSION

ARI = "embedding,pancreas-human,mine,0,ARI,0.6,ok,\n"
KBET = "embedding,pancreas-human,mine,0,kBET,0.6,ok,\n"

SCORE_FAULTS = {
    ":2: .*Unknown dataset 'pancreas'": (ARI, ARI.replace("-human", "")),
    ":2: .*Unknown metric 'ARII'": (ARI, ARI.replace("ARI", "ARII")),
    ":2: .*Unknown seed '7'": (ARI, ARI.replace(",0,", ",7,")),
    ":2: .*Unknown method 'pca'": (ARI, ARI.replace("mine", "pca")),
    ":2: .*Unknown track 'atlas'": (ARI, ARI.replace("embedding", "atlas")),
    ":3: .*repeats line 2": (ARI, ARI * 2),
    ":2: .*1.01, out of its range of -0.5 to 1": (ARI, ARI.replace("0.6", "1.01")),
    ":2: .*inf, out of its range": (ARI, ARI.replace("0.6", "inf")),
    ":2: .*'high', which is not a number": (ARI, ARI.replace("0.6", "high")),
    ":2: .*'', which is not a number": (ARI, ARI.replace("0.6", "")),
    ":2: .*kBET of pancreas-human is left out for seed 0": (KBET, ""),
    ":11: .*called undefined, but": (KBET, KBET.replace("0.6,ok,", ",undefined,Hard.")),
    ":11: .*needs a note and no value": (KBET, KBET.replace("ok", "failed")),
    ":24: .*doesn't depend on the seed": (KBET, KBET.replace("0.6", "0.9")),
    ":2: .*skin has scores, but the card": (ARI, ARI.replace("pancreas-human", "skin") + ARI),
    ":2: .*A note is one line": (ARI, ARI.replace("ok,", "ok,\x1b[2J")),
    ":1: .*The columns must be": ("note\n", "note,badge\n"),
}

CARD_FAULTS = {
    ":2: .*'../pca' can't be an id": ("id: mine", "id: ../pca"),
    ":2: .*must be the folder's name": ("id: mine", "id: yours"),
    ":3: .*looks like that of the method 'harmony'": ("Mine", "Harm0ny"),
    ":3: .*looks like that of the method 'scvi'": ("Mine", "sc-Vl"),
    ":3: .*looks like that of the method 'combat'": ("Mine", "CornBät"),
    ":3: .*'Harm\u043eny' looks like that of the method 'harmony'": ("Mine", "Harm\u043eny"),
    ":3: .*reads as a badge": ("Mine", "Mine (rescored)"),
    ":4: .*'zero-shot' or 'integration'": ("zero-shot", "control"),
    ":5: .*Stale protocol 0": (f"protocol: {PROTOCOL_VERSION}", "protocol: 0"),
    ":8: .*Stale fingerprint": (dataset_card("pancreas-human").fingerprint, "0" * 16),
    ":7: .*Unknown dataset 'pancreas'": ("pancreas-human:", "pancreas:"),
    ":12: .*'pancreas-human' is repeated": ("pancreas-mouse:", "pancreas-human:"),
    ":1: .*up to format 1": ("format: 1", "format: 2"),
    ":1: .*format is missing": ("format: 1\n", ""),
    ":1: .*Unknown field 'rescored'": ("format", "rescored: true\nformat"),
    ":1: .*Unknown field 'baseline'": ("format", "baseline: true\nformat"),
    ":1: .*paper must be a web address": ("format", "paper: javascript:alert(1)\nformat"),
    ":11: .*url must be a web address": ("    sha256", "    url: file:///tmp/e.csv\n    sha256"),
    ":1: .*has the type integration": ("format", "saw: {batches: true}\nformat"),
    ":1: .*no anchors or aliases": ("format", "summary: &a [x]\nversion: [*a, *a]\nformat"),
    ":3: .*not valid YAML": ("Mine", "Mine: two"),
    ": error: This is not plain": ("Mine", r'"\U99999999"'),
    ": .*not plain YAML": ("Mine", "[" * 600 + "]" * 600),
}


@pytest.mark.parametrize(
    ("file", "message"),
    [("scores.csv", each) for each in SCORE_FAULTS]
    + [("method.yaml", each) for each in CARD_FAULTS],
)
def test_a_fault_is_named_with_its_file_and_line(here, cli, file, message):
    here.edit(here.contribute() / file, *(SCORE_FAULTS | CARD_FAULTS)[message])
    assert re.search(f"contributions/mine/{file}{message}", cli("check", status=1))


def test_the_least_card_passes_with_warnings(here, cli):
    here.contribute(datasets=["pancreas-mouse"])
    printed = cli("check")
    assert "warning: Please fill in: summary, paper, code, version, licence, saw" in printed
    assert "Errors: 0. Warnings: 2." in printed


def test_all_problems_come_at_once(here, cli):
    folder = here.contribute(type="magic", protocol=0)
    here.edit(folder / "scores.csv", ARI, ARI.replace("0.6", "2"))
    (here.contribute("other") / "scores.csv").unlink()
    assert "Errors: 4." in cli("check", status=1)


def test_batch_metrics_are_undefined_with_one_batch_and_only_then(here, cli):
    single = next(card.id for card in dataset_cards().values() if card.batches == 1)
    folder = here.contribute(datasets=[single])
    cli("check")
    here.edit(folder / "scores.csv", "kBET,,undefined,One batch.", "kBET,1.0,ok,")
    assert "must be undefined" in cli("check", status=1)


def test_a_dataset_with_no_pinned_fingerprint_takes_no_contribution(here, cli, monkeypatch):
    here.contribute(datasets=["skin"])
    unpinned = dataset_card("skin").model_copy(update={"fingerprint": None})
    monkeypatch.setitem(dataset_cards(), "skin", unpinned)
    assert "until its card pins a fingerprint" in cli("check", status=1)


def test_ids_may_imitate_neither_ours_nor_each_other(here, cli):
    for method in ("pca", "cell-net", "ce11net"):
        here.contribute(method, name=f"Number {len(method)}")
    printed = cli("check", status=1)
    assert "'pca' looks like that of the method 'pca'" in printed
    assert "'ce11net' looks like that of the method 'cell-net'" in printed


@pytest.mark.parametrize("name", ["method.yaml", "scores.csv", "."])
def test_a_symlink_is_refused(here, cli, name):
    link = here.contribute() / name
    link.rename(here.path / "elsewhere")
    link.symlink_to(here.path / "elsewhere")
    printed = cli("check", status=1)
    assert re.search(f"{link.name}: error: .* symlink", printed) and "Errors: 1." in printed


@pytest.mark.parametrize("name", ["method.yaml", "scores.csv", "weights.bin"])
def test_a_file_of_100_mb_is_refused(here, cli, name):
    with (here.contribute() / name).open("ab") as file:
        file.truncate(100_000_000)
    assert f"{name}: error: Too large: 100,000,000 bytes" in cli("check", status=1)


def test_only_plain_files_in_folders_are_taken(here, cli):
    folder = here.contribute()
    (folder / "scores.csv").unlink()
    os.mkfifo(folder / "scores.csv")
    (folder / ".gitattributes").write_text("* -diff")
    (folder.parent / "loose\n::error::.csv").touch()
    printed = cli("check", status=1)
    assert "only plain files" in printed and "how Git shows" in printed
    assert r"loose\n::error::.csv: error: A contribution is a folder" in printed


@pytest.mark.parametrize(
    "saved",
    [
        lambda table: table.to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n"),
        lambda table: "\ufeffMy scores\n\n" + table.to_csv(na_rep="NA", quoting=1),
        lambda table: table.iloc[:, ::-1].rename(columns=str.title).to_csv(index=False).upper(),
    ],
)
def test_scores_saved_another_way_are_the_same(here, saved):
    path = here.contribute() / "scores.csv"
    clean = check(path.parents[1]).sound["mine"].scores
    path.write_bytes(saved(pd.read_csv(path)).encode())
    assert check(path.parents[1]).sound["mine"].scores == clean


def test_a_mistyped_folder_does_not_pass(cli):
    assert "no folder contributions" in cli("check", status=1)
    assert "no folder" in cli("check --contributions nowhere", status=2)


def test_check_needs_no_scientific_stack_and_runs_no_command(here):
    here.contribute(command=["touch", "ran", "{counts.h5ad}", "{embedding.csv}"])
    program = [sys.executable, "-X", "importtime", Path(sys.executable).with_name("bench")]
    done = subprocess.run([*program, "check"], capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "pydantic" in imported
    assert not imported & {"numpy", "pandas", "pyarrow", "scipy", "anndata"}
    assert not list(here.path.rglob("ran"))


def test_the_published_contributions_pass(cli):
    root = Path(__file__).parents[2]
    assert "Errors: 0." in cli(f"check --contributions {root / 'contributions'}")
