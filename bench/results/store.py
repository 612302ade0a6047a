"""Reads and writes `<results>/<track>/<dataset>/<table>.parquet`."""

import json
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryFile

import pandas as pd
import pyarrow as pa
from filelock import FileLock

from bench.errors import BenchError, Unavailable
from bench.results.parquet import read_table, to_bytes
from bench.results.rows import (
    OF_DATASET,
    OF_JOBS,
    Rows,
    in_order,
    is_in_slots,
    jobs_in,
    joined,
    of_jobs,
    rows_of,
    values_of,
    without_slots,
)
from bench.results.schema import FAILURES, SOURCES, TABLES, Job, Outcome, UserFile, job_name
from bench.storage import replacing


@dataclass(frozen=True)
class Store:
    """One track's tables in a results folder.

    A dataset's folder only ever holds one fingerprint and one protocol version, so its scores
    can always be ranked together.
    """

    root: Path
    track: str

    def read(self, table: str) -> pd.DataFrame:
        """A table over all datasets, with the rows of finished jobs only."""
        rows = pa.concat_tables([TABLES[table].empty_table(), *map(_read, self._paths(table))])
        if "job" in rows.column_names:
            # A job is finished once both its values and its record are there.
            names = ("scores", "repeats") if table == "jobs" else ("jobs",)
            witnesses = [path for name in names for path in self._paths(name)]
            finished = [job for path in witnesses for job in _read(path, ["job"])["job"].unique()]
            rows = of_jobs(rows, finished)
        return rows.to_pandas()

    def read_all(self) -> dict[str, pd.DataFrame]:
        return {table: self.read(table) for table in TABLES}

    def datasets(self) -> list[str]:
        return [path.parent.name for path in self._paths("jobs")]

    def rows(self, dataset: str) -> Rows:
        """One dataset's tables as they are stored, less the records that have no values."""
        rows = {name: _read(self.folder / dataset / f"{name}.parquet") for name in TABLES}
        values = values_of(rows["scores"], rows["repeats"])
        return rows | {"jobs": of_jobs(rows["jobs"], values["job"].unique())}

    def failures(self) -> pa.Table:
        return _read(self.folder / "failures.parquet")

    def sources(self) -> dict[str, UserFile]:
        """By dataset, for users' files. The first release recorded none."""
        rows = _read(self.folder / "sources.parquet").to_pylist()
        return {row["dataset"]: UserFile(row["path"], json.loads(row["options"])) for row in rows}

    def failed_reruns(self) -> pd.DataFrame:
        """The records of the failures that would have removed scores which are still stored."""
        failures = self.failures()
        stands = [any(self._at_stake(job)) for job in jobs_in(failures)]
        return failures.filter(pa.array(stands, pa.bool_())).to_pandas()

    def stale_warnings(self) -> list[str]:
        """For whoever shows the scores: those that a later run failed to bring up to date."""
        return [
            f"{job_name(job)}: the latest run failed, so the scores shown are from an earlier "
            f"one, with other data, code or settings. The failure: {job.note}"
            for job in self.failed_reruns().itertuples()
        ]

    def shelf_for(self, job: Job) -> Path | None:
        """Where its dataset's results will go, if they are of other data or another protocol."""
        records = _read(self.folder / job.dataset / "jobs.parquet", ["fingerprint", "protocol"])
        stored = [self._shelf(job.dataset, **row) for row in records[:1].to_pylist()]
        own = self._shelf(job.dataset, job.fingerprint, job.protocol)
        return stored[0] if stored and stored != [own] else None

    def check_writable(self, datasets: Iterable[str]) -> None:
        with self.locked():
            for folder in filter(Path.exists, [self.folder, *map(self.folder.joinpath, datasets)]):
                TemporaryFile(dir=folder).close()

    def record_source(
        self, dataset: str, source: UserFile, *, in_place_of: UserFile | None
    ) -> None:
        with self.locked():
            sources = self.sources()
            if sources.get(dataset) not in (source, in_place_of):
                raise BenchError(f"Another run has just taken the name {dataset!r}. Run again.")
            rows = [
                {"dataset": name, "path": each.path, "options": json.dumps(each.options)}
                for name, each in sorted((sources | {dataset: source}).items())
            ]
            _replace(self.folder / "sources.parquet", pa.Table.from_pylist(rows, SOURCES))

    def forget_failures(self, jobs: Iterable[Job]) -> None:
        """Drop the failed reruns of these jobs' slots."""
        if (self.folder / "failures.parquet").exists():
            with self.locked():
                slots = pa.Table.from_pylist(list(map(asdict, jobs)), FAILURES)
                self.set_failures(FAILURES.empty_table(), in_place_of=slots)

    def write(self, job: Job, outcome: Outcome) -> None:
        self.write_all([(job, outcome)])

    def write_all(self, ended: Iterable[tuple[Job, Outcome]]) -> None:
        """Store each job in place of its slot's earlier one, unless it failed and that didn't.

        Jobs of different slots cost little more than one, since a write replaces whole tables.
        """
        versions: dict[tuple, list[Rows]] = defaultdict(list)
        with self.locked():
            for job, outcome in ended:
                rows = rows_of(job, outcome)
                if outcome.status != "failed" or not self._would_lose_scores(job, outcome):
                    versions[job.dataset, job.fingerprint, job.protocol].append(rows)
                # The same job may have succeeded in another run, which had more time or memory.
                elif job.job not in set(self.read("jobs")["job"]):
                    self.set_failures(rows["jobs"], in_place_of=rows["jobs"])
            for rows in map(joined, versions.values()):
                self.put(rows)
                self.set_failures(FAILURES.empty_table(), in_place_of=rows["jobs"])

    def put(self, rows: Rows) -> None:
        """With the lock held: store jobs of one dataset in place of those in their slots.

        No table is touched until all their successors are on disk, so a full one changes nothing.
        """
        job = jobs_in(rows["jobs"][:1])[0]
        folder, staging = self.folder / job.dataset, self.folder / ".staging"
        home, moves = self._find_version(folder, job)
        try:
            staged = _stage(_revisions(home, rows), staging)
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.rename(target)
            folder.mkdir(exist_ok=True)
            for name, file in staged:
                file.replace(folder / f"{name}.parquet")
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def set_failures(self, records: pa.Table, *, in_place_of: pa.Table) -> None:
        """With the lock held: keep these failed reruns, and drop those of the given slots."""
        stored = _read(path := self.folder / "failures.parquet")
        revised = in_order(without_slots(stored, in_place_of), records)
        if not revised.equals(stored):
            _replace(path, revised)

    @property
    def folder(self) -> Path:
        return self.root / self.track

    def _paths(self, table: str) -> list[Path]:
        return sorted(self.folder.glob(f"*/{table}.parquet"))

    def _shelf(self, dataset: str, fingerprint: str, protocol: int) -> Path:
        return self.root / "superseded" / self.track / f"{dataset}-{fingerprint}-{protocol}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                yield
        except OSError as error:
            raise Unavailable(f"Can't write to {self.folder}: {error}") from error

    def _at_stake(self, job: Job) -> tuple[int, bool]:
        """How many values the job would displace, and whether they are a success of its slot's."""
        folder = self.folder / job.dataset
        records, *values = (_read(folder / f"{n}.parquet") for n in ("jobs", "scores", "repeats"))
        scores = of_jobs(values_of(*values), records["job"].unique())
        if self.shelf_for(job):
            return scores["status"].to_pylist().count("ok"), False
        slot = pa.Table.from_pylist([asdict(job)], FAILURES)
        statuses = scores.filter(is_in_slots(scores, slot))["status"].to_pylist()
        return statuses.count("ok"), "ok" in statuses and "failed" not in statuses

    def _would_lose_scores(self, job: Job, failure: Outcome) -> bool:
        """A job that failed on some metrics alone still has values, which may be worth more."""
        values, is_success = self._at_stake(job)
        return is_success or values > (failure.values["status"] == "ok").sum()

    def _find_version(self, folder: Path, job: Job) -> tuple[Path, list[tuple[Path, Path]]]:
        """Where the tables of the job's data and protocol are, and the moves that bring them to
        `folder` and shelve any others."""
        wanted = self._shelf(job.dataset, job.fingerprint, job.protocol)
        take_back = [(wanted, folder)] if wanted.exists() else []
        if not folder.exists():
            return wanted, take_back
        if not (shelf := self.shelf_for(job)):
            return folder, []
        if shelf.exists():
            raise BenchError(
                f"{folder} holds results of other data or another protocol, and can't be shelved "
                f"because {shelf} exists. Move one of the two away."
            )
        return wanted, [(folder, shelf), *take_back]


