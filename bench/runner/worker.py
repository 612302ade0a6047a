"""A job's process: reads one pickled call from standard input, and replies on standard output."""

import os
import pickle
import signal
import sys
import threading
import traceback

from bench.errors import BenchError


def main() -> None:
    # Whatever a library prints goes to the log, and can't corrupt the reply.
    reply = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    call = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        result = call()
    except BenchError as error:
        result = error
    except Exception as error:
        traceback.print_exc()
        result = BenchError(f"{type(error).__name__}: {error}")
    with reply:
        pickle.dump(result, reply)


def _end_with_parent() -> None:
    """A killed run must not leave a model training for hours. Its end closes standard input."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
