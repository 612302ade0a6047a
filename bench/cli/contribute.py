"""`bench export`, `submit`, `check`, `verify` and `review`."""

from __future__ import annotations

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.options import DEFAULT_TRACK, TrackName
from bench.errors import BenchError, known
from bench.terminal.options import CONTRIBUTIONS, RESULTS, Contributions, Results
from bench.terminal.output import say, warn
from bench.track import tracks

if TYPE_CHECKING:
    from collections.abc import Iterable

    from bench.contributions.problems import Problem


class ContributedType(StrEnum):
    zero_shot = "zero-shot"
    integration = "integration"
    unsupervised = "unsupervised"
    supervised = "supervised"


def _valid_id(method: str) -> str:
    from bench.contributions.names import valid_id

    try:
        return valid_id(method)
    except ValueError as error:
        raise BenchError(f"{error}.") from None


Id = Annotated[str, typer.Argument(metavar="ID", callback=_valid_id, help="Such as my-method.")]

_EMBEDDINGS = "Holds <dataset>.h5ad, .parquet or .csv files."
_OPEN_TRACKS = "|".join(track.name for track in tracks().values() if track.contribution)


def export(
    dataset: Annotated[str, typer.Argument(help="See: bench list datasets")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="An .h5ad file, or .mtx for R.")
    ],
    track: Annotated[
        TrackName, typer.Option(metavar=_OPEN_TRACKS, help="For selectors, only the reference.")
    ] = DEFAULT_TRACK,
    labels: Annotated[
        bool, typer.Option("--labels", help="Add the reference's, for a supervised selector.")
    ] = False,
) -> None:
    """Write the counts that a contributor embeds or selects genes on, with their batches."""
    from bench.contributions.export import export_dataset
    from bench.contributions.rules import rules_by_track

    if not (rules := rules_by_track().get(track)):
        raise BenchError(f"The {track} track takes no contributions.")
    files = export_dataset(dataset, out, rules, labels=labels)
    say(f"Wrote {', '.join(map(str, files))}")
    if labels:
        say("A selector that uses these labels is submitted with --type supervised.")


def submit(
    method: Id,
    embeddings: Annotated[Path | None, typer.Option(metavar="DIR", help=_EMBEDDINGS)] = None,
    genes: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Holds <dataset>.txt, .csv, .tsv or .parquet gene lists."),
    ] = None,
    name: Annotated[str | None, typer.Option(help="Needed the first time.")] = None,
    kind: Annotated[
        ContributedType | None,
        typer.Option(
            "--type",
            metavar="TYPE",
            help="Needed the first time. Embeddings: zero-shot, or integration if it saw the "
            "batches. Genes: unsupervised, or supervised if it saw the labels.",
        ),
    ] = None,
    route: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Repeatable: symphony (the default), scvi or scanvi."),
    ] = None,
    contributions: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where to write the folder ID.")
    ] = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """Score your embeddings or gene lists, show their rank, and write the files to contribute."""
    from bench.contributions.check import check
    from bench.contributions.placing import placing_of
    from bench.contributions.rows import with_contributions
    from bench.contributions.rules import rules_by_track
    from bench.contributions.submit import submit
    from bench.results.load import load_results

    if not (source := embeddings or genes) or (embeddings and genes):
        raise BenchError("Name one folder: --embeddings for a method, or --genes for a selector.")
    folder = contributions / method
    rules = next(each for each in rules_by_track().values() if each.lists_genes == bool(genes))
    submit(folder, source, rules, name=name, kind=kind and kind.value, routes=route or ())
    say(f"Wrote the contribution in {folder}")
    checked = check(contributions, results)
    combined = with_contributions(load_results(results, rules.track), checked.sound.values())
    if remark := combined.remarks.get(method):
        warn(remark)
    if method in combined.badges:
        placing_of(rules.track).show(combined, method)
    _show(checked.problems[method])
    if method in checked.sound and checked.sound[method].flagged:
        warn(
            f"{method} is flagged, so it will take no position. If it saw the cell types, say so "
            "under saw.labels on its card."
        )
    say(f"Next: fill in the card, run bench check, and open a pull request with {folder}")


def check(contributions: Contributions = CONTRIBUTIONS, results: Results = RESULTS) -> None:
    """Validate every contribution, and list all problems by file and line. It needs no data."""
    from bench.contributions.check import check, record_problems
    from bench.contributions.problems import errors_in

    if not contributions.is_dir():
        raise BenchError(f"There is no folder {contributions}. Run this in a Cellboard checkout.")
    checked = check(contributions, results)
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
        typer.Option("--other-machine", help="Widen the tolerance of what rounding can move."),
    ] = False,
    contributions: Contributions = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """Rescore and audit a contribution, and give it the rescored badge if the scores agree."""
    from bench.contributions.check import check
    from bench.contributions.problems import Weight, refuse
    from bench.contributions.records import verified_folder
    from bench.contributions.verify import verify

    checked = check(contributions, results)
    known("contribution", method, checked.problems)
    refuse(f"{method} doesn't pass the check.", checked.problems[method])
    contribution = checked.sound[method]
    source = contributions / method if contribution.genes else embeddings
    record = verify(contribution, results, source, wide=other_machine)
    say(f"Verified {method}: the largest difference is {record.largest_difference:.2g}.")
    rescored = check(contributions, results).sound[method]
    for finding in rescored.findings:
        (say if finding.weight is Weight.NOTE else warn)(finding.text)
    if rescored.flagged:
        warn(f"{method} is flagged, so it takes no position.")
    say(f"Commit {verified_folder(results, method)} to publish the rescored values.")


def review(
    proposed: Annotated[
        Path,
        typer.Argument(
            exists=True,
            file_okay=False,
            help="The proposed contributions folder. Proposed results are read from beside it.",
        ),
    ],
    changed: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The output of: git diff --name-only --no-renames -z"),
    ],
    contributions: Contributions = CONTRIBUTIONS,
    results: Results = RESULTS,
) -> None:
    """For a pull request: refuse changes outside one folder, and print doubts and rank changes."""
    from bench.contributions.check import check
    from bench.contributions.problems import refuse
    from bench.contributions.review import (
        contribution_summary,
        results_summary,
        touched_contribution,
        touches_results,
    )

    paths = [os.fsdecode(path) for path in changed.read_bytes().split(b"\0") if path]
    method, before = touched_contribution(paths), check(contributions, results)
    if touches_results(paths):
        if not (new_results := proposed.parent / "results").is_dir():
            raise BenchError(f"The pull request changes results, and there is no {new_results}.")
        checked = before, check(proposed, new_results)
        say(results_summary(paths, (results, new_results), checked))
    else:
        after = check(proposed, results)
        refuse(f"{method!r} doesn't pass the check.", after.problems.get(method or "", []))
        say(contribution_summary(results, before, after, method or ""))


def _show(problems: Iterable[Problem]) -> None:
    for problem in sorted(problems):
        warn(str(problem))
