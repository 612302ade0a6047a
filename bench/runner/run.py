"""Runs the tasks that a results folder lacks, and stores each as it finishes."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from joblib import cpu_count

from bench.errors import BenchError, NotApplicable, Unavailable
from bench.results.schema import Job, Status
from bench.results.store import Store
from bench.runner.isolation import isolated
from bench.runner.task import Task
from bench.storage import cache_dir


@dataclass(frozen=True)
class Ending:
    """How a job ended. A skipped one is not stored: the machine was at fault, not the method."""

    job: Job
    status: Status | Literal["skipped"]
    note: str


def split_by_stored(
    tasks: Sequence[Task], store: Store, *, retry_failed: bool = False
) -> tuple[list[Task], list[Ending]]:
    """The tasks still to run, and how the others ended when they ran."""
    stored = store.read("jobs").set_index("job")
    if retry_failed:
        stored = stored[stored["status"] != "failed"]
    pending = [task for task in tasks if task.job.job not in stored.index]
    jobs = [task.job for task in tasks if task.job.job in stored.index]
    return pending, [Ending(job, *stored.loc[job.job, ["status", "note"]]) for job in jobs]


def log_of(job: Job) -> Path:
    return cache_dir("logs") / f"{job.job}.log"


def run(
    tasks: Sequence[Task],
    store: Store,
    *,
    workers: int | None = None,
    timeout: float | None = None,
    on_ending: Callable[[Ending], None] = lambda ending: None,
) -> list[Ending]:
    """Run the tasks in order, `workers` at a time, sharing the cores among them."""
    workers = max(1, min(workers or cpu_count(), len(tasks)))
    threads = max(1, cpu_count() // workers)
    queue = iter(tasks)
    preparations: dict[str, asyncio.Future[None]] = {}
    endings = []

    async def work() -> None:
        for task in queue:
            if task.job.dataset not in preparations:
                preparation = isolated(task.prepare, threads=threads, log=log_of(task.job))
                preparations[task.job.dataset] = asyncio.ensure_future(preparation)
            try:
                await preparations[task.job.dataset]
            except BenchError as error:
                ending = Ending(task.job, "skipped", str(error))
            else:
                ending = await _run_task(task, store, threads, timeout)
            endings.append(ending)
            on_ending(ending)

    async def work_side_by_side() -> None:
        await asyncio.gather(*(work() for _ in range(workers)))

    asyncio.run(work_side_by_side())
    return endings


async def _run_task(task: Task, store: Store, threads: int, timeout: float | None) -> Ending:
    try:
        outcome = await isolated(
            partial(task.compute, threads), threads=threads, log=log_of(task.job), timeout=timeout
        )
    except Unavailable as lack:
        return Ending(task.job, "skipped", str(lack))
    except NotApplicable as reason:
        outcome = task.without_scores("undefined", str(reason))
    except BenchError as error:
        outcome = task.without_scores("failed", str(error))
    store.write(task.job, outcome)
    return Ending(task.job, outcome.status, outcome.note)
