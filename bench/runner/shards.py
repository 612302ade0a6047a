"""Divides a run's jobs among machines that never speak to each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from bench.runner.inputs import Input
from bench.runner.task import Task


class Bundle(NamedTuple):
    """Jobs that are never parted, since they share a fit."""

    dataset: str
    name: str

    @classmethod
    def of(cls, task: Task) -> "Bundle":
        job = task.job
        return cls(job.dataset, task.shares or f"{job.method} {job.n_genes} {job.design}")


T = TypeVar("T", str, Bundle)

Size = tuple[int, int]
"""Jobs, and then cells to settle ties."""


def divide(tasks: Sequence[Task], inputs: Sequence[Input], count: int) -> dict[Bundle, int]:
    """Each bundle's shard, from 1. It depends only on which jobs exist, and not on their order.

    The jobs of one download are parted only if there are more shards than downloads.
    """
    download_of = {
        data.id: data.card.download if data.card else data.fingerprint for data in inputs
    }
    cells: Counter[str] = Counter()
    for data in inputs:
        cells[download_of[data.id]] += (data.card and data.card.cells) or 0
    downloads: dict[str, Counter[Bundle]] = defaultdict(Counter)
    for task in tasks:
        downloads[download_of[task.job.dataset]][Bundle.of(task)] += 1
    sizes = {name: (downloads[name].total(), cells[name]) for name in sorted(downloads)}
    if count <= len(sizes):
        shards = _deal(sizes, range(1, count + 1))
        return {bundle: shards[name] for name in sizes for bundle in downloads[name]}
    found: dict[Bundle, int] = {}
    for name, own in _share_out(count, sizes).items():
        found |= _deal({bundle: (jobs, 0) for bundle, jobs in downloads[name].items()}, own)
    return found


def _deal(sizes: dict[T, Size], shards: Sequence[int]) -> dict[T, int]:
    """The largest first, each to the shard that has least so far."""
    loads = dict.fromkeys(shards, (0, 0))
    dealt = {}
    for each in sorted(sorted(sizes), key=sizes.__getitem__, reverse=True):
        dealt[each] = shard = min(loads, key=loads.__getitem__)
        loads[shard] = (loads[shard][0] + sizes[each][0], loads[shard][1] + sizes[each][1])
    return dealt


def _share_out(count: int, sizes: dict[str, Size]) -> dict[str, list[int]]:
    """A shard for each download, and then each spare one to whichever has most jobs per shard."""
    shards = {name: [number] for number, name in enumerate(sizes, 1)}
    for spare in range(len(sizes) + 1, count + 1) if sizes else ():
        busiest = max(sizes, key=lambda name: [size / len(shards[name]) for size in sizes[name]])
        shards[busiest].append(spare)
    return shards
