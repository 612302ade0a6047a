"""The far side of `isolation.Worker`: a process that makes calls, and one that watches over it."""

import errno
import os
import pickle
import signal
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection

from bench.errors import BenchError, Unavailable
from bench.runner.isolation import OutOfMemory, cause_of_death


def main() -> None:
    """Only the child runs calls, so no native loop can keep this process from ending it.

    Linux would also count the runner's memory in this process's peak, but not in its child's.
    """
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    runner = Connection(int(sys.argv[1]))
    os.set_inheritable(runner.fileno(), False)
    try:
        # A killed process can't remove its own temporary files.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            tempfile.tempdir = os.environ["TMPDIR"] = scratch
            if not (child := os.fork()):
                _serve(runner)
            threading.Thread(target=_end_with_runner, args=[child], daemon=True).start()
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        runner.send(cause_of_death(status))
    except OSError as error:
        runner.send(Unavailable(f"The job's process can't start: {error}"))
    finally:
        # The whole group, to reach any program that a call started.
        os.killpg(0, signal.SIGKILL)


def _end_with_runner(child: int) -> None:
    """A killed run must not leave a model training for hours. Its end closes standard input."""
    os.read(sys.stdin.fileno(), 1)
    with suppress(ProcessLookupError):
        os.kill(child, signal.SIGKILL)


def _serve(runner: Connection) -> None:
    try:
        _redirect(os.devnull, os.O_RDONLY, 0)
        while True:
            log, call = runner.recv()
            _redirect(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 1, 2)
            reply = _reply(call)
            with suppress(OSError):  # A log on a full disk is no reason to lose a result.
                sys.stdout.flush()
            runner.send_bytes(reply)
    finally:
        os._exit(1)


def _redirect(path: str, flags: int, *streams: int) -> None:
    file = os.open(path, flags, 0o666)
    for stream in streams:
        os.dup2(file, stream)
    os.close(file)


def _reply(call: bytes) -> bytes:
    try:
        return pickle.dumps(pickle.loads(call)())
    except BenchError as error:
        return pickle.dumps(error)
    except BaseException as error:
        with suppress(OSError):
            traceback.print_exc()
        return pickle.dumps(_blame(error))


def _blame(error: BaseException) -> BenchError:
    """A broken installation or a full disk is the machine's fault, and all else the call's."""
    reason = f"{type(error).__name__}: {error}"
    is_full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if is_full or isinstance(error, ImportError):
        return Unavailable(reason)
    # The second is torch's, for a full GPU.
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
        return OutOfMemory(f"The process ran out of memory. {error}".strip())
    return BenchError(reason)


if __name__ == "__main__":
    main()
