"""`bench run`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.options import RESULTS, Batch, Results, Track
from bench.cli.output import progress_bar, say, show_table, warn
from bench.errors import BenchError

if TYPE_CHECKING:
    from bench.embedders.catalog import MethodCard
    from bench.runner.run import Ending


def run(
    track: Track,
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
    label: Annotated[
        str | None, typer.Option(metavar="KEY", help="The file's column of cell types.")
    ] = None,
    batch: Batch = None,
    results: Results = RESULTS,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Jobs at a time. Default: one per core.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(min=0.001, metavar="SECONDS", help="The limit for each job.")
    ] = None,
    retry_failed: Annotated[
        bool, typer.Option("--retry-failed", help="Run failed jobs again.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would run.")] = False,
) -> None:
    """Compute the results that a folder lacks. An interrupted run goes on where it stopped."""
    from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

    from bench.cli.downloads import fetch_datasets, fetch_weights
    from bench.datasets.catalog import collection_ids
    from bench.results.store import Store
    from bench.runner import run as runner
    from bench.tracks.embedding.jobs import tasks
    from bench.tracks.inputs import resolve

    methods = _named_methods(method) if method else _installed_methods()
    if weights:
        methods = _with_weights(methods, weights)
    names = [*(collection_ids(collection) if collection else []), *(dataset or [])]
    store = Store(results, track.value)
    inputs = resolve(names or collection_ids("starter"), label=label, batch=batch, store=store)
    for remark in filter(None, (each.remark for each in inputs)):
        say(remark)
    pending, earlier = runner.split_by_stored(
        tasks(inputs, methods), store, retry_failed=retry_failed
    )
    say(f"Jobs: {len(pending)} to run, {len(earlier)} already in {results}.")
    if dry_run:
        show_table("", ["Dataset", "Method"], ((t.job.dataset, t.job.method) for t in pending))
        return

    inputs, lacking = fetch_datasets(pending, inputs)
    # Again, because a download may have given a job the fingerprint that its identity lacked.
    pending, _ = runner.split_by_stored(tasks(inputs, methods), store, retry_failed=retry_failed)
    pending, skipped = fetch_weights(pending, methods)
    with progress_bar(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as progress:
        bar = progress.add_task("", total=len(pending))

        def report(ending: Ending) -> None:
            warn(f"{ending.job.dataset} / {ending.job.method}: {ending.status}")
            progress.advance(bar)

        endings = runner.run(pending, store, workers=jobs, timeout=timeout, on_ending=report)
    _summarise(earlier + lacking + skipped + endings)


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
    from bench.tracks.embedding.weights import with_own_weights

    if sum(bool(card.weights) for card in methods) != 1:
        raise BenchError("--weights is for one pretrained method. Name just one with --method.")
    return [with_own_weights(card, folder) if card.weights else card for card in methods]


def _summarise(endings: list[Ending]) -> None:
    from bench.runner.run import log_of

    counts = Counter(ending.status for ending in endings)
    say(f"Done: {', '.join(f'{count} {status}' for status, count in counts.items())}.")
    for ending in endings:
        if ending.status in ("failed", "skipped"):
            warn(f"{ending.job.dataset} / {ending.job.method} {ending.status}: {ending.note}")
        if ending.status == "failed" and log_of(ending.job).exists():
            warn(f"  Log: {log_of(ending.job)}")
    if counts["failed"]:
        warn("A failed job is stored, and ranks last. Try it again with --retry-failed.")
    if counts["failed"] or counts["skipped"]:
        raise typer.Exit(1)
