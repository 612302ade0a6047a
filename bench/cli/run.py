"""`bench run`: a command for each track."""

import typer

from bench.tracks.atlas import command as atlas
from bench.tracks.crafted import command as crafted
from bench.tracks.embedding import command as embedding

app = typer.Typer(
    help="Compute the results that a folder lacks. An interrupted run goes on where it stopped.",
    no_args_is_help=True,
)
app.command()(embedding.embedding)
app.command()(atlas.atlas)
app.command()(crafted.crafted)
