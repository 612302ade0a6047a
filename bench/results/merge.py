"""Joins results folders, as if all their jobs had run into one, in the order that they ended."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from bench.datasets.catalog import dataset_cards
from bench.errors import BenchError
from bench.results.folders import PRIVATE, hide_from_git, is_published
from bench.results.rows import OF_DATASET, OF_JOBS, Rows, joined, of_jobs, values_of
from bench.results.schema import FAILURES, SLOT
from bench.results.store import Store
from bench.track import tracks

Record = dict[str, Any]
"""A row of a jobs table."""


@dataclass
class Merged:
    """What a merge did to one track."""

    added: list[Record] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    """Copies of the datasets' folders in which a later job took the place of a success."""

    @property
    def tally(self) -> str:
        statuses = Counter(record["status"] for record in self.added)
        return ", ".join(f"{n:,} {status}" for status, n in sorted(statuses.items())) or "none"


@dataclass(frozen=True)
class _Copy:
    """A job, as one folder has it."""

    record: Record
    store: Store
    values: int
    repeats: int
    """Its rows in that table."""

    @property
    def failed(self) -> bool:
        return self.record["status"] == "failed"

    def displaces(self, earlier: "_Copy") -> bool:
        """The store's rule: a failure replaces only what has no more values and is no success."""
        is_success = earlier.record["status"] == "ok"
        if is_success and self.record["job"] == earlier.record["job"]:
            return not self.failed and self.repeats >= earlier.repeats
        return not self.failed or not (is_success or earlier.values > self.values)


def merge(folders: Sequence[Path], results: Path) -> dict[str, Merged]:
    """By track. `folders` are only read, and `results` changes only once all is known to fit."""
    for folder in folders:
        if not any((folder / track).is_dir() for track in tracks()):
            raise BenchError(
                f"{folder} is not a results folder: it has no {' or '.join(tracks())} folder in it."
            )
    names = [track for track in tracks() if any((each / track).is_dir() for each in folders)]
    stores = {track: [Store(each, track) for each in (*folders, results)] for track in names}
    for each in stores.values():
        _check(each)
    if results.resolve() == PRIVATE.resolve():
        hide_from_git(results)
    return {track: _merge_track(each) for track, each in stores.items()}


def _check(stores: list[Store]) -> None:
    """The last store is the one to merge into. Every table is read, so damage shows now too."""
    *others, target = stores
    if is_published(target.root):
        for store in others:
            _refuse_private(store, target.root)
    protocols: dict[Path, set[int]] = defaultdict(set)
    for store in stores:
        store.sources()
        store.failures()
    for dataset, rows in _datasets(stores):
        records = {store: each["jobs"].to_pylist() for store, each in rows.items()}
        _refuse_other_versions(dataset, {store: each[0] for store, each in records.items()})
        for store, each in records.items():
            protocols[store.root].add(each[0]["protocol"])
        parameters = {record["parameters"] for each in records.values() for record in each}
        if difference := tracks()[target.track].difference_in(sorted(parameters)):
            raise BenchError(
                f"The results of {dataset!r} in {' and '.join(str(s.root) for s in rows)} differ "
                f"in {difference}, so they can't be ranked together. Nothing was merged."
            )
    versions = {" and ".join(map(str, sorted(each))): root for root, each in protocols.items()}
    if len(versions) > 1:
        listed = ", ".join(f"{root} has protocol {version}" for version, root in versions.items())
        raise BenchError(
            f"The {target.track} results were scored in different ways: {listed}. Nothing was "
            "merged. Run the older ones again."
        )


def _refuse_private(store: Store, published: Path) -> None:
    named = {*store.datasets(), *store.sources(), *store.failures()["dataset"].to_pylist()}
    if own := sorted(named - dataset_cards().keys()):
        raise BenchError(
            f"The results in {published} are published, so only datasets that have cards go "
            f"there, and {own[0]!r} in {store.root} is not one. Nothing was merged. Choose "
            f"another folder, such as --results {PRIVATE}."
        )
    for dataset, stored in store.read("jobs")[["dataset", "fingerprint"]].to_numpy():
        # A track may add to a fingerprint, after a hyphen.
        if (pinned := dataset_cards()[dataset].fingerprint) not in (None, stored.split("-")[0]):
            raise BenchError(
                f"{dataset!r} in {store.root} is other data than its card describes: its "
                f"fingerprint is {stored}, not {pinned}. Nothing was merged."
            )


def _refuse_other_versions(dataset: str, records: dict[Store, Record]) -> None:
    (first, own), *others = records.items()
    for column, meaning in [("protocol", "another protocol"), ("fingerprint", "other data")]:
        for store, other in others:
            if other[column] != own[column]:
                raise BenchError(
                    f"The results of {dataset!r} in {first.root} are of {meaning} than those in "
                    f"{store.root}: {column} {own[column]}, against {other[column]}. Nothing was "
                    f"merged. Move {first.folder / dataset} or {store.folder / dataset} away."
                )


