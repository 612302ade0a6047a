"""Reads and writes `<results>/<track>/<dataset>/<table>.parquet`."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import reduce
from pathlib import Path
from tempfile import TemporaryFile

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from bench.errors import BenchError, Unavailable
from bench.results.parquet import read_table, to_bytes
from bench.results.schema import FAILURES, SLOT, SOURCES, TABLES, Job, Outcome, UserFile, job_name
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
            # A job is finished once both its scores and its record are there.
            witnesses = self._paths("scores" if table == "jobs" else "jobs")
            finished = [job for path in witnesses for job in _read(path, ["job"])["job"].unique()]
            rows = rows.filter(pc.is_in(rows["job"], pa.array(finished, pa.string())))
        return rows.to_pandas()

    def read_all(self) -> dict[str, pd.DataFrame]:
        return {table: self.read(table) for table in TABLES}

    def sources(self) -> dict[str, UserFile]:
        """By dataset, for users' files. The first release recorded none."""
        rows = _read(self._folder / "sources.parquet").to_pylist()
        return {row["dataset"]: UserFile(row["path"], json.loads(row["options"])) for row in rows}

    def failed_reruns(self) -> pd.DataFrame:
        """The records of the failures that would have removed scores which are still stored."""
        failures = _read(self._folder / "failures.parquet")
        jobs = (Job(**row) for row in failures.select(list(Job.__annotations__)).to_pylist())
        stands = [any(self._at_stake(job)) for job in jobs]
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
        records = _read(self._folder / job.dataset / "jobs.parquet", ["fingerprint", "protocol"])
        stored = [self._shelf(job.dataset, **row) for row in records[:1].to_pylist()]
        own = self._shelf(job.dataset, job.fingerprint, job.protocol)
        return stored[0] if stored and stored != [own] else None

    def check_writable(self, datasets: Iterable[str]) -> None:
        with self._locked():
            for folder in filter(
                Path.exists, [self._folder, *map(self._folder.joinpath, datasets)]
            ):
                TemporaryFile(dir=folder).close()

    def record_source(
        self, dataset: str, source: UserFile, *, in_place_of: UserFile | None
    ) -> None:
        with self._locked():
            sources = self.sources()
            if sources.get(dataset) not in (source, in_place_of):
                raise BenchError(f"Another run has just taken the name {dataset!r}. Run again.")
            rows = [
                {"dataset": name, "path": each.path, "options": json.dumps(each.options)}
                for name, each in sorted((sources | {dataset: source}).items())
            ]
            _replace(self._folder / "sources.parquet", pa.Table.from_pylist(rows, SOURCES))

    def forget_failures(self, jobs: Iterable[Job]) -> None:
        """Drop the failed reruns of these jobs' slots."""
        if (self._folder / "failures.parquet").exists():
            with self._locked():
                for job in jobs:
                    self._set_failure(job, None)

    def write(self, job: Job, outcome: Outcome) -> None:
        """Store a job, in place of any earlier one in its slot, unless it failed and that didn't.

        No table is touched until all their successors are on disk, so a full one changes nothing.
        """
        with self._locked():
            if outcome.status != "failed" or not self._would_lose_scores(job, outcome):
                self._write_tables(job, outcome)
                self._set_failure(job, None)
            # The same job may have succeeded in another run, which had more time or memory.
            elif job.job not in set(self.read("jobs")["job"]):
                self._set_failure(job, outcome)

    @property
    def _folder(self) -> Path:
        return self.root / self.track

    def _paths(self, table: str) -> list[Path]:
        return sorted(self._folder.glob(f"*/{table}.parquet"))

    def _shelf(self, dataset: str, fingerprint: str, protocol: int) -> Path:
        return self.root / "superseded" / self.track / f"{dataset}-{fingerprint}-{protocol}"

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self._folder / ".lock"):
                yield
        except OSError as error:
            raise Unavailable(f"Can't write to {self._folder}: {error}") from error

    def _at_stake(self, job: Job) -> tuple[int, bool]:
        """How many values the job would displace, and whether they are a success of its slot's."""
        folder = self._folder / job.dataset
        scores, records = (_read(folder / f"{name}.parquet") for name in ("scores", "jobs"))
        scores = scores.filter(pc.is_in(scores["job"], records["job"].combine_chunks()))
        if self.shelf_for(job):
            return scores["status"].to_pylist().count("ok"), False
        statuses = scores.filter(pc.invert(_is_other_slot(scores, job)))["status"].to_pylist()
        return statuses.count("ok"), "ok" in statuses and "failed" not in statuses

    def _would_lose_scores(self, job: Job, failure: Outcome) -> bool:
        """A job that failed on some metrics alone still has values, which may be worth more."""
        values, is_success = self._at_stake(job)
        return is_success or values > (failure.tables["scores"]["status"] == "ok").sum()

    def _set_failure(self, job: Job, failure: Outcome | None) -> None:
        rows, had_one = _without_slot(self._folder, "failures", job)
        if failure:
            rows = _with_rows(rows, "jobs", _record(failure), job)
        if failure or had_one:
            _replace(self._folder / "failures.parquet", rows)

    def _write_tables(self, job: Job, outcome: Outcome) -> None:
        folder, staging = self._folder / job.dataset, self._folder / ".staging"
        home, moves = self._find_version(folder, job)
        try:
            staged = _stage(_revisions(home, job, outcome), staging)
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.rename(target)
            folder.mkdir(exist_ok=True)
            for name, file in staged:
                file.replace(folder / f"{name}.parquet")
        finally:
            shutil.rmtree(staging, ignore_errors=True)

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


