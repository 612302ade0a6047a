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

    def run_workflow():
        commit()
        runner = tmp_path_factory.mktemp("runner")
        shutil.copytree(here.path, runner / "proposed")
        steps = yaml.safe_load(WORKFLOW.read_text())["jobs"]["check"]["steps"]
        script = "\n".join(s["run"] for s in steps if "run" in s and s["name"] != "Install")
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "GITHUB_STEP_SUMMARY": "summary.md"}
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
    assert "| mine | community | – | 1 (1.00) |\n| pca |  | 1 (1.00) | 2 (2.00) |" in summary


@needs_git
def test_a_contribution_that_also_changes_results_fails(here, run_workflow):
    here.contribute()
    here.publish("pca", value=0.1)
    done, summary = run_workflow()
    assert done.returncode == 1 and not summary
    assert "also changes 'results/embedding/pancreas-human/" in done.stderr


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
    assert list(workflow[True]) == ["pull_request"]  # YAML 1.1 reads the key "on" as true.
    assert workflow["permissions"] == {"contents": "read"}
    assert "permissions" not in workflow["jobs"]["check"] and "secrets" not in text
