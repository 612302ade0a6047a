"""The stored format: which tables a dataset's folder holds, and their columns."""

from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd
import pyarrow as pa

FORMAT_VERSION = 1
FORMAT_KEY = b"cellboard.format"

Status = Literal["ok", "undefined", "failed"]

_TEXT, _WHOLE, _REAL = pa.string(), pa.int64(), pa.float64()

# A folder keeps one job for each value of these. Only the gene-selection tracks use the last three.
SLOT = {
    "track": _TEXT,
    "dataset": _TEXT,
    "method": _TEXT,
    "route": _TEXT,
    "n_genes": _WHOLE,
    "design": _TEXT,
}

_COLUMNS = {
    "scores": SLOT
    | {"seed": _WHOLE, "metric": _TEXT, "value": _REAL, "status": _TEXT, "note": _TEXT}
    | {"job": _TEXT},
    # A job's scores on random samples, each of which has a `share` of the cells.
    "repeats": SLOT
    | {"repeat": _WHOLE, "share": _REAL, "metric": _TEXT, "value": _REAL, "status": _TEXT}
    | {"note": _TEXT, "job": _TEXT},
    "labels": SLOT | {"label": _TEXT, "metric": _TEXT, "value": _REAL, "job": _TEXT},
    "maps": SLOT
    | {"x": pa.float32(), "y": pa.float32(), "label": _TEXT, "batch": _TEXT, "job": _TEXT},
    "genes": SLOT | {"genes": pa.list_(_TEXT), "job": _TEXT},
    "candidates": SLOT | {"k": _WHOLE, "runs": _WHOLE, "rpac": _REAL, "job": _TEXT},
    "host_genes": {
        "track": _TEXT,
        "dataset": _TEXT,
        "gene": _TEXT,
        "host_mean": pa.float32(),
        "host_zero_fraction": _REAL,
        "region": _TEXT,
    },
    "composition": {
        "track": _TEXT,
        "dataset": _TEXT,
        "label": _TEXT,
        "batch": _TEXT,
        "cells": _WHOLE,
    },
    "jobs": SLOT
    | {
        "job": _TEXT,
        "method_name": _TEXT,
        "method_type": _TEXT,
        "fingerprint": _TEXT,
        "protocol": _WHOLE,
        "parameters": _TEXT,
        "status": _TEXT,
        "note": _TEXT,
        "libraries": _TEXT,
        "device": _TEXT,
        "threads": _WHOLE,
        "seconds": _REAL,
        "cpu_seconds": _REAL,
        "peak_memory_mb": _REAL,
        "scoring_seconds": _REAL,
        "finished": pa.timestamp("ms", tz="UTC"),
    },
}

TABLES = {
    name: pa.schema(columns, metadata={FORMAT_KEY: str(FORMAT_VERSION)})
    for name, columns in _COLUMNS.items()
}

# Beside the datasets' folders, a track's folder may hold these two.
FAILURES = TABLES["jobs"]
"""Jobs that failed where an earlier one had succeeded, and so were kept from taking its place."""
SOURCES = pa.schema({"dataset": _TEXT, "path": _TEXT, "options": _TEXT})


@dataclass(frozen=True)
class UserFile:
    """The user's file that a dataset was read from, and how."""

    path: str
    """Absolute."""
    options: dict[str, list[str]]
    """The values of each option that was given, such as `{"--batch": ["donor", "assay"]}`."""

    def arguments(self, *only: str) -> list[str]:
        """The options as a command takes them: all, or those that are named."""
        chosen = [name for name in self.options if name in only or not only]
        return [word for name in chosen for value in self.options[name] for word in (name, value)]


@dataclass(frozen=True)
class Job:
    """What is known of a job before it runs. The fields are columns of the jobs table."""

    job: str
    """A hash of everything that goes into it."""
    track: str
    dataset: str
    method: str
    method_name: str
    method_type: str
    fingerprint: str
    protocol: int
    parameters: str
    """JSON."""
    route: str | None = None
    n_genes: int | None = None
    design: str | None = None

    def __str__(self) -> str:
        return job_name(self)


def job_name(job: Any) -> str:
    """How a message names a `Job`, or a row of the jobs table."""
    size = f"{job.n_genes:.0f} genes" if pd.notna(job.n_genes) else None
    return " / ".join(filter(pd.notna, [job.dataset, job.method, job.route, size, job.design]))


@dataclass(frozen=True)
class Outcome:
    """What a job produced. The store adds the columns that the job itself gives."""

    tables: dict[str, pd.DataFrame]
    """By name; `scores` at least, or `repeats` for a job that is one repeat."""
    provenance: dict[str, Any] = field(default_factory=dict)
    """More columns of the jobs table."""
    from_cache: bool = False
    """Whether the embedding that was scored had been made earlier."""

    @property
    def values(self) -> pd.DataFrame:
        return self.tables["scores" if "scores" in self.tables else "repeats"]

    @property
    def status(self) -> Status:
        statuses = set(self.values["status"])
        return "failed" if "failed" in statuses else "ok" if "ok" in statuses else "undefined"

    @property
    def note(self) -> str:
        """Why the job is not ok, or else the method's own remark."""
        if self.status == "ok":
            return self.provenance.get("note", "")
        return self.values["note"][self.values["status"] == self.status].iloc[0]
