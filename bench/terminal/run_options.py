"""The arguments that every track's run takes."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from bench.results.folders import PRIVATE, PUBLISHED
from bench.terminal.options import Batch, Cells, Label, Layer, Rows

MOST_SHARDS = 10_000


@dataclass(frozen=True)
class Shard:
    number: int
    count: int


def _as_shard(text: str) -> Shard:
    match = re.fullmatch(r"\s*0*(\d{1,9})\s*/\s*0*(\d{1,9})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= MOST_SHARDS:
        raise typer.BadParameter(
            f"{text!r} is not I/N, such as 2/8. I goes from 1 to N, and N up to {MOST_SHARDS:,}."
        )
    return Shard(int(match[1]), int(match[2]))


@dataclass(frozen=True)
class RunOptions:
    label: Label = None
    batch: Batch = None
    cells: Cells = None
    layer: Layer = None
    rows: Rows = None
    results: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            file_okay=False,
            help=f"The results folder. Default: {PRIVATE} for your own files, methods or weights, "
            f"and otherwise {PUBLISHED}.",
        ),
    ] = None
    jobs: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Jobs at a time. Default: one per core, if they fit."
        ),
    ] = None
    shard: Annotated[
        Shard | None,
        typer.Option(
            parser=_as_shard,
            metavar="I/N",
            help="Run only the Ith of N fixed shares of the jobs. `bench merge` joins the results.",
        ),
    ] = None
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Send the jobs to this Dask scheduler's workers."),
    ] = None
    timeout: Annotated[
        float | None,
        # The system can't wait for longer than 24 days.
        typer.Option(min=0.001, max=2_000_000, metavar="SECONDS", help="The limit for each job."),
    ] = None
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Run failed jobs again.")] = (
        False
    )
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would run.")] = False


def with_run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command all of these options, which it gets as its first argument."""
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    shared = inspect.signature(RunOptions).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(RunOptions(**{name: arguments.pop(name) for name in shared}), **arguments)

    # Typer reads a command's options from these two.
    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in [*own, *shared.values()]}
    return run


def repeatable(metavar: str, text: str, *names: str, least: int | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"Repeatable. {text}", min=least)
