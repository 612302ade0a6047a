"""Runs that are killed, stopped or doubled, as real processes."""

import random
import signal
import time

import pandas as pd
import pytest

from bench.results.store import Store
from tests.runner.fakes import many, run_tasks, start, wait_for, wait_until_gone


def test_a_run_killed_at_random_moments_finishes_with_the_same_tables(store, tmp_path):
    chance = random.Random(0)
    reported = set()
    for how in (signal.SIGKILL, signal.SIGINT, signal.SIGKILL):
        with start(store, "dawdles") as run:
            lines = [run.stderr.readline() for _ in range(chance.randint(1, 3))]
            time.sleep(chance.uniform(0, 0.03))
            run.send_signal(how)
            lines += run.stderr.readlines()
        done = {line.removeprefix("stored ").strip() for line in lines if line.startswith("stored")}
        assert done and not done & reported
        reported |= done
        jobs = store.read("jobs")
        assert reported <= set(jobs["method"]) and set(jobs["status"]) == {"ok"}

    undisturbed = Store(tmp_path / "undisturbed", "embedding")
    assert run_tasks(store, many("dawdles")) == run_tasks(undisturbed, many("dawdles")) == 0
    for table in ("scores", "genes"):
        pd.testing.assert_frame_equal(store.read(table), undisturbed.read(table))
    assert store.read("jobs")["job"].tolist() == undisturbed.read("jobs")["job"].tolist()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_job_ends_with_its_run_and_is_not_blamed(store, tmp_path, how):
    mark = tmp_path / "mark"
    with start(store, "stuck", mark) as run:
        wait_for(mark.exists)
        run.send_signal(how)
        wait_until_gone(mark.read_text())
    assert store.read("jobs").empty


def test_two_runs_on_one_folder_lose_no_rows(store):
    with start(store, "first") as first, start(store, "second") as second:
        assert first.wait() == second.wait() == 0
    jobs = sorted(task.job.job for task in many("first") + many("second"))
    for table in ("jobs", "scores", "genes"):
        assert sorted(store.read(table)["job"]) == jobs
