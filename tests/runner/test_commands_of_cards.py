"""A card's command: what makes it a new job, and what it may leave behind."""

import os

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.embedders.catalog import MethodCard
from bench.errors import BenchError
from bench.runner.scripts import command_identity
from bench.terminal.output import say, show_table, warn
from bench.tracks.embedding.external import run_command

FILES = ["{counts.mtx}", "{embedding.csv}", "{report.json}"]


def card(folder, *command, **more):
    return MethodCard(
        id="mine", name="Mine", type="zero-shot", command=[*command, *FILES], folder=folder, **more
    )


@pytest.mark.parametrize(
    ("command", "parameters", "edited"),
    [
        (["sh", "go.py"], {}, "go.py"),
        (["./go.py"], {}, "go.py"),
        (["sh", "{script}"], {"script": "go.py"}, "go.py"),
        (["{script}"], {"script": "./go.py"}, "go.py"),
        (["sh", "--script=go.py"], {}, "go.py"),
        (["sh", "--model=my model.bin"], {}, "my model.bin"),
        (["sh", "go.py", "{model}"], {"model": "my model.bin"}, "my model.bin"),
        (["sh", "-c", "python go.py --fast"], {}, "go.py"),
        (["sh", "-m", "go"], {}, "go.py"),
        (["sh", "go.py"], {}, "helpers.py"),
        (["sh", "-m", "pack"], {}, "pack/model.py"),
        (["on-path"], {}, "bin/on-path"),
        (["env", "FAST=1", "on-path"], {}, "bin/on-path"),
    ],
)
def test_an_edit_to_what_a_command_runs_makes_a_new_job(
    tmp_path, monkeypatch, command, parameters, edited
):
    (tmp_path / "bin").mkdir()
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/__init__.py").touch()
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    for name in ("go.py", "helpers.py", "my model.bin", "bin/on-path", "other.py", "pack/model.py"):
        (tmp_path / name).write_text("#!/bin/sh\nimport helpers\nlog('run.log')\n")
        (tmp_path / name).chmod(0o755)
    method = card(tmp_path, *command, parameters=parameters)
    before = command_identity(method)
    for unrelated in ("other.py", "run.log"):
        (tmp_path / unrelated).write_text("changed")
    assert command_identity(method) == before
    (tmp_path / edited).write_text("#!/bin/sh\nchanged")
    assert command_identity(method) != before


def embedding_by(folder, ending):
    (folder / "go.sh").write_text(f"printf 'id,a,b\\nc0,1,2\\nc1,3,4\\n' > \"$2\"\n{ending}\n")
    counts = AnnData(sparse.csr_matrix(np.eye(2)), pd.DataFrame(index=["c0", "c1"]))
    return run_command(card(folder, "sh", "go.sh", time_limit=2), counts)


def test_a_command_is_done_when_it_exits_whatever_it_leaves_running(tmp_path):
    assert embedding_by(tmp_path, "sleep 3 &").values.tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("report", "libraries", "note"),
    [
        ('{"libraries": [], "note": null}', {}, ""),
        (
            '{"libraries": {"Seurat": ["5.1"], "R": 4}, "note": ["hi"]}',
            {"Seurat": "5.1", "R": "4"},
            "hi",
        ),
        ('{"libraries": ["a", "b"]}', {}, "'libraries' must be names with versions"),
        ("[1]", {}, "must be a JSON object"),
        ("{", {}, "report.json was left out"),
    ],
)
def test_no_report_costs_the_embedding(tmp_path, report, libraries, note):
    embedding = embedding_by(tmp_path, f"echo '{report}' > \"$3\"")
    assert embedding.libraries == libraries
    assert note in embedding.note if note else not embedding.note


def test_a_failing_commands_escape_codes_are_dropped(tmp_path):
    with pytest.raises(BenchError, match=r"status 3\. no GPU$"):
        embedding_by(tmp_path, r"printf '\033]0;title\007\033[31mno GPU\033[0m' >&2; exit 3")


def test_no_text_steers_the_terminal(capsys):
    text = "\x1b[2Jβ\x9b\x07-cell"
    say(text), warn(text), show_table(text, [text], [[text]])
    printed = "".join(capsys.readouterr())
    assert printed.count("β-cell") == 5 and "\x1b" not in printed
