"""`bench run embedding`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.errors import BenchError
from bench.terminal.options import RESULTS, Batch, Cells, Label, Layer, Results, Rows, Track
from bench.terminal.output import warn
from bench.terminal.run_options import DryRun, Jobs, RetryFailed, Scheduler, Timeout

if TYPE_CHECKING:
    from bench.embedders.catalog import MethodCard


def embedding(
    dataset: Annotated[
        list[str] | None,
        typer.Option(metavar="ID_OR_FILE", help="Repeatable. Default: the starter collection."),
    ] = None,
    collection: Annotated[
        str | None, typer.Option(metavar="NAME", help="All the datasets of a collection.")
    ] = None,
    method: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID_OR_CARD",
            help="Repeatable. Default: all that are installed, but for models that we haven't run.",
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
    label: Label = None,
    batch: Batch = None,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
    results: Results = RESULTS,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    retry_failed: RetryFailed = False,
    dry_run: DryRun = False,
) -> None:
    """Compare zero-shot and integration methods on thirteen metrics."""
    from bench.datasets.catalog import collection_ids
    from bench.results.store import Store
    from bench.runner.inputs import resolve
    from bench.terminal.downloads import fetch_weights
    from bench.terminal.run import run_track
    from bench.tracks.embedding.jobs import tasks

    methods = _named_methods(method) if method else _installed_methods()
    if weights:
        methods = _with_weights(methods, weights)
    names = [*(collection_ids(collection) if collection else []), *(dataset or [])]
    store = Store(results, Track.embedding.value)
    names = names or collection_ids("starter")
    inputs = resolve(
        names, store=store, label=label, batch=batch, cells=cells, layer=layer, rows=rows
    )
    run_track(
        store,
        inputs,
        partial(tasks, methods=methods),
        fetch_more=partial(fetch_weights, methods=methods),
        jobs=jobs,
        scheduler=scheduler,
        timeout=timeout,
        retry_failed=retry_failed,
        dry_run=dry_run,
    )


def _named_methods(names: list[str]) -> list[MethodCard]:
    from bench.contributions.cards import runnable_card
    from bench.embedders.catalog import method_card

    cards: dict[str, MethodCard] = {}
    for name in names:
        is_file = Path(name).suffix.lower() in (".yaml", ".yml")
        card = runnable_card(Path(name)) if is_file else method_card(name)
        if cards.setdefault(card.id, card) != card:
            raise BenchError(f"Two cards have the id {card.id!r}. Change one.")
    return list(cards.values())


def _installed_methods() -> list[MethodCard]:
    from bench.embedders.catalog import method_cards

    cards = [card for card in method_cards().values() if card.runs_by_default]
    for card in cards:
        if card.missing():
            warn(f"Leaving out {card.id}, which needs {card.missing()}.")
    return [card for card in cards if not card.missing()]


def _with_weights(methods: list[MethodCard], folder: Path) -> list[MethodCard]:
    from bench.tracks.embedding.model_files import with_own_weights

    if sum(bool(card.weights) for card in methods) != 1:
        raise BenchError("--weights is for one pretrained method. Name just one with --method.")
    return [with_own_weights(card, folder) if card.weights else card for card in methods]
