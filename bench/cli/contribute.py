"""`bench export`, `submit`, `check`, `verify` and `review`."""

from __future__ import annotations

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.options import CONTRIBUTIONS, RESULTS, Contributions, Results
from bench.cli.output import say, warn
from bench.cli.rank import combined_boards, show_board
from bench.errors import BenchError, unknown

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bench.contributions.problems import Problem


class Kind(StrEnum):
    zero_shot = "zero-shot"
    integration = "integration"


def _valid_id(method: str) -> str:
    from bench.contributions.names import valid_id

    try:
        return valid_id(method)
    except ValueError as error:
        raise BenchError(f"{error}.") from None


Id = Annotated[str, typer.Argument(metavar="ID", callback=_valid_id, help="Such as my-method.")]

_EMBEDDINGS = "Holds <dataset>.h5ad, .parquet or .csv files."


def export(
    dataset: Annotated[str, typer.Argument(help="See: bench list datasets")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="An .h5ad file, or .mtx for R.")
    ],
) -> None:
    """Write the counts that a contributor must embed, with batches and no cell types."""
    from bench.contributions.export import export_dataset

    say(f"Wrote {', '.join(map(str, export_dataset(dataset, out)))}")


def submit(
    method: Id,
    embeddings: Annotated[Path, typer.Option(metavar="DIR", help=_EMBEDDINGS)],
    name: Annotated[str | None, typer.Option(help="Needed the first time.")] = None,
    kind: Annotated[
        Kind | None,
        typer.Option("--type", help="Needed the first time. Only integration sees the batches."),
    ] = None,
    contributions: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where to write the folder ID.")
    ] = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """Score your embeddings, show where they would rank, and write the files to contribute."""
    from bench.contributions.check import check
    from bench.contributions.submit import submit

    folder = contributions / method
    submit(folder, embeddings, name=name, kind=kind and kind.value, say=say)
    say(f"Wrote the card and scores in {folder}")
    combined = combined_boards(results, contributions)
    for board in combined.boards:
        if method in set(board.jobs["method"]):
            show_board(board, combined.badges)
    if method in combined.cards and combined.cards[method].saw.labels:
        say(f"{method} saw the labels, so the site shows it without a rank.")
    _show(check(contributions).problems[method])
    say(f"Next: fill in the card, run bench check, and open a pull request with {folder}")


def check(contributions: Contributions = CONTRIBUTIONS, results: Results = RESULTS) -> None:
    """Validate every contribution, and list all problems by file and line. It needs no data."""
    from bench.contributions.check import check, record_problems
    from bench.contributions.problems import errors_in

    if not contributions.is_dir():
        raise BenchError(f"There is no folder {contributions}. Run this in a Cellboard checkout.")
    checked = check(contributions)
    problems = [*checked.all_problems, *record_problems(checked, contributions, results)]
    _show(problems)
    errors = len(errors_in(problems))
    warnings = len(problems) - errors
    say(f"Contributions: {len(checked.problems)}. Errors: {errors}. Warnings: {warnings}.")
    if errors:
        raise typer.Exit(1)


def verify(
    method: Id,
    embeddings: Annotated[
        Path | None, typer.Option(metavar="DIR", help=f"{_EMBEDDINGS} Default: download them.")
    ] = None,
    other_machine: Annotated[
        bool,
        typer.Option(
            "--other-machine", help="Widen the tolerance of the metrics that a tie can move."
        ),
    ] = False,
    contributions: Contributions = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """Rescore a contribution's embeddings, and give it the rescored badge if the scores agree."""
    from bench.contributions.check import check
    from bench.contributions.problems import refuse
    from bench.contributions.records import verified_folder
    from bench.contributions.verify import verify

    checked = check(contributions)
    if method not in checked.problems:
        raise unknown("contribution", method, checked.problems)
    refuse(f"{method} doesn't pass the check.", checked.problems[method])
    record = verify(checked.sound[method], results, embeddings, wide=other_machine, say=say)
    say(f"Verified {method}: the largest difference is {record.largest_difference:.2g}.")
    say(f"Commit {verified_folder(results, method)} to publish the rescored values.")


def review(
    proposed: Annotated[
        Path,
        typer.Argument(exists=True, file_okay=False, help="The proposed contributions folder."),
    ],
    changed: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The output of: git diff --name-only --no-renames -z"),
    ],
    contributions: Contributions = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """For a pull request: refuse changes outside one folder, and print the rank changes."""
    from bench.contributions.check import check
    from bench.contributions.problems import refuse
    from bench.contributions.review import rank_changes, touched_contribution
    from bench.contributions.rows import combine

    paths = [os.fsdecode(path) for path in changed.read_bytes().split(b"\0") if path]
    method, checked = touched_contribution(paths), check(proposed)
    refuse(f"{method!r} doesn't pass the check.", checked.problems.get(method or "", []))
    before = combine(results, check(contributions).sound.values())
    say(rank_changes(before, combine(results, checked.sound.values()), method))


def _show(problems: Iterable[Problem]) -> None:
    for problem in sorted(problems):
        warn(str(problem))
