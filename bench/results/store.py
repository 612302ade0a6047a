"""Reads and writes `<results>/<track>/<dataset>/<table>.parquet`."""

from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock

from bench.errors import BenchError
from bench.results.schema import FORMAT_KEY, FORMAT_VERSION, SLOT, TABLES, Job, Outcome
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
        rows = self._read_all(table)
        if "job" not in rows:
            return rows
        # A job is finished once both its scores and its record are there.
        witness = self._read_all("scores" if table == "jobs" else "jobs")
        return rows[rows["job"].isin(witness["job"])].reset_index(drop=True)

    def write(self, job: Job, outcome: Outcome) -> None:
        """Store a job, in place of any earlier one of the same method."""
        record = outcome.provenance | {
            "status": outcome.status,
            "note": outcome.note,
            "finished": datetime.now(UTC).replace(microsecond=0),
        }
        tables = outcome.tables | {"jobs": pd.DataFrame([record])}
        folder = self.root / self.track / job.dataset
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".lock"):
            self._switch_version(folder, job)
            # The record goes last, so that an interrupted write leaves the job unfinished.
            for name, rows in tables.items():
                _replace_rows(folder, name, rows.assign(**asdict(job)), job)

    def _read_all(self, table: str) -> pd.DataFrame:
        paths = sorted((self.root / self.track).glob(f"*/{table}.parquet"))
        return pa.concat_tables([TABLES[table].empty_table(), *map(_read, paths)]).to_pandas()

    def _switch_version(self, folder: Path, job: Job) -> None:
        """Shelve results of other data or another protocol, and take back any of this job's."""

        def shelf(fingerprint: str, protocol: int) -> Path:
            return self.root / "superseded" / self.track / f"{job.dataset}-{fingerprint}-{protocol}"

        wanted = shelf(job.fingerprint, job.protocol)
        if (folder / "jobs.parquet").exists():
            stored = _read(folder / "jobs.parquet").to_pylist()[0]
            current = shelf(stored["fingerprint"], stored["protocol"])
            if current != wanted:
                current.parent.mkdir(parents=True, exist_ok=True)
                folder.rename(current)
        if wanted.exists() and not folder.exists():
            wanted.rename(folder)


def _read(path: Path) -> pa.Table:
    try:
        with pq.ParquetFile(path) as file:
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise BenchError(f"{path} is not a readable Parquet table: {error}") from error
    version = (table.schema.metadata or {}).get(FORMAT_KEY)
    if version is None:
        raise BenchError(f"{path} has no format version, so Cellboard did not write it.")
    if int(version) > FORMAT_VERSION:
        raise BenchError(
            f"{path} is in format {int(version)}, and this Cellboard reads up to "
            f"{FORMAT_VERSION}. Upgrade Cellboard."
        )
    return table


def _replace_rows(folder: Path, name: str, rows: pd.DataFrame, job: Job) -> None:
    path, schema = folder / f"{name}.parquet", TABLES[name]
    absent = dict.fromkeys(set(schema.names) - set(rows))
    table = pa.Table.from_pandas(rows.assign(**absent), schema, preserve_index=False)
    slot = [column for column in SLOT if column in schema.names]
    if path.exists():
        earlier = _read(path)
        same_slot = pd.Series(True, range(len(earlier)))
        for column in slot:
            values, own = earlier[column].to_pandas(), getattr(job, column)
            same_slot &= values.isna() if own is None else values == own
        table = pa.concat_tables([earlier.filter(pa.array(~same_slot, pa.bool_())), table])
    # The sort is stable, so the file doesn't depend on the order in which jobs finish.
    table = table.sort_by([(column, "ascending") for column in slot])
    with replacing(path) as scratch:
        pq.write_table(table.replace_schema_metadata(schema.metadata), scratch, compression="zstd")
