"""`bench merge`."""

from pathlib import Path
from typing import Annotated

import typer

from bench.terminal.output import say


def merge(
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...", exists=True, file_okay=False, help="Results folders, only read."
        ),
    ],
    results: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="The folder to add their jobs to.")
    ],
) -> None:
    """Join results folders, such as those of a run's shards. It is safe to repeat."""
    from bench.results.merge import merge

    for track, merged in merge(folders, results).items():
        say(f"New {track} jobs in {results}: {merged.tally}.")
        for backup in merged.backups:
            say(f"Later jobs replaced some stored scores. The earlier ones are kept in {backup}.")
