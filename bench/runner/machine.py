"""Does a run's tasks on one machine: the user's own, or a node of a cluster."""

from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from functools import partial
from itertools import accumulate
from math import inf
from pathlib import Path
from threading import Lock
from typing import TypeVar

from joblib import cpu_count

from bench.errors import BenchError, NotApplicable, Unavailable
from bench.results.schema import Job, Outcome
from bench.runner.isolation import Crashed, OutOfMemory, Stopped, Worker
from bench.runner.memory import Room, available_memory
from bench.runner.task import Task
from bench.storage import cache_dir

T = TypeVar("T")

Attempts = Generator[tuple[Task, Outcome | Unavailable], None, None]
"""Tasks as they end, each with its outcome or what the machine lacked. Closing stops the rest."""


def log_of(job: Job) -> Path:
    return cache_dir("logs") / f"{job.job}.log"


def attempt_here(tasks: Sequence[Task], workers: int | None, timeout: float | None) -> Attempts:
    """In order, `workers` at a time, sharing the cores among them.

    By default, that is one for each core, while they fit in memory.
    A task that runs out of memory beside others is tried again alone: they may be what used it.
    """
    memory = inf if workers else available_memory()
    fitting = sum(total <= memory for total in accumulate(sorted(task.memory for task in tasks)))
    workers = max(1, min(workers or cpu_count(), fitting))
    machine, room = Machine(max(1, cpu_count() // workers), timeout), Room(memory)

    def attempt(task: Task) -> Outcome | Unavailable:
        with room.taking(task.memory):
            return machine.attempt(task)

    crowded_out = []
    with ThreadPoolExecutor(workers) as pool, closing(machine):
        futures = {pool.submit(attempt, task): task for task in tasks}
        for future in as_completed(futures):
            task, result = futures.pop(future), future.result()
            if workers > 1 and task.job in machine.out_of_memory:
                crowded_out.append(task)
            else:
                yield task, result
    if crowded_out:
        yield from attempt_here(crowded_out, 1, timeout)


class Machine:
    """Keeps a run's processes. It does as many tasks at a time as there are threads that ask."""

    def __init__(self, threads: int, timeout: float | None) -> None:
        self._threads, self._timeout = threads, timeout
        self.out_of_memory: set[Job] = set()
        self._lock = Lock()
        self._closed = False
        self._busy: set[Worker] = set()
        self._idle: dict[Worker, str] = {}
        self._preparing: dict[str, Lock] = defaultdict(Lock)
        self._lacks: dict[str, Unavailable | None] = {}

    def attempt(self, task: Task) -> Outcome | Unavailable:
        try:
            self._end_other_groups(task.group)
            return self._prepare(task) or self._compute(task)
        except Unavailable as lack:
            return lack
        except OSError as error:
            return Unavailable(f"The job can't start: {error}")
        except NotApplicable as reason:
            return task.without_scores("undefined", str(reason))
        except BenchError as error:
            if isinstance(error, OutOfMemory):
                self.out_of_memory.add(task.job)
            return task.without_scores("failed", str(error))

    def close(self) -> None:
        """End every process. Tasks in flight, and any later ones, come back as `Stopped`."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.interrupt()
            while self._idle:
                self._idle.popitem()[0].close()

    def _prepare(self, task: Task) -> Unavailable | None:
        """Why the task's dataset can't be had, if so."""
        dataset = task.job.dataset
        with self._lock:
            turn = self._preparing[dataset]
        with turn:
            if dataset not in self._lacks:
                try:
                    self._call(self._fresh(), task.prepare, task, timeout=None)
                    self._lacks[dataset] = None
                except Stopped:
                    raise
                except BenchError as error:
                    self._lacks[dataset] = Unavailable(str(error))
        return self._lacks[dataset]

    def _compute(self, task: Task) -> Outcome:
        compute = partial(task.compute, self._threads)
        if worker := self._warm(task.group):
            # Earlier jobs may be what filled its memory, so only a fresh process's crash counts.
            with suppress(Crashed):
                return self._call(worker, compute, task, self._timeout)
        return self._call(self._fresh(), compute, task, self._timeout)

    def _end_other_groups(self, group: str | None) -> None:
        """Their idle processes each hold a dataset in memory."""
        with self._lock:
            for worker in [each for each in self._idle if self._idle[each] != group]:
                del self._idle[worker]
                worker.close()

    def _warm(self, group: str | None) -> Worker | None:
        """The group's idle process that worked last, if it has any."""
        with self._lock:
            for worker in reversed(self._idle):
                if self._idle[worker] == group:
                    del self._idle[worker]
                    self._busy.add(worker)
                    return worker
        return None

    def _fresh(self) -> Worker:
        with self._lock:
            self._refuse_if_closed()
            self._busy.add(worker := Worker(self._threads))
        return worker

    def _call(self, worker: Worker, call: Callable[[], T], task: Task, timeout: float | None) -> T:
        is_sound = False
        try:
            result = worker.call(call, log=log_of(task.job), timeout=timeout)
            is_sound = not (isinstance(result, Outcome) and result.status == "failed")
            return result
        except BenchError as error:
            self._refuse_if_closed()
            is_sound = isinstance(error, NotApplicable)
            raise
        finally:
            self._release(worker, task.group if is_sound else None)

    def _release(self, worker: Worker, group: str | None) -> None:
        with self._lock:
            self._busy.remove(worker)
            if group and not self._closed:
                self._idle[worker] = group
                return
        worker.close()

    def _refuse_if_closed(self) -> None:
        if self._closed:
            raise Stopped("The run was stopped.")
