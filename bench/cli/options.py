"""The arguments of the commands that read any track's results."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bench.results.folders import PRIVATE, PUBLISHED
from bench.track import tracks

TrackName = StrEnum("TrackName", list(tracks()))  # type: ignore[misc]
DEFAULT_TRACK = next(iter(TrackName))

ResultsToRead = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        file_okay=False,
        help=f"The results folder. Default: {PUBLISHED}, or {PRIVATE} if only that has results.",
    ),
]