def _record(outcome: Outcome) -> pd.DataFrame:
    ending = {"status": outcome.status, "note": outcome.note}
    finished = datetime.now(UTC).replace(microsecond=0)
    return pd.DataFrame([outcome.provenance | ending | {"finished": finished}])


def _revisions(folder: Path, job: Job, outcome: Outcome) -> list[tuple[str, pa.Table]]:
    """The tables that change, in the order to replace them.

    The slot's earlier record goes first and its new one comes last, so that wherever a write is
    cut off, no record vouches for another job's rows.
    """
    records, had_record = _without_slot(folder, "jobs", job)
    revisions = [("jobs", records)] if had_record else []
    # A table with no job column describes the dataset, and outlasts any one job.
    of_jobs = [name for name, schema in TABLES.items() if "job" in schema.names and name != "jobs"]
    for name in dict.fromkeys([*of_jobs, *outcome.tables]):
        others, had_rows = _without_slot(folder, name, job)
        if name in outcome.tables:
            revisions.append((name, _with_rows(others, name, outcome.tables[name], job)))
        elif had_rows:
            revisions.append((name, others))
    return [*revisions, ("jobs", _with_rows(records, "jobs", _record(outcome), job))]


def _without_slot(folder: Path, name: str, job: Job) -> tuple[pa.Table, bool]:
    """A table's rows of other slots, and whether it had any of the job's."""
    table = _read(folder / f"{name}.parquet")
    others = table.filter(_is_other_slot(table, job))
    return others, len(others) < len(table)


def _is_other_slot(table: pa.Table, job: Job) -> pa.ChunkedArray:
    differences = (
        table[column].is_valid()
        if own is None
        else pc.not_equal(table[column], own).fill_null(True)
        for column, own in asdict(job).items()
        if column in SLOT and column in table.column_names
    )
    return reduce(pc.or_, differences)


def _with_rows(table: pa.Table, name: str, rows: pd.DataFrame, job: Job) -> pa.Table:
    given = dict(rows.items()) | {key: [own] * len(rows) for key, own in asdict(job).items()}
    columns = [
        pa.array(given.get(field.name, [None] * len(rows)), field.type, from_pandas=True)
        for field in TABLES[name]
    ]
    table = pa.concat_tables([table, pa.table(columns, schema=TABLES[name])])
    # The sort is stable, so the file doesn't depend on the order in which jobs finish.
    return table.sort_by([(column, "ascending") for column in SLOT if column in table.column_names])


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
