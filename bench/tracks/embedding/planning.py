"""From what a user asks of `bench run embedding` to the jobs that answer it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from bench.datasets.catalog import collection_ids
from bench.embedders.catalog import MethodCard, method_cards, runnable_cards
from bench.errors import BenchError, Unavailable
from bench.runner.inputs import Input, Variant, is_file
from bench.runner.run import Ending
from bench.runner.task import Task
from bench.terminal.output import warn
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.embedding.advice import name_slow_methods, name_winners
from bench.tracks.embedding.choosing import choose_methods
from bench.tracks.embedding.comparison.verdict import check_repeats
from bench.tracks.embedding.genes import listed_genes
from bench.tracks.embedding.jobs import tasks
from bench.tracks.embedding.model_files import locate
from bench.tracks.embedding.protocol import TRACK

_LIBRARIES = 0.6e9  # The bytes that a process takes with no data.


def run_methods(
    options: RunOptions,
    *,
    datasets: list[str],
    collection: str | None,
    methods: list[str],
    settings: list[str],
    weights: Path | None,
    repeats: int,
) -> None:
    check_repeats(repeats)
    names = [*(collection_ids(collection) if collection else []), *datasets]
    defaults = [] if methods else [card for card in method_cards().values() if card.runs_by_default]
    slow = [card for card in defaults if card.slow and any(map(is_file, names))]
    quick = [card for card in defaults if card not in slow]
    try:
        cards = choose_methods(methods or [card.id for card in quick], settings, weights)
    except BenchError as error:
        if slow and str(error).startswith("Unknown parameter"):
            raise BenchError(f"{error} Name a slow method, such as scvi, with --method.") from None
        raise
    for card in filter(MethodCard.missing, quick):
        warn(f"Leaving out {card.id}, which needs {card.missing()}.")

    run = Run(
        TRACK,
        names or collection_ids("starter"),
        options,
        variant=Variant(unscored=True),
        has_own_method=any(card != runnable_cards().get(card.id) for card in cards),
    )
    files = [data for data in run.inputs if data.source]
    for data in files:
        _check_gene_lists(cards, data)
    if slow:
        name_slow_methods(slow, files)
    failure = None
    try:
        run.complete(
            partial(_sized_tasks, cards, repeats),
            partial(_fetch_weights, cards),
            leave_out=[card.id for card in cards if not methods and card.missing()],
        )
    except typer.Exit as ending:  # The jobs that didn't fail still have a winner.
        failure = ending
    if files and not (options.dry_run or options.shard):
        name_winners(run.store, files, cards)
    if failure:
        raise failure


def _sized_tasks(cards: list[MethodCard], repeats: int, inputs: list[Input]) -> list[Task]:
    # The hungriest methods are the slower ones too, and would be left running alone at the end.
    cards = sorted(cards, key=lambda card: -card.peak_kb_per_cell)
    memory = {(data.id, card.id): _peak_memory(data, card) for data in inputs for card in cards}
    return [
        replace(task, memory=memory[task.job.dataset, task.job.method])
        for task in tasks(inputs, cards, repeats)
    ]


def _peak_memory(data: Input, card: MethodCard) -> float:
    """Roughly, in bytes. The counts are held twice while they are read."""
    n_cells, counts = data.size()
    working = 1000 * card.peak_kb_per_cell * n_cells + (2 * counts if card.changes_counts else 0)
    return _LIBRARIES + counts + max(counts, working)


def _check_gene_lists(cards: list[MethodCard], data: Input) -> None:
    if lists := {card.genes for card in cards if isinstance(card.genes, Path)}:
        genes = data.load().var
        for path in lists:
            listed_genes(path, genes)


def _fetch_weights(methods: list[MethodCard], pending: list[Task]) -> list[Ending]:
    """Returns the jobs to skip, because their weights can't be had."""
    skipped = []
    for card in methods:
        jobs = [task.job for task in pending if task.job.method == card.id]
        if jobs and card.weights and not card.missing():
            warn(f"Getting the weights of {card.id}.")
            try:
                locate(card.weights)
            except Unavailable as lack:
                skipped += [Ending(job, "skipped", str(lack)) for job in jobs]
    return skipped
