"""What `bench run` downloads before its jobs start, outside their costs and time limits."""

from rich.progress import BarColumn, DownloadColumn

from bench.runner.inputs import Input, obtain
from bench.runner.run import Ending
from bench.runner.task import Task
from bench.terminal.output import progress_bar, warn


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
