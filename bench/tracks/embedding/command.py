"""`bench run embedding`."""

from pathlib import Path
from typing import Annotated

import typer

from bench.terminal.run_options import RunOptions, repeatable, with_run_options

Weights = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR",
        exists=True,
        file_okay=False,
        help="Your copy of one pretrained method's weights, in place of a download.",
    ),
]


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
            "ID",
            "An id, module:function, or a card. Default: all that are installed, but for models "
            "that we haven't run; on your own file, only the quick ones.",
        ),
    ] = None,
    param: Annotated[
        list[str] | None,
        repeatable(
            "NAME=VALUES", "A row for each value, as in theta=1,2,4. See `bench list methods`."
        ),
    ] = None,
    weights: Weights = None,
    repeats: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            help="Random halves of your file's cells on which to test each lead; 0 for none.",
        ),
    ] = 20,
) -> None:
    """Compare zero-shot and integration methods on thirteen metrics."""
    from bench.tracks.embedding.planning import run_methods

    run_methods(
        options,
        datasets=dataset or [],
        collection=collection,
        methods=method or [],
        settings=param or [],
        weights=weights,
        repeats=repeats,
    )
