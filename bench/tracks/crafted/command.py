"""`bench run crafted`."""

from typing import Annotated

import typer

from bench.terminal.run_options import RunOptions, repeatable, with_run_options
from bench.tracks.crafted.protocol import SUBSAMPLES


@with_run_options
def crafted(
    options: RunOptions,
    dataset: Annotated[
        list[str] | None, repeatable("ID_OR_FILE", "Default: the three published ones.")
    ] = None,
    method: Annotated[
        list[str] | None,
        repeatable(
            "ID_OR_FUNCTION",
            "A selector. Default: those that need no labels; with --host, less the four slowest.",
        ),
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="TYPE", help="The cell type to craft: a uniform one.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        repeatable("TYPE", "A cell type to keep with the host. Default: all with 25 cells."),
    ] = None,
    keep_batch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one batch to keep in the base.")
    ] = None,
    design: Annotated[
        list[str] | None,
        repeatable("ID", "Such as medium-add-50 or medium-add-50-rare. Default: all."),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=100,
            metavar="N",
            help="Measure separation on N samples of the cells, each crafted anew. Default: 5, "
            "the fewest that can show a real lead; 3 on the published bases.",
        ),
    ] = None,
    multik: Annotated[
        bool,
        typer.Option(
            help="Also score the paper's designs by MultiK and DiProPerm. The "
            "advice doesn't need it, and the uncrafted base is checked either way."
        ),
    ] = True,
    whole: Annotated[
        bool, typer.Option("--whole", help="Count the clusters among all cells, uncrafted.")
    ] = False,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="TYPE TYPE", help="Measure how far two cell types stand apart."),
    ] = None,
    subsamples: Annotated[
        int, typer.Option(min=2, max=1000, metavar="N", help="For MultiK. The paper uses 100.")
    ] = SUBSAMPLES,
) -> None:
    """Compare gene selectors by a signal planted in real counts.

    Any of --host, --whole and --compare takes the place of a dataset's published experiments.
    """
    from bench.tracks.crafted.planning import CraftedRequest, run_experiments

    request = CraftedRequest(
        host,
        keep or (),
        keep_batch,
        design or (),
        method or (),
        repeats,
        multik,
        whole,
        compare,
        subsamples,
    )
    run_experiments(request, dataset, options)
