"""`bench workflow`: the steps of `.github/workflows/benchmark.yml`.

The form's answers come in environment variables, so that no shell ever reads them.
"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli import run
from bench.cli.options import TrackName
from bench.terminal.options import CONTRIBUTIONS, RESULTS
from bench.terminal.output import say

if TYPE_CHECKING:
    from bench.workflow.request import Request

app = typer.Typer(help="The steps of the Run benchmark workflow.", no_args_is_help=True)

Count = Annotated[int, typer.Option(envvar="SHARDS", min=1, help="How many shards were planned.")]
Number = Annotated[int, typer.Option(envvar="SHARD", min=1, help="Which shard this is.")]
Handed = Annotated[Path, typer.Argument(help="Where each shard has a folder, named by its number.")]


@app.callback()
def read_form(
    context: typer.Context,
    track: Annotated[TrackName, typer.Option(envvar="TRACK")],
    collection: Annotated[str, typer.Option(envvar="COLLECTION")],
    methods: Annotated[str, typer.Option(envvar="METHODS")] = "",
    routes: Annotated[str, typer.Option(envvar="ROUTES")] = "",
) -> None:
    from bench.workflow.request import Request

    context.obj = Request(str(track), collection, methods, routes)


@app.command()
def plan(
    context: typer.Context,
    output: Annotated[Path, typer.Option(envvar="GITHUB_OUTPUT")],
    per_download: Annotated[int, typer.Option(envvar="PER_DOWNLOAD", min=1)] = 1,
) -> None:
    """Check the form, list the missing jobs, and number the shards."""
    count = context.obj.shards(per_download)
    _run(context.obj, f"--results={RESULTS}", "--dry-run")
    with output.open("a") as file:
        file.write(f"count={count}\nshards={json.dumps(list(range(1, count + 1)))}\n")


@app.command()
def shard(context: typer.Context, handed: Handed, number: Number, count: Count) -> None:
    """Do one shard's missing jobs, in a copy of the published results."""
    from bench.results.store import Store
    from bench.workflow.handover import start_from

    start_from(Store(RESULTS, context.obj.track), folder := handed / str(number))
    _run(context.obj, f"--results={folder}", f"--shard={number}/{count}")


@app.command()
def note(context: typer.Context, handed: Handed, number: Number) -> None:
    """Note the checksums and fingerprints that a shard was the first to see."""
    from bench.workflow.handover import note_first_seen

    note_first_seen(context.obj.datasets(), handed / str(number))


@app.command()
def propose(context: typer.Context, handed: Handed, count: Count) -> None:
    """Merge the shards, pin the cards, and print the text of the pull request."""
    from bench.results.store import Store
    from bench.workflow.proposal import propose

    shards = [handed / str(number) for number in range(1, count + 1)]
    say(propose(Store(RESULTS, context.obj.track), shards, CONTRIBUTIONS))


def _run(request: "Request", *options: str) -> None:
    if status := run.app(
        [*request.arguments(), *options], prog_name="bench run", standalone_mode=False
    ):
        raise typer.Exit(status)
