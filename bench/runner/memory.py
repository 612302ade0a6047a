"""Lets jobs start only while they fit in memory together."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition

import psutil

# Where Linux states a container's limit, in the second and the first version of control groups.
_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_memory() -> float:
    """In bytes."""
    sizes = [psutil.virtual_memory().available]
    for path in _LIMITS:
        with suppress(OSError, ValueError):  # There is no such file, or it says "max".
            sizes.append(int(Path(path).read_text()))
    return min(sizes)


class Room:
    def __init__(self, size: float) -> None:
        self._size = size
        self._taken: list[float] = []
        self._changed = Condition()

    @contextmanager
    def taking(self, need: float) -> Iterator[None]:
        """Waits until `need` is free. A job that would never fit is tried alone."""
        with self._changed:
            self._changed.wait_for(lambda: not self._taken or sum(self._taken, need) <= self._size)
            self._taken.append(need)
        try:
            yield
        finally:
            with self._changed:
                self._taken.remove(need)
                self._changed.notify_all()
