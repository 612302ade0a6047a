"""Makes one call in a fresh process, so that a crash or a hang takes nothing else with it."""

import asyncio
import os
import pickle
import signal
import sys
from asyncio.subprocess import Process
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from bench.errors import BenchError

T = TypeVar("T")

_THREAD_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)


async def isolated(
    call: Callable[[], T], *, threads: int, log: Path, timeout: float | None = None
) -> T:
    """The call's result. Any failure is raised as a `BenchError` that gives the reason."""
    log.parent.mkdir(parents=True, exist_ok=True)
    # A killed process can't remove its own temporary files.
    with log.open("wb") as output, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "bench.runner.worker"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=output,
            env=os.environ | dict.fromkeys(_THREAD_VARIABLES, str(threads)) | {"TMPDIR": scratch},
            start_new_session=True,
        )
        result = pickle.loads(await _reply(process, pickle.dumps(call), timeout))
    if isinstance(result, BenchError):
        raise result
    return result


async def _reply(process: Process, request: bytes, timeout: float | None) -> bytes:
    assert process.stdin and process.stdout
    try:
        async with asyncio.timeout(timeout):
            process.stdin.write(request)
            if reply := await process.stdout.read():
                return reply
            raise BenchError(_cause_of_death(await process.wait()))
    except TimeoutError:
        raise BenchError(f"Stopped at the time limit of {timeout:g} s.") from None
    finally:
        # The whole group, to reach any program that the call started.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


def _cause_of_death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "The process was killed, most likely for lack of memory."
    if status < 0:
        return f"The process crashed ({signal.strsignal(-status)})."
    return f"The process ended early, with status {status}."
