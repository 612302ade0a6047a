from dataclasses import replace
from threading import Barrier, Lock

import pytest

from bench.runner import machine
from tests.runner.fakes import task


@pytest.mark.parametrize(
    ("needs", "workers", "together", "threads"),
    [
        ([2, 2, 2, 2], None, 4, 1),
        ([4, 4, 4, 4], None, 2, 2),
        ([30, 9], None, 1, 4),
        ([1, 1, 30, 30], None, None, 2),
        ([9, 9], 2, 2, 2),
    ],
)
def test_jobs_start_while_they_fit_unless_a_number_is_given(
    needs, workers, together, threads, monkeypatch
):
    running, seen, lock, meeting = [], [], Lock(), Barrier(together or 1)

    def attempt(self, each):
        with lock:
            running.append(each.memory)
            seen.append(list(running))
        meeting.wait(timeout=30)
        with lock:
            running.remove(each.memory)
        return self._threads

    monkeypatch.setattr(machine, "available_memory", lambda: 10)
    monkeypatch.setattr(machine, "cpu_count", lambda: 4)
    monkeypatch.setattr(machine.Machine, "attempt", attempt)
    tasks = [replace(task(f"works {place}"), memory=need) for place, need in enumerate(needs)]
    results = [result for _, result in machine.attempt_here(tasks, workers, None)]
    assert results == [threads] * len(needs)
    assert workers or all(len(each) == 1 or sum(each) <= 10 for each in seen)
