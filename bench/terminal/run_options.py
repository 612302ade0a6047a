"""The arguments that every track's run takes."""

from typing import Annotated

import typer

Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Jobs at a time. Default: one per core.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Send the jobs to this Dask scheduler's workers."),
]
Timeout = Annotated[
    float | None,
    # The system's clock for waits ends at 24 days.
    typer.Option(min=0.001, max=2_000_000, metavar="SECONDS", help="The limit for each job."),
]
RetryFailed = Annotated[bool, typer.Option("--retry-failed", help="Run failed jobs again.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only list what would run.")]
