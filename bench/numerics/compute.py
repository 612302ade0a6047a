"""Kernels (functions compiled by numba), and threads whose number never changes a result."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

import numba
import scipy.linalg  # noqa: F401  Loads SciPy's BLAS, so that `_blas` finds it.
from numba.core import event
from numba.core.caching import FunctionCache
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")
Advance = Callable[[float], None]
"""Is told the share of a piece of work that is done."""

# A kernel's sums may be regrouped to use SIMD; the grouping is fixed when it is compiled.
_OPTIONS = {"error_model": "numpy", "fastmath": {"reassoc", "nsz"}, "no_cfunc_wrapper": True}
# A step is a compiled function that only kernels call. It allocates nothing, so it can do without
# numba's reference counts.
step = numba.njit(_nrt=False, no_cpython_wrapper=True, **_OPTIONS)
inlined = numba.njit(_nrt=False, no_cpython_wrapper=True, forceinline=True, **_OPTIONS)

_lock = Lock()
_limits = ExitStack()
_users = 0


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function at its first call, and keep the machine code on disk for later runs."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # There is no folder to write to, so every run compiles.
        compiled._cache = _SourceCache(function)
    return compiled


@contextmanager
def when_compiling(action: Callable[[], object]) -> Iterator[None]:
    """Call `action` once, if a kernel is not on disk and has to be compiled."""
    with event.install_listener("numba:compile", _FirstCompilation(action)):
        yield


class _FirstCompilation(event.Listener):
    def __init__(self, action: Callable[[], object]) -> None:
        self.waiting = [action]

    def on_start(self, _: event.Event) -> None:
        if self.waiting:  # numba compiles under a lock, so no two threads are here at once.
            self.waiting.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


class _SourceCache(FunctionCache):
    """numba's cache watches a kernel's own file alone, and not the code that it imports.

    Kernels import from their own folder and from this one, so this cache watches both.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Read at import, so that code edited later is not mistaken for what this process runs.
        folders = Path(function.__code__.co_filename).parent, Path(__file__).parent
        self._sources = tuple(map(_digest_of_sources, folders))

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), self._sources


@cache
def _digest_of_sources(folder: Path) -> str:
    return hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).hexdigest()


@cache
def _blas() -> ThreadpoolController:
    """Looking for the libraries takes milliseconds, which is longer than many tasks."""
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _single_threaded_blas() -> Iterator[None]:
    """BLAS rounds differently on several threads. The last caller to leave restores its limit."""
    global _users
    with _lock:
        if not _users:
            _limits.enter_context(_blas().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


def unwatched(*_: object) -> None:
    """The progress hook of work that nobody follows."""


def run_tasks(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    threads: int,
    advance: Advance = unwatched,
) -> list[Result]:
    """The result of each task, in order."""
    tasks, finished = list(tasks), count(1)

    def reported(task: Task) -> Result:
        result = work(task)
        advance(next(finished) / len(tasks))
        return result

    with workers(threads) as each:
        return each(reported, tasks)


@contextmanager
def workers(threads: int) -> Iterator[Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]]:
    """`run_tasks` for many short rounds of tasks, which then share their threads."""
    with _single_threaded_blas(), ThreadPoolExecutor(threads) as pool:
        yield lambda work, tasks: list((map if threads == 1 else pool.map)(work, tasks))
