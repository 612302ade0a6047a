"""The arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Track(StrEnum):
    embedding = "embedding"


def _writable_table(path: Path | None) -> Path | None:
    """Checked with the arguments, so that a long computation never ends in a bad file name."""
    if path and path.suffix.lower() not in (".csv", ".parquet"):
        raise typer.BadParameter("the name must end in .csv or .parquet.")
    return path


RESULTS = Path("results")

Results = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The results folder.")]
Batch = Annotated[str | None, typer.Option(metavar="KEY", help="The file's column of batches.")]
OutTable = Annotated[
    Path | None,
    typer.Option(
        metavar="TABLE",
        dir_okay=False,
        callback=_writable_table,
        help="Also write the table to this .csv or .parquet file.",
    ),
]
