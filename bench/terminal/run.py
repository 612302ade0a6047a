"""What `bench run` does once a track has said which jobs exist."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import typer
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

from bench.cards import how_to_install
from bench.errors import Unavailable
from bench.results.store import Store
from bench.runner.inputs import Input
from bench.runner.machine import attempt_here, log_of
from bench.runner.run import Attempt, Ending, run, split_by_stored
from bench.runner.task import Task
from bench.terminal.downloads import fetch_datasets
from bench.terminal.output import progress_bar, say, warn


def _nothing_more(pending: list[Task]) -> tuple[list[Task], list[Ending]]:
    return pending, []


def run_track(
    store: Store,
    inputs: list[Input],
    tasks: Callable[[list[Input]], Sequence[Task]],
    *,
    fetch_more: Callable[[list[Task]], tuple[list[Task], list[Ending]]] = _nothing_more,
    jobs: int | None,
    scheduler: str | None,
    timeout: float | None,
    retry_failed: bool,
    dry_run: bool,
) -> None:
    """`fetch_more` gets what tasks need beside data, and splits off those that must be skipped."""
    for remark in filter(None, (each.remark for each in inputs)):
        say(remark)
    pending, endings = split_by_stored(tasks(inputs), store, retry_failed=retry_failed)
    say(f"Jobs: {len(pending)} to run, {len(endings)} already in {store.root}.")
    if dry_run:
        for task in pending:
            say(f"  {task.job}")
        return

    if pending:
        with _place(scheduler) as attempt:
            inputs, lacking = fetch_datasets(pending, inputs)
            # Again, because a download may have given a job the fingerprint that it lacked.
            pending, _ = split_by_stored(tasks(inputs), store, retry_failed=retry_failed)
            pending, skipped = fetch_more(pending)
            endings += lacking + skipped
            with _progress(len(pending)) as report:
                endings += run(
                    pending, store, workers=jobs, timeout=timeout, attempt=attempt, on_ending=report
                )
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
