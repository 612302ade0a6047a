"""What a track hands to the runner."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import pandas as pd

from bench.results.schema import Job, Outcome, Status


@dataclass(frozen=True)
class Task:
    """A job and the way to do it. Both callables run in other processes, so they must pickle."""

    job: Job
    prepare: Callable[[], None]
    """Fetches the dataset. Runs once per dataset and machine, outside any job's cost and limit."""
    compute: Callable[[int], Outcome]
    """Takes the number of threads that it may use."""
    seeds: tuple[int, ...]
    metrics: tuple[str, ...]
    group: str | None = None
    """Consecutive tasks of one group may share a process, with its imports, caches and peak
    memory. A task of no group gets a fresh one."""
    shares: str | None = None
    """Names a fit that it shares with other tasks of its dataset, so that one shard gets them all.
    By default, those are the tasks that differ from it only in their route."""
    repeat: tuple[int, float] | None = None
    """For a job that is one repeat: its number, and its share of the cells."""
    repeats: int = 0
    """How many it owes the `repeats` table. A stored job with scores and fewer is done again."""
    memory: float = 0
    """Roughly its peak in bytes, if known, so that only as many start together as fit."""

    def without_scores(self, status: Status, reason: str) -> Outcome:
        """An outcome with the rows that the job owes, and no values."""
        rows = pd.DataFrame(product(self.seeds, self.metrics), columns=["seed", "metric"])
        rows = rows.assign(status=status, note=reason)
        if self.repeat:
            return Outcome({"repeats": rows.assign(repeat=self.repeat[0], share=self.repeat[1])})
        return Outcome({"scores": rows})
