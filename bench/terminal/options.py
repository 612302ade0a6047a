"""The arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bench.errors import BenchError
from bench.results.folders import PUBLISHED


class Axis(StrEnum):
    cells = "cells"
    genes = "genes"


def refuse_replacing(out: Path | None, *inputs: Path | None) -> None:
    for path in filter(None, inputs):
        if out and out.exists() and path.exists() and out.samefile(path):
            raise BenchError(f"--out would replace {path}, which is an input. Choose another name.")


def _writable_table(path: Path | None) -> Path | None:
    """Checked with the arguments, so that a long computation never ends in a bad file name."""
    if path and path.suffix.lower() not in (".csv", ".parquet"):
        raise typer.BadParameter("the name must end in .csv or .parquet.")
    return path


def _contributions_folder(path: Path) -> Path:
    """Outside a checkout there is no default folder, but one that was named must exist."""
    if path != CONTRIBUTIONS and not path.is_dir():
        raise typer.BadParameter(f"there is no folder {path}.")
    return path


RESULTS = PUBLISHED
CONTRIBUTIONS = Path("contributions")

Results = Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The results folder.")]
Contributions = Annotated[
    Path,
    typer.Option(
        metavar="DIR",
        file_okay=False,
        callback=_contributions_folder,
        help="The folder of community methods.",
    ),
]
OutTable = Annotated[
    Path | None,
    typer.Option(
        metavar="TABLE",
        dir_okay=False,
        callback=_writable_table,
        help="Also write the table to this .csv or .parquet file.",
    ),
]

# How to read a user's file.
CountsFile = Annotated[
    Path,
    typer.Argument(help="Raw counts: .h5ad, Zarr, 10x .h5, Matrix Market, .csv, .tsv or .parquet."),
]
_LABEL = typer.Option(metavar="KEY", help="The column of cell types.")
Label = Annotated[str | None, _LABEL]
NeededLabel = Annotated[str, _LABEL]
Batch = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY", help="The column of batches. Repeat it to combine several."),
]
Cells = Annotated[
    Path | None,
    typer.Option(metavar="TABLE", help="A table of cell ids with their labels and batches."),
]
Layer = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Where the counts are: a layer, X or raw. Default: the layer 'counts', X or raw.",
    ),
]
Rows = Annotated[
    Axis | None, typer.Option(help="What a count table's rows are, if its names don't show it.")
]