def _datasets(stores: list[Store]) -> Iterator[tuple[str, dict[Store, Rows]]]:
    """One at a time, each with its rows in every store that has a finished job of it."""
    holders = defaultdict(list)
    for store in stores:
        for dataset in store.datasets():
            holders[dataset].append(store)
    for dataset in sorted(holders):
        rows = {store: store.rows(dataset) for store in holders[dataset]}
        if finished := {store: each for store, each in rows.items() if len(each["jobs"])}:
            yield dataset, finished


def _merge_track(stores: list[Store]) -> Merged:
    target, merged = stores[-1], Merged()
    _merge_sources(stores)
    with target.locked():
        failures = [record for store in stores for record in store.failures().to_pylist()]
        standing: dict[tuple, Record] = {}
        for dataset, rows in _datasets(stores):
            copies = [copy for store, each in rows.items() for copy in _copies(store, each)]
            kept = _kept(copies, target)
            failures += [copy.record for copy in copies if copy.failed]
            standing |= {slot: copy.record for slot, copy in kept.items()}
            if added := [copy for copy in kept.values() if copy.store != target]:
                merged.backups += _back_up(target, dataset, copies, kept)
                target.put(_rows_of(added, rows))
                merged.added += [copy.record for copy in added]
        target.set_failures(_failed_reruns(failures, standing), in_place_of=target.failures())
    return merged


def _merge_sources(stores: list[Store]) -> None:
    """A dataset keeps the record of its file. That of a folder which has its results is best."""
    target = stores[-1]
    recorded, chosen = target.sources(), {}
    for store in stores:
        with_results = store.datasets()
        for dataset, source in store.sources().items():
            if dataset in with_results or dataset not in chosen:
                chosen[dataset] = source
    for dataset, source in chosen.items():
        if source != recorded.get(dataset):
            target.record_source(dataset, source, in_place_of=recorded.get(dataset))


def _copies(store: Store, rows: Rows) -> list[_Copy]:
    scores = values_of(rows["scores"], rows["repeats"]).select(["job", "status"]).to_pydict()
    values = Counter(job for job, status in zip(*scores.values(), strict=True) if status == "ok")
    repeats = Counter(rows["repeats"]["job"].to_pylist())
    records = rows["jobs"].to_pylist()
    return [_Copy(each, store, values[each["job"]], repeats[each["job"]]) for each in records]


def _slot(record: Record) -> tuple:
    return tuple(record[column] for column in SLOT)


def _when(record: Record) -> tuple:
    """The id settles ties, so that the order in which folders are named never matters."""
    return record["finished"], record["job"]


def _kept(copies: list[_Copy], target: Store) -> dict[tuple, _Copy]:
    """The job that ends up in each slot. Of equal copies, it is the target's own."""
    kept: dict[tuple, _Copy] = {}
    for copy in sorted(copies, key=lambda copy: (_when(copy.record), copy.store == target)):
        slot = _slot(copy.record)
        if slot not in kept or copy.displaces(kept[slot]):
            kept[slot] = copy
    return kept


def _rows_of(copies: list[_Copy], rows: dict[Store, Rows]) -> Rows:
    jobs = defaultdict(list)
    for copy in copies:
        jobs[copy.store].append(copy.record["job"])
    parts = [
        {name: rows[store][name] for name in OF_DATASET}
        | {name: of_jobs(rows[store][name], own) for name in OF_JOBS}
        for store, own in jobs.items()
    ]
    return joined([{name: table for name, table in part.items() if len(table)} for part in parts])


def _back_up(
    target: Store, dataset: str, copies: list[_Copy], kept: dict[tuple, _Copy]
) -> list[Path]:
    """The target alone may hold a success that is about to be replaced by another job."""
    replaced = [
        copy.record["job"]
        for copy in copies
        if copy.store == target
        and copy.values
        and not copy.failed
        and kept[_slot(copy.record)].record["job"] != copy.record["job"]
    ]
    if not replaced:
        return []
    backup = target.root / "superseded" / target.track / f"{dataset}-with-{replaced[0]}"
    return [shutil.copytree(target.folder / dataset, backup, dirs_exist_ok=True)]


def _failed_reruns(failures: list[Record], standing: dict[tuple, Record]) -> pa.Table:
    """Each slot's latest failure, if it is of another job than the one kept, and came after it."""
    latest = {_slot(record): record for record in sorted(failures, key=_when)}
    stand = [
        record
        for slot, record in latest.items()
        if not (kept := standing.get(slot))
        or (record["job"] != kept["job"] and record["finished"] >= kept["finished"])
    ]
    return pa.Table.from_pylist(stand, FAILURES)
