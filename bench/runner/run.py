"""Runs the tasks that a results folder lacks, and stores each as it finishes."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from bench.errors import Unavailable
from bench.results.schema import Job, Status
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
    return (
        [task for task in tasks if task.job.job not in stored],
        [Ending(task.job, *stored[task.job.job]) for task in tasks if task.job.job in stored],
    )


def run(
    tasks: Sequence[Task],
    store: Store,
    *,
    workers: int | None = None,
    timeout: float | None = None,
    attempt: Attempt = attempt_here,
    on_ending: Callable[[Ending], None] = lambda ending: None,
) -> list[Ending]:
    """Wherever the jobs run, only this process writes their results."""
    endings = []
    with closing(attempt(tasks, workers, timeout)) as attempts:
        for task, result in attempts:
            if isinstance(result, Unavailable):
                endings.append(Ending(task.job, "skipped", str(result)))
            else:
                store.write(task.job, result)
                endings.append(Ending(task.job, result.status, result.note, result.from_cache))
            on_ending(endings[-1])
    return endings