def _read(path: Path, columns: list[str] | None = None) -> pa.Table:
    """A table that was never written is an empty one."""
    schema = (TABLES | {"failures": FAILURES, "sources": SOURCES})[path.stem]
    return read_table(path, schema, columns) if path.exists() else schema.empty_table()


def _replace(path: Path, table: pa.Table) -> None:
    if not len(table):
        path.unlink()
        return
    with replacing(path) as scratch:
        scratch.write_bytes(to_bytes(table))


def _revisions(folder: Path, rows: Rows) -> list[tuple[str, pa.Table]]:
    """The tables that change, in the order to replace them.

    The slots' earlier records go first and their new ones come last, so that wherever a write is
    cut off, no record vouches for another job's rows.
    """
    revisions = [(name, rows[name]) for name in OF_DATASET if name in rows]
    for name in OF_JOBS:
        stored = _read(folder / f"{name}.parquet")
        others = without_slots(stored, rows["jobs"])
        had_rows = len(others) < len(stored)
        if name in rows or had_rows:
            revisions.append((name, in_order(others, rows.get(name, others[:0]))))
        if name == "jobs" and had_rows:
            revisions.insert(0, (name, others))
    return revisions


def _stage(revisions: list[tuple[str, pa.Table]], staging: Path) -> list[tuple[str, Path]]:
    staging.mkdir(exist_ok=True)
    staged = []
    for step, (name, table) in enumerate(revisions):
        path = staging / str(step)
        with path.open("wb") as written:
            written.write(to_bytes(table))
            written.flush()
            os.fsync(written.fileno())
        staged.append((name, path))
    return staged
