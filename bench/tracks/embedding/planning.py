"""From what a user asks of `bench run embedding` to the jobs that answer it."""

from functools import partial
from pathlib import Path

from bench.contributions.cards import runnable_card
from bench.datasets.catalog import collection_ids
from bench.embedders.catalog import MethodCard, method_card, method_cards
from bench.errors import BenchError, Unavailable
from bench.runner.run import Ending
from bench.runner.task import Task
from bench.terminal.output import warn
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.embedding.jobs import tasks
from bench.tracks.embedding.model_files import locate, with_own_weights
from bench.tracks.embedding.protocol import TRACK


def run_methods(
    methods: list[MethodCard], datasets: list[str], collection: str | None, options: RunOptions
) -> None:
    names = [*(collection_ids(collection) if collection else []), *datasets]
    has_own = any(card != method_cards().get(card.id) for card in methods)
    run = Run(TRACK, names or collection_ids("starter"), options, has_own_method=has_own)
    run.complete(partial(tasks, methods=methods), partial(_fetch_weights, methods))


def choose_methods(names: list[str] | None, weights: Path | None) -> list[MethodCard]:
    methods = _named_methods(names) if names else _installed_methods()
    if weights and sum(bool(card.weights) for card in methods) != 1:
        raise BenchError("--weights is for one pretrained method. Name just one with --method.")
    return [
        with_own_weights(card, weights) if weights and card.weights else card for card in methods
    ]


def _named_methods(names: list[str]) -> list[MethodCard]:
    cards: dict[str, MethodCard] = {}
    for name in names:
        is_file = Path(name).suffix.lower() in (".yaml", ".yml")
        card = runnable_card(Path(name)) if is_file else method_card(name)
        if cards.setdefault(card.id, card) != card:
            raise BenchError(f"Two cards have the id {card.id!r}. Change one.")
    return list(cards.values())


def _installed_methods() -> list[MethodCard]:
    cards = [card for card in method_cards().values() if card.runs_by_default]
    for card in cards:
        if card.missing():
            warn(f"Leaving out {card.id}, which needs {card.missing()}.")
    return [card for card in cards if not card.missing()]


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
