"""`bench run atlas`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.errors import BenchError, unknown
from bench.terminal.options import RESULTS, Batch, Cells, Label, Layer, Results, Rows, Track
from bench.terminal.output import say
from bench.terminal.run_options import DryRun, Jobs, RetryFailed, Scheduler, Timeout

if TYPE_CHECKING:
    from bench.datasets.catalog import Split
    from bench.runner.inputs import Input


def _repeatable(metavar: str, text: str, *names: str, least: int | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=f"Repeatable. {text}", min=least)


def atlas(
    dataset: Annotated[
        list[str] | None, _repeatable("ID_OR_FILE", "Default: those on the published board.")
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="A collection's datasets that have a split.")
    ] = None,
    method: Annotated[
        list[str] | None, _repeatable("ID", "Default: all selectors. The baselines always run.")
    ] = None,
    n_genes: Annotated[
        list[int] | None,
        _repeatable(
            "N", "How many genes. Default: each selector's own.", "-n", "--n-genes", least=2
        ),
    ] = None,
    route: Annotated[
        list[str] | None, _repeatable("ID", "symphony (the default), scvi or scanvi.")
    ] = None,
    label: Label = None,
    batch: Batch = None,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
    query_batch: Annotated[
        list[str] | None, _repeatable("NAME", "A batch of the file to hold out as the query.")
    ] = None,
    unseen_label: Annotated[
        list[str] | None, _repeatable("NAME", "A cell type of the file for the query alone.")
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
    results: Results = RESULTS,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
) -> None:
    """Compare gene selectors by integrating a reference and mapping a query onto it."""
    from bench.embedders.routes.catalog import route_card
    from bench.results.store import Store
    from bench.runner.inputs import resolve
    from bench.selectors.catalog import selector_card, selector_cards
    from bench.terminal.run import run_track
    from bench.tracks.atlas.jobs import tasks
    from bench.tracks.atlas.plan import Plan

    plan = Plan(
        [selector_card(name) for name in method or selector_cards()],
        [route_card(name) for name in dict.fromkeys(route or ["symphony"])],
        n_genes or (),
        random_sets,
        baseline_seeds,
        all_metrics,
    )
    store = Store(results, Track.atlas.value)
    names = [*(_with_a_split(collection) if collection else []), *(dataset or [])]
    names = names or _with_a_split("starter", "atlas-starter")
    inputs = resolve(
        names, store=store, label=label, batch=batch, cells=cells, layer=layer, rows=rows
    )
    if (query_batch or unseen_label) and all(data.card for data in inputs):
        raise BenchError("--query-batch and --unseen-label split a file, and no --dataset is one.")
    splits = {
        data.id: _split(data, batch, query_batch or [], unseen_label or []) for data in inputs
    }
    run_track(
        store,
        inputs,
        partial(tasks, splits=splits, plan=plan, stored=store.read("jobs")),
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        retry_failed=retry_failed,
        dry_run=dry_run,
    )


def _with_a_split(*collections: str) -> list[str]:
    from bench.datasets.catalog import collection_ids, dataset_card

    names = [name for each in collections for name in collection_ids(each)]
    if found := [name for name in names if dataset_card(name).split]:
        return found
    raise BenchError(f"No dataset of {collections[0]!r} declares a reference and a query.")


def _split(data: Input, batch: list[str] | None, query: list[str], unseen: list[str]) -> Split:
    from bench.datasets.catalog import Split
    from bench.datasets.split import split_dataset

    if data.card:
        if not data.card.split:
            raise BenchError(f"The card of {data.id!r} declares no reference and query.")
        return data.card.split
    if not batch:
        raise BenchError("Name the column of batches with --batch: the query is some of them.")
    dataset = data.load()
    batches = list(dataset.obs["batch"].cat.categories)
    if not query:
        raise BenchError(f"Name the query with --query-batch. The batches: {', '.join(batches)}.")
    for name in query:
        if name not in batches:
            raise unknown("batch", name, batches)
    split = Split(query_batches=tuple(query), unseen_labels=tuple(unseen))
    reference, held_out = split_dataset(dataset, split)
    say(
        f"{data.id}: a reference of {reference.n_obs:,} cells and {reference.n_vars:,} genes, "
        f"and a query of {held_out.n_obs:,} cells."
    )
    return split
