"""`bench run crafted`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from bench.datasets.designs import DESIGNS
from bench.errors import BenchError, unknown
from bench.terminal.options import RESULTS, Batch, Cells, Label, Layer, Results, Rows, Track
from bench.terminal.output import say
from bench.terminal.run_options import DryRun, Jobs, RetryFailed, Scheduler, Timeout
from bench.tracks.crafted.protocol import SELECTORS, SUBSAMPLES, UNCRAFTED

if TYPE_CHECKING:
    from bench.runner.inputs import Input
    from bench.runner.task import Task
    from bench.tracks.crafted.plans import Plan


def crafted(
    dataset: Annotated[
        list[str] | None,
        typer.Option(metavar="ID_OR_FILE", help="Repeatable. Default: the two published ones."),
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="A selector. Repeatable. Default: the published nine."),
    ] = None,
    label: Label = None,
    host: Annotated[
        str | None, typer.Option(metavar="TYPE", help="The cell type to craft: a uniform one.")
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TYPE",
            help="A cell type to keep with the host. Repeatable. Default: all with 25 cells.",
        ),
    ] = None,
    batch: Batch = None,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
    keep_batch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one batch to keep in the base.")
    ] = None,
    design: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", help="Such as medium-add-50, or uncrafted. Repeatable. Default: all."
        ),
    ] = None,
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
    results: Results = RESULTS,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
) -> None:
    """Compare gene selectors by a signal planted in real counts.

    Any of --host, --whole and --compare takes the place of a dataset's published experiments.
    """
    from bench.results.store import Store
    from bench.runner.inputs import resolve
    from bench.selectors.catalog import selector_card
    from bench.terminal.run import run_track
    from bench.tracks.crafted.board import crafted_boards
    from bench.tracks.crafted.jobs import experiments_of, refuse_mixing, tasks
    from bench.tracks.crafted.plans import published_plans
    from bench.tracks.crafted.terminal import show_skipped

    selectors = [selector_card(name) for name in dict.fromkeys(method or SELECTORS)]
    for name in design or []:
        if name not in (*DESIGNS, UNCRAFTED):
            raise unknown("design", name, [*DESIGNS, UNCRAFTED])
    if host is None and (keep or keep_batch):
        raise BenchError("--keep and --keep-batch describe a base. Name its host with --host.")
    if host is None and design and (whole or compare):
        raise BenchError("--design needs a base. Name its host with --host.")

    store = Store(results, Track.crafted.value)
    names = dataset or list(published_plans())
    inputs = resolve(
        names, store=store, label=label, batch=batch, cells=cells, layer=layer, rows=rows
    )
    experiments = {}
    for data in inputs:
        if host is not None or whole or compare:
            plan = _plan(data, host, keep or [], keep_batch, whole, compare)
        elif data.id not in published_plans():
            raise BenchError(f"Say what to do with {data.id}: give --host, --whole or --compare.")
        else:
            plan = published_plans()[data.id]
            plan = plan.model_copy(update={"whole": False, "pairs": ()}) if design else plan
        experiments[data.id] = experiments_of(plan, subsamples, design or ())

    def tasks_to_store(inputs: list[Input]) -> list[Task]:
        wanted = tasks(inputs, experiments, selectors)
        refuse_mixing(wanted, store)
        return wanted

    run_track(
        store,
        inputs,
        tasks_to_store,
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        retry_failed=retry_failed,
        dry_run=dry_run,
    )
    for board in crafted_boards(results) if not dry_run else []:
        if board.dataset in experiments:
            show_skipped(board)


def _plan(
    data: Input,
    host: str | None,
    keep: list[str],
    batch: str | None,
    whole: bool,
    compare: tuple[str, str] | None,
) -> Plan:
    """Checked against the cells now, so that a mistyped name starts no job."""
    from bench.tracks.crafted.plans import Plan, check_labels, check_size, choose_base

    obs = data.read().obs
    if whole:
        check_size(len(obs))
    if compare:
        check_labels(obs, compare)
        if compare[0] == compare[1]:
            raise BenchError("--compare needs two different cell types.")
    base = None if host is None else choose_base(obs, host, keep, batch)
    if base:
        cells = obs[base.holds(obs)]
        sizes = ", ".join(f"{name} ({(cells['label'] == name).sum():,})" for name in base.labels)
        say(f"The base of {data.id} has {len(cells):,} of its {len(obs):,} cells: {sizes}.")
        if (batches := cells["batch"][cells["label"] == host].nunique()) > 1:
            say(f"The host spans {batches} batches. If they differ, keep one with --keep-batch.")
    return Plan(base=base, whole=whole, pairs=(compare,) if compare else ())
