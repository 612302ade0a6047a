"""What `bench run` does once a track has said which jobs exist."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import typer
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

from bench.cards import how_to_install
from bench.datasets.files.load import FileOptions
from bench.errors import Unavailable
from bench.results.store import Store
from bench.runner.inputs import Input, resolve
from bench.runner.machine import attempt_here, log_of
from bench.runner.run import Attempt, Ending, run, split_by_stored
from bench.runner.task import Task
from bench.terminal.downloads import fetch_datasets
from bench.terminal.output import progress_bar, say, warn
from bench.terminal.run_options import RunOptions


class Run:
    """Finds the results folder and the datasets that are named. `complete` then does the jobs."""

    def __init__(self, track: str, datasets: Sequence[str], options: RunOptions) -> None:
        self.options, self.store = options, Store(options.results, track)
        reading = {name: getattr(options, name) for name in FileOptions.__annotations__}
        self.inputs = resolve(datasets, store=self.store, label=options.label, **reading)
        for remark in filter(None, (each.remark for each in self.inputs)):
            say(remark)

    def complete(
        self,
        tasks: Callable[[list[Input]], Sequence[Task]],
        fetch_more: Callable[[list[Task]], list[Ending]] = lambda pending: [],
    ) -> None:
        """`fetch_more` gets what tasks need beside data, and returns the jobs to skip."""
        options, store = self.options, self.store
        split = partial(split_by_stored, store=store, retry_failed=options.retry_failed)
        pending, endings = split(tasks(self.inputs))
        say(f"Jobs: {len(pending)} to run, {len(endings)} already in {store.root}.")
        if options.dry_run:
            for task in pending:
                say(f"  {task.job}")
            return

        if pending:
            with _place(options.scheduler) as attempt:
                inputs, lacking = fetch_datasets(pending, self.inputs)
                # Again, because a download may have given a job the fingerprint that it lacked.
                pending, _ = split(tasks(inputs))
                endings += lacking + fetch_more(pending)
                ended = {ending.job for ending in endings}
                pending = [task for task in pending if task.job not in ended]
                limits: dict = {"workers": options.jobs, "timeout": options.timeout}
                with _progress(len(pending)) as report:
                    endings += run(pending, store, attempt=attempt, on_ending=report, **limits)
        _summarise(endings)
        folder = shlex.quote(str(store.root))
        say(f"For the ranking, run: bench rank --track {store.track} --results {folder}")
        if any(ending.status in ("failed", "skipped") for ending in endings):
            raise typer.Exit(1)


@contextmanager
def _place(scheduler: str | None) -> Iterator[Attempt]:
    if scheduler is None:
        yield attempt_here
        return
    try:
        from bench.runner.cluster import connect
    except ModuleNotFoundError as error:
        raise Unavailable(f"--scheduler needs Dask: {how_to_install('dask')}") from error
    with connect(scheduler) as cluster:
        workers = cluster.workers()
        warn(f"Workers at {scheduler}: {workers or 'none yet, so jobs will wait for one'}.")
        yield cluster.attempt


@contextmanager
def _progress(total: int) -> Iterator[Callable[[Ending], None]]:
    with progress_bar(BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()) as progress:
        bar = progress.add_task("", total=total)

        def report(ending: Ending) -> None:
            cached = " (its embedding came from the cache)" if ending.from_cache else ""
            warn(f"{ending.job}: {ending.status}{cached}")
            progress.advance(bar)

        try:
            yield report
        except KeyboardInterrupt:
            warn("Interrupted. Finished jobs are stored, and the same command does the rest.")
            raise


def _summarise(endings: list[Ending]) -> None:
    counts = Counter(ending.status for ending in endings)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items())
    say(f"Done: {tally or 'no jobs'}.")
    skipped = defaultdict(list)
    for ending in endings:
        if ending.status == "skipped":
            skipped[ending.note].append(ending.job)
        elif ending.status == "failed":
            warn(f"{ending.job} failed: {ending.note}")
            if log_of(ending.job).exists():
                warn(f"  Log: {log_of(ending.job)}")
    for reason, (first, *others) in skipped.items():
        more = f" and {len(others)} more" if others else ""
        warn(f"{first}{more} skipped: {reason}")
    if counts["failed"]:
        warn("A failed job is stored as such. Try it again with --retry-failed.")
