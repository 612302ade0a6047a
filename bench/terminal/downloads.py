"""What `bench run` downloads before its jobs start, outside their costs and time limits."""

from rich.progress import BarColumn, DownloadColumn

from bench.embedders.catalog import MethodCard
from bench.errors import Unavailable
from bench.runner.inputs import Input, obtain
from bench.runner.run import Ending
from bench.runner.task import Task
from bench.terminal.output import progress_bar, warn
from bench.tracks.embedding.model_files import locate


def fetch_datasets(pending: list[Task], inputs: list[Input]) -> tuple[list[Input], list[Ending]]:
    """The datasets that have jobs left. The jobs of one that can't be had are skipped."""
    wanted = [each for each in inputs if any(t.job.dataset == each.id for t in pending)]
    with progress_bar(BarColumn(), DownloadColumn()) as progress:
        bar = progress.add_task("", visible=False)

        def on_start(dataset: str) -> None:
            warn(f"Getting {dataset}.")
            progress.update(bar, visible=False)

        def on_bytes(done: int, total: int) -> None:
            progress.update(bar, completed=done, total=total or done, visible=True)

        ready, lacks = obtain(wanted, on_start=on_start, on_bytes=on_bytes)
    return ready, [
        Ending(t.job, "skipped", lacks[t.job.dataset]) for t in pending if t.job.dataset in lacks
    ]


def fetch_weights(
    pending: list[Task], methods: list[MethodCard]
) -> tuple[list[Task], list[Ending]]:
    """The tasks that can run, and the skipped ones, whose weights can't be had."""
    lacks = {}
    for card in methods:
        if card.weights and not card.missing() and any(t.job.method == card.id for t in pending):
            warn(f"Getting the weights of {card.id}.")
            try:
                locate(card.weights)
            except Unavailable as lack:
                lacks[card.id] = str(lack)
    return (
        [task for task in pending if task.job.method not in lacks],
        [Ending(t.job, "skipped", lacks[t.job.method]) for t in pending if t.job.method in lacks],
    )
