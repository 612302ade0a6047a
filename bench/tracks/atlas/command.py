"""`bench run atlas`."""

from typing import Annotated

import typer

from bench.terminal.run_options import RunOptions, repeatable, with_run_options


@with_run_options
def atlas(
    options: RunOptions,
    dataset: Annotated[
        list[str] | None, repeatable("ID_OR_FILE", "Default: those on the published board.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="A collection's datasets that have a split.")
    ] = None,
    method: Annotated[
        list[str] | None,
        repeatable(
            "ID_OR_FUNCTION",
            "A selector's id, or your own as module:function or a card's file. Default: "
            "all of ours. The baselines always run.",
        ),
    ] = None,
    n_genes: Annotated[
        list[int] | None,
        repeatable(
            "N", "How many genes. Default: each selector's own.", "-n", "--n-genes", least=2
        ),
    ] = None,
    route: Annotated[
        list[str] | None, repeatable("ID", "symphony (the default), scvi or scanvi.")
    ] = None,
    query_batch: Annotated[
        list[str] | None, repeatable("NAME", "A batch of the file to hold out as the query.")
    ] = None,
    unseen_label: Annotated[
        list[str] | None, repeatable("NAME", "A cell type of the file for the query alone.")
    ] = None,
    min_genes: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="Leave out a file's cells that detect fewer genes."),
    ] = 100,
    min_cells: Annotated[
        int,
        typer.Option(
            min=1,
            metavar="N",
            help="Leave out a file's cell types with fewer cells in the reference, or the query.",
        ),
    ] = 20,
    repeats: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Also compare them on N samples of 80% of the cells, to tell a real lead from "
            "luck. Default: 5 for your files, and none for our datasets.",
        ),
    ] = None,
    random_sets: Annotated[
        int, typer.Option(min=1, metavar="N", help="Random gene sets of each size.")
    ] = 5,
    baseline_seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Integration seeds for the baselines.")
    ] = 5,
    all_metrics: Annotated[
        bool, typer.Option("--all-metrics", help="Also compute the 18 unscored metrics.")
    ] = False,
) -> None:
    """Compare gene selectors by integrating a reference and mapping a query onto it."""
    from bench.datasets.split import FileSplit, Limits
    from bench.tracks.atlas.planning import run_trials
    from bench.tracks.atlas.trials import choose_trials

    trials = choose_trials(method, route, n_genes, random_sets, baseline_seeds, all_metrics)
    split = FileSplit(
        query_batches=tuple(query_batch or ()),
        unseen_labels=tuple(unseen_label or ()),
        limits=Limits(min_genes=min_genes, min_cells=min_cells),
    )
    run_trials(trials, repeats, dataset or [], collection, split, options)
