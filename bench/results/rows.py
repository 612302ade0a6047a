"""A dataset's stored rows in memory: making, choosing and ordering them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.results.schema import SLOT, TABLES, Job, Outcome

Rows = dict[str, pa.Table]
"""By the table's name."""

OF_DATASET = [name for name, schema in TABLES.items() if "job" not in schema.names]
"""The tables that describe the dataset, and outlast any one job."""
OF_JOBS = [*(name for name in TABLES if name not in (*OF_DATASET, "jobs")), "jobs"]
"""The others, in the order in which they are written."""


def rows_of(job: Job, outcome: Outcome) -> Rows:
    """Of a job that has just ended."""
    now = pd.Timestamp(datetime.now(UTC)).floor("ms")
    ending = {"status": outcome.status, "note": outcome.note, "finished": now}
    frames = outcome.tables | {"jobs": pd.DataFrame([outcome.provenance | ending])}
    return {name: _as_table(frame, TABLES[name], job) for name, frame in frames.items()}


def _as_table(rows: pd.DataFrame, schema: pa.Schema, job: Job) -> pa.Table:
    given = dict(rows.items()) | {key: [own] * len(rows) for key, own in asdict(job).items()}
    columns = [
        pa.array(given.get(field.name, [None] * len(rows)), field.type, from_pandas=True)
        for field in schema
    ]
    return pa.table(columns, schema=schema)


def joined(parts: Sequence[Rows]) -> Rows:
    """The parts hold different slots. Where several describe the dataset, the last holds."""
    latest = {name: table for part in parts for name, table in part.items()}
    return latest | {
        name: pa.concat_tables(part[name] for part in parts if name in part)
        for name in OF_JOBS
        if name in latest
    }


def jobs_in(records: pa.Table) -> list[Job]:
    return [Job(**row) for row in records.select(list(Job.__annotations__)).to_pylist()]


def of_jobs(table: pa.Table, jobs: Iterable[str]) -> pa.Table:
    return table.filter(pc.is_in(table["job"], pa.array(jobs, pa.string())))


def values_of(scores: pa.Table, repeats: pa.Table) -> pa.Table:
    """The slot, job and status of each score, and of each value of a job that is one repeat."""
    own = repeats.filter(pc.invert(pc.is_in(repeats["job"], scores["job"].unique())))
    return pa.concat_tables(table.select([*SLOT, "job", "status"]) for table in (scores, own))


def is_in_slots(table: pa.Table, records: pa.Table) -> pa.ChunkedArray:
    return pc.is_in(_slots(table), _slots(records).combine_chunks())


def without_slots(table: pa.Table, records: pa.Table) -> pa.Table:
    return table.filter(pc.invert(is_in_slots(table, records)))


def _slots(table: pa.Table) -> pa.ChunkedArray:
    """Each row's slot as one text."""
    columns = [table[column].cast(pa.string()) for column in SLOT]
    return pc.binary_join_element_wise(*columns, "\0", null_handling="replace")


def in_order(*tables: pa.Table) -> pa.Table:
    """As one. The sort is stable, so a file doesn't depend on the order in which jobs finish."""
    return pa.concat_tables(tables).sort_by([(column, "ascending") for column in SLOT])
