"""A real Dask scheduler and its workers, as processes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest
from anndata import AnnData
from typer.testing import CliRunner

from bench.cli import app
from bench.errors import BenchError
from bench.results.store import Store
from bench.runner.run import run
from tests.runner.fakes import run_tasks, start, task, wait_for, wait_until_gone

cluster_module = pytest.importorskip("bench.runner.cluster", reason="needs the dask extra")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory, importable_fakes):
    """The workers have a folder and a cache of their own, as on another machine."""
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {
        "BENCH_CACHE_DIR": str(folder / "cache"),
        "DASK_TEMPORARY_DIRECTORY": str(folder),
        "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    }
    with ExitStack() as stack:

        def launch(role, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *arguments]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment))
            stack.callback(process.kill)
            return process

        file = folder / "scheduler.json"
        scheduler = launch("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = []

        def have_two_workers():
            workers[:] = [worker for worker in workers if worker.poll() is None]
            while len(workers) < 2:
                workers.append(launch("worker", address, "--nthreads", "1", "--no-nanny"))
            with cluster_module.connect(address) as cluster:
                wait_for(lambda: cluster.workers() == 2)

        have_two_workers()
        yield SimpleNamespace(
            address=address,
            folder=folder,
            scheduler=scheduler,
            workers=workers,
            have_two_workers=have_two_workers,
        )


def test_scores_equal_a_local_runs_and_only_the_client_writes(
    dask, pancreas, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    cells = pancreas[::8]
    AnnData(cells.X[:, :1000], cells.obs[["label", "batch"]]).write_h5ad("mine.h5ad")
    command = "run embedding --dataset mine.h5ad --label label --batch batch --method pca"
    for more in ("--results here", f"--results there --scheduler {dask.address}"):
        result = CliRunner().invoke(app, f"{command} {more}")
        assert result.exit_code == 0, result.output
    here, there = (Store(tmp_path / name, "embedding") for name in ("here", "there"))
    assert there.read("scores")["value"].notna().sum() > 30
    for table in ("scores", "labels", "maps", "composition"):
        pd.testing.assert_frame_equal(here.read(table), there.read(table), check_exact=True)
    # The embedding, and the genes and components that it shares with other methods.
    assert len(list(dask.folder.rglob("*.npz"))) == 3
    assert not list(dask.folder.rglob("*.parquet"))


def test_jobs_fail_alone_and_leave_the_workers_standing(dask, store):
    tasks = [task(how, group="lung") for how in ("hangs", "segfaults", "lacks", "declines")]
    with cluster_module.connect(dask.address) as cluster:
        endings = run(tasks, store, timeout=3, attempt=cluster.attempt)
    assert {each.job.method: (each.status, each.note[:19]) for each in endings} == {
        "hangs": ("failed", "Stopped at the time"),
        "segfaults": ("failed", "The process crashed"),
        "lacks": ("skipped", "no extra"),
        "declines": ("undefined", "no symbols"),
    }
    assert not any(psutil.Process(worker.pid).children() for worker in dask.workers)


def test_a_worker_with_other_code_computes_nothing(dask, store, monkeypatch, capsys):
    monkeypatch.setattr(cluster_module, "_source_hash", lambda: "other")
    tasks = [task(f"works {index}") for index in range(3)]
    assert run_tasks(store, tasks, scheduler=dask.address, jobs=1) == 1
    assert "and 2 more skipped: A worker has another version" in capsys.readouterr().err
    assert store.read("jobs").empty


def test_a_job_ends_when_its_client_is_killed(dask, store, tmp_path):
    mark = tmp_path / "mark"
    with start(store, "stuck", mark, dask.address) as client:
        wait_for(mark.exists)
        client.kill()
    wait_until_gone(mark.read_text())


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_killed_workers_job_is_run_elsewhere(dask, store, tmp_path, how):
    dask.have_two_workers()
    mark = tmp_path / "mark"
    with start(store, "stuck", mark, dask.address) as client:
        wait_for(mark.exists)
        above = [each.pid for each in psutil.Process(int(mark.read_text().split()[0])).parents()]
        [victim] = [worker for worker in dask.workers if worker.pid in above]
        victim.send_signal(how)
        assert client.wait() == 0, client.stderr.read()
    victim.wait()
    wait_until_gone(mark.read_text())
    assert store.read("jobs")["status"].tolist() == ["ok"]


def test_a_lost_scheduler_ends_the_run_and_blames_no_method(dask, store, tmp_path):
    """The last to use the cluster, which doesn't survive it."""
    mark = tmp_path / "mark"
    with start(store, "stuck", mark, dask.address) as client:
        wait_for(mark.exists)
        dask.scheduler.kill()
        assert "Lost the scheduler" in client.stderr.read()
    wait_until_gone(mark.read_text())
    assert store.read("jobs").empty


def test_a_scheduler_that_cannot_be_used_gets_a_clear_message(store, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{deaf.getsockname()[1]}"
        for address, message in [
            (f"tcp://{place}", f"Can't reach a Dask scheduler at tcp://{place}"),
            (f"tls://{place}", "Can't reach a Dask scheduler"),
            (f"http://{place}", "is not a scheduler's address"),
            ("", "is not a scheduler's address"),
        ]:
            with pytest.raises(BenchError, match=message):
                run_tasks(store, [task("works")], scheduler=address)

        monkeypatch.delitem(sys.modules, "bench.runner.cluster")
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(BenchError, match=r'pip install ".\[dask\]"'):
            run_tasks(store, [task("works")], scheduler=place)
