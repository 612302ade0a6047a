"""The `bench` command: arguments and messages only.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import atexit
import gc
import sys

import typer

from bench.cli import (
    contribute,
    craft,
    embed,
    listing,
    merge,
    rank,
    run,
    score,
    select,
    simulate,
    site,
    workflow,
)
from bench.errors import BenchError
from bench.terminal.output import warn

app = typer.Typer(
    help="Cellboard: a benchmark and leaderboard for single-cell RNA-seq methods.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("list")(listing.show)
app.add_typer(run.app, name="run")
app.command()(merge.merge)
app.add_typer(workflow.app, name="workflow", hidden=True)
app.command()(score.score)
app.command()(embed.embed)
app.command()(select.select)
app.command()(craft.craft)
app.command()(rank.rank)
app.command()(simulate.simulate)
app.command()(site.site)
app.command()(contribute.export)
app.command()(contribute.submit)
app.command()(contribute.check)
app.command()(contribute.verify)
app.command()(contribute.review)


def main() -> None:
    # Imports make many objects and no garbage. Searching them, then and at exit, slows a start.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (BenchError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
    except MemoryError:
        warn(
            "Error: there isn't enough memory for this input. Use fewer cells, or another machine."
        )
        sys.exit(1)
