"""`bench run embedding`."""

from pathlib import Path
from typing import Annotated

import typer

from bench.terminal.run_options import RunOptions, repeatable, with_run_options


@with_run_options
def embedding(
    options: RunOptions,
    dataset: Annotated[
        list[str] | None, repeatable("ID_OR_FILE", "Default: the starter collection.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="All the datasets of a collection.")
    ] = None,
    method: Annotated[
        list[str] | None,
        repeatable(
            "ID_OR_CARD", "Default: all that are installed, but for models that we haven't run."
        ),
    ] = None,
    weights: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="Your copy of one pretrained method's weights, in place of a download.",
        ),
    ] = None,
) -> None:
    """Compare zero-shot and integration methods on thirteen metrics."""
    from bench.tracks.embedding.planning import choose_methods, run_methods

    run_methods(choose_methods(method, weights), dataset or [], collection, options)
