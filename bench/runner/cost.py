"""What a piece of work cost."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

_RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_memory_mb: float
    """Of the whole process so far, with its libraries and data, or of its largest child."""

    def then(self, later: "Cost") -> "Cost":
        return Cost(
            self.seconds + later.seconds,
            self.cpu_seconds + later.cpu_seconds,
            max(self.peak_memory_mb, later.peak_memory_mb),
        )


def measure(work: Callable[[], T]) -> tuple[T, Cost]:
    before = _so_far()
    result = work()
    after = _so_far()
    return result, Cost(
        after.seconds - before.seconds, after.cpu_seconds - before.cpu_seconds, after.peak_memory_mb
    )


def _so_far() -> Cost:
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    return Cost(
        time.perf_counter(),
        sum(usage.ru_utime + usage.ru_stime for usage in usages),
        max(usage.ru_maxrss for usage in usages) / _RSS_UNITS_PER_MB,
    )
