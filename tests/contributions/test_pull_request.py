"""The workflow's own commands, on a repository that holds a pull request."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from bench.contributions.review import touched_contribution
from bench.errors import BenchError

WORKFLOW = Path(__file__).parents[2] / ".github/workflows/contribution.yml"
CARD = "contributions/mine/method.yaml"

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def commit():
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Change"]):
        subprocess.run(["git", *settings, *arguments], check=True, capture_output=True)


@pytest.fixture
def run_workflow(here, tmp_path_factory):
    here.publish("pca")
    Path("contributions").mkdir()
    Path("contributions/README.md").touch()
    commit()

    def run_workflow(from_fork=True):
        commit()
        runner = tmp_path_factory.mktemp("runner")
        shutil.copytree(here.path, runner / "proposed")
        steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["check"]["steps"]
        first, *rest = [step for step in steps if "run" in step and step["name"] != "Install"]
        assert all("steps.changes.outputs.board" in step["if"] for step in steps[2:])
        stop = "grep -q board=true outputs || exit 0"
        script = "\n".join(["touch outputs summary.md", first["run"], stop])
        script += "".join(f"\n{step['run']}" for step in rest)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
        env |= {"GITHUB_OUTPUT": "outputs", "FROM_FORK": str(from_fork).lower()}
        done = subprocess.run(
            ["bash", "-ec", script], cwd=runner, env=env, capture_output=True, text=True
        )
        return done, (runner / "summary.md").read_text()

    return run_workflow


@needs_git
def test_the_summary_shows_the_rank_changes(here, run_workflow):
    here.contribute(value=0.9)
    done, summary = run_workflow()
    assert done.returncode == 0, done.stderr
    assert "| mine | community | – | no position; would be 1 (" in summary
    assert "| pca |" not in summary and "Read this first" not in summary


@needs_git
def test_a_contribution_that_also_changes_results_fails(here, run_workflow):
    here.contribute()
    here.publish("pca", value=0.1)
    done, summary = run_workflow(from_fork=False)
    assert done.returncode == 1 and not summary
    assert "also changes 'results/embedding/pancreas-human/" in done.stderr


@needs_git
def test_an_unrelated_change_passes_before_anything_is_installed(run_workflow):
    Path("results.md").write_text("Not the folder.")
    done, summary = run_workflow()
    assert done.returncode == 0 and not summary and not done.stdout


@needs_git
def test_a_maintainers_change_to_results_is_judged(here, run_workflow):
    here.publish("harmony", value=0.9, kind="integration")
    Path("results/verified/mine").mkdir(parents=True)
    Path("results/verified/mine/record.json").write_text("{}")
    done, summary = run_workflow(from_fork=False)
    assert done.returncode == 0, done.stderr
    assert summary.startswith("## Read this first\n\n- This changes the verification of mine")
    assert "| pca |  | 1 (1.00) | 2 (2.00) |" in summary


@needs_git
def test_a_fork_may_not_change_results(here, run_workflow):
    here.publish("pca", value=0.9)
    done, _ = run_workflow()
    assert done.returncode == 1 and "Only maintainers change results/" in done.stderr


def test_damaged_results_are_refused(here, cli):
    here.publish("pca")
    shutil.copytree("results", "proposed/results")
    Path("proposed/contributions").mkdir()
    table = "results/embedding/pancreas-human/scores.parquet"
    Path("proposed", table).write_bytes(b"PAR1")
    Path("changed").write_text(table)
    assert "is damaged" in cli("review proposed/contributions --changed changed", status=1)


@pytest.mark.parametrize(
    "other", ["contributions/yours/scores.csv", "contributions/README.md", ".github/CODEOWNERS"]
)
def test_one_folder_and_nothing_else(other):
    assert touched_contribution([CARD, "contributions/mine/embed.py"]) == "mine"
    with pytest.raises(BenchError, match=other):
        touched_contribution([CARD, other])


def test_other_pull_requests_are_left_alone():
    assert touched_contribution(["contributions/README.md", "docs/contributing.md"]) is None


def test_the_workflow_can_only_read():
    text = WORKFLOW.read_text()
    workflow = yaml.safe_load(text)
    assert workflow[True] == {"pull_request": None}  # YAML 1.1 reads the key "on" as true.
    assert workflow["permissions"] == {"contents": "read"}
    assert "permissions" not in workflow["jobs"]["check"] and "secrets" not in text
