"""Tiny tasks that misbehave on request, and ways to run and watch them."""

import ctypes
import errno
import itertools
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from bench.errors import NotApplicable, Unavailable

_calls = itertools.count(1)


def behave(how, mark, threads):
    """pandas is imported late: most of these processes never need it."""
    call = next(_calls)
    os.write(1, f"chatter from {how}\n".encode())
    match how.split()[0]:
        case "raises":
            raise KeyError("gene")
        case "exits":
            os._exit(3)
        case "segfaults":
            ctypes.string_at(0)
        case "killed":
            os.kill(os.getpid(), signal.SIGKILL)
        case "terminated":
            os.kill(os.getpid(), signal.SIGTERM)
        case "greedy":
            bytearray(2**60)
        case "leaky" if call > 1:
            os.kill(os.getpid(), signal.SIGKILL)
        case "dawdles":  # Instant jobs would all be stored before a signal could arrive.
            time.sleep(0.2)
        case "hangs":
            time.sleep(600)
        case "stuck" if not mark.exists():
            child = subprocess.Popen(["sleep", "600"])
            mark.with_suffix(".new").write_text(f"{os.getpid()} {child.pid} {tempfile.mkdtemp()}")
            mark.with_suffix(".new").replace(mark)
            ctypes.PyDLL(None).sleep(600)  # Native code that keeps the interpreter's lock.
        case "crowded" if not mark.exists():
            mark.touch()
            raise MemoryError if "host" in how else type("OutOfMemoryError", (RuntimeError,), {})
        case "threads":
            raise NotApplicable(" ".join(os.environ[f"{of}_NUM_THREADS"] for of in ("MKL", "OMP")))
        case "flaky" if not mark.exists():
            mark.touch()
            raise RuntimeError("not this time")
        case "lacks":
            raise Unavailable("no extra")
        case "imports":
            import an_absent_extra  # noqa: F401
        case "fills":
            raise OSError(errno.ENOSPC, "No space left on device")
        case "declines":
            raise NotApplicable("no symbols")

    import pandas as pd

    from bench.results.schema import Outcome
    from bench.runner.cost import measure

    row = {"seed": 0, "metric": "ARI", "value": sum(how.encode()), "status": "ok", "note": ""}
    tables = {"scores": pd.DataFrame([row]), "genes": pd.DataFrame({"genes": [how.split()]})}
    peak = measure(int)[1].peak_memory_mb
    return Outcome(tables, {"note": f"call {call}", "peak_memory_mb": peak})


def task(how, *, dataset="lung", prepare=int, group=None, mark=None, **slot):
    from bench.results.schema import Job
    from bench.runner.task import Task

    job = Job(f"{dataset}-{how}", "embedding", dataset, how, how, "zero-shot", "f", 1, "{}", **slot)
    return Task(job, prepare, partial(behave, how, mark), (0, 1), ("ARI", "NMI"), group)


def many(prefix="works"):
    return [task(f"{prefix} {index}", group="lung") for index in range(24)]


def start(store, what, mark=None, scheduler=None):
    """A run in a process of its own, which reports each job that it stores on standard error."""
    arguments = [store.root, what, mark or "", scheduler or ""]
    code = "import sys; from tests.runner.fakes import main; main(*sys.argv[1:])"
    return subprocess.Popen(
        [sys.executable, "-c", code, *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )


def main(results, what, mark, scheduler):
    from bench.results.store import Store
    from bench.runner.run import run, split_by_stored

    # A test suite that runs in the background passes on a Ctrl-C that is ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tasks = [task(what, mark=Path(mark))] if mark else many(what)
    store = Store(Path(results), "embedding")
    pending = partial(run, split_by_stored(tasks, store)[0], store, workers=2)
    if scheduler:
        from bench.runner.cluster import connect

        with connect(scheduler) as cluster:
            pending(attempt=cluster.attempt)
    else:
        pending(on_ending=lambda ending: os.write(2, f"stored {ending.job.method}\n".encode()))


def run_tasks(store, tasks, **options):
    """As the command runs them. The result is its exit status."""
    import typer

    from bench.terminal.run import Run
    from bench.terminal.run_options import RunOptions

    try:
        run = Run(store.track, [], RunOptions(results=store.root, **{"jobs": 2} | options))
        run.complete(lambda inputs: tasks)
    except typer.Exit as end:
        return end.exit_code
    return 0


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def wait_until_gone(record):
    """Until nothing is left of the stuck job that wrote this: its process, program and files."""
    import psutil

    *pids, scratch = record.split(maxsplit=2)

    def is_running(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE

    wait_for(lambda: not any(map(is_running, pids)) and not Path(scratch).exists())
