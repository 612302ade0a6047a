"""Makes calls in another process, so that a crash or a hang takes nothing else with it."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import TypeVar

from bench.errors import BenchError, Unavailable

T = TypeVar("T")

_THREAD_VARIABLES = ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")
# NumPy's BLAS rounds differently on several threads. That can move a clustering, and so would
# make a score depend on how many other jobs ran beside it.
_ONE_BLAS_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class Crashed(BenchError):
    """The process died."""


class OutOfMemory(Crashed):
    """The process was refused memory, or killed as the system does when it has none left."""


class Stopped(Unavailable):
    """A person, a shutdown or a batch system ended the process."""


class Worker:
    """A process that makes one call at a time. It ends with this one, however that ends."""

    def __init__(self, threads: int) -> None:
        self._connection, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "bench.runner.worker", str(far_end.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(threads)) | _ONE_BLAS_THREAD,
                start_new_session=True,
            )

    def call(self, call: Callable[[], T], *, log: Path, timeout: float | None = None) -> T:
        """The call's result. Any failure is raised as a `BenchError` that gives the reason."""
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_bytes(b"")
        try:
            self._connection.send((os.fspath(log), pickle.dumps(call)))
            if not self._connection.poll(timeout):
                raise BenchError(f"Stopped at the time limit of {timeout:g} s.")
            result = self._connection.recv()
        except (EOFError, OSError):
            # A call's own death comes as a reply, so it was its watcher that died.
            status = self._process.wait()
            if status > 0:
                raise Unavailable(f"The job's process can't start (status {status}).") from None
            raise cause_of_death(status) from None
        if isinstance(result, BenchError):
            raise result
        return result

    def interrupt(self) -> None:
        """End the process. Any thread may ask, even during a call."""
        assert self._process.stdin
        self._process.stdin.close()

    def close(self) -> None:
        self.interrupt()
        self._connection.close()
        self._process.wait()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)


def isolated(call: Callable[[], T], *, threads: int, log: Path) -> T:
    """One call in a process of its own."""
    with closing(Worker(threads)) as worker:
        return worker.call(call, log=log)


def cause_of_death(status: int) -> BenchError:
    if -status in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        return Stopped(f"The process was stopped from outside ({signal.strsignal(-status)}).")
    if status == -signal.SIGKILL:
        return OutOfMemory("The process was killed, most likely for lack of memory.")
    if status < 0:
        return Crashed(f"The process crashed ({signal.strsignal(-status)}).")
    return Crashed(f"The process ended early, with status {status}.")
