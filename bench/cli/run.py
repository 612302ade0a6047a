"""`bench run`: a command for each track."""

from pkgutil import resolve_name

import typer

from bench.track import tracks

app = typer.Typer(
    help="Compute the results that a folder lacks. An interrupted run goes on where it stopped.",
    no_args_is_help=True,
)
for track in tracks().values():
    app.command(track.name)(resolve_name(track.command))
