"""Runs the tasks that a results folder lacks, and stores each as it finishes."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from bench.errors import Unavailable
from bench.results.schema import Job, Outcome, Status
from bench.results.store import Store
from bench.runner.machine import Attempts, attempt_here
from bench.runner.task import Task

Attempt = Callable[[Sequence[Task], int | None, float | None], Attempts]
"""Where jobs run. It takes the tasks, how many may run at a time, and each one's time limit."""


@dataclass(frozen=True)
class Ending:
    """How a job ended. A skipped one is not stored: the machine was at fault, not the method."""

    job: Job
    status: Status | Literal["skipped"]
    note: str
    from_cache: bool = False


def split_by_stored(
    tasks: Sequence[Task], store: Store, *, retry_failed: bool = False
) -> tuple[list[Task], list[Ending]]:
    """The tasks still to run, and how the others ended when they ran."""
    stored = {
        job: (status, note)
        for records in (store.failed_reruns(), store.read("jobs"))
        for job, status, note in records[["job", "status", "note"]].to_numpy()
        if not (retry_failed and status == "failed")
    }
    for job in _short_of_repeats(tasks, store):
        stored.pop(job, None)
    return (
        [task for task in tasks if task.job.job not in stored],
        [Ending(task.job, *stored[task.job.job]) for task in tasks if task.job.job in stored],
    )


def _short_of_repeats(tasks: Sequence[Task], store: Store) -> list[str]:
    if not (owed := {task.job.job: task.repeats for task in tasks if task.repeats}):
        return []
    scored = store.read("scores").dropna(subset="value")["job"].unique()
    repeated = store.read("repeats").groupby("job")["repeat"].nunique()
    return [job for job in scored if repeated.get(job, 0) < owed.get(job, 0)]


def run(
    tasks: Sequence[Task],
    store: Store,
    *,
    workers: int | None = None,
    timeout: float | None = None,
    attempt: Attempt = attempt_here,
    on_ending: Callable[[Ending], None] = lambda ending: None,
) -> list[Ending]:
    """Wherever the jobs run, only this process writes their results.

    Jobs that end during a write are stored together by the next, so quick ones never pile up.
    """
    endings: list[Ending] = []
    unstored: deque[tuple[Job, Outcome | Unavailable]] = deque()

    def store_ended() -> None:
        ended = [unstored.popleft() for _ in range(len(unstored))]
        if outcomes := [(job, result) for job, result in ended if isinstance(result, Outcome)]:
            store.write_all(outcomes)
        for job, result in ended:
            endings.append(_ending(job, result))
            on_ending(endings[-1])

    writes: deque[Future] = deque()
    with ThreadPoolExecutor(1) as writer, closing(attempt(tasks, workers, timeout)) as attempts:
        for task, result in attempts:
            unstored.append((task.job, result))
            writes.append(writer.submit(store_ended))
            while writes and writes[0].done():
                writes.popleft().result()  # A write that failed ends the run.
    for write in writes:
        write.result()
    return endings


def _ending(job: Job, result: Outcome | Unavailable) -> Ending:
    if isinstance(result, Unavailable):
        return Ending(job, "skipped", str(result))
    return Ending(job, result.status, result.note, result.from_cache)
