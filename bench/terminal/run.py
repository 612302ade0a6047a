"""What `bench run` does once a track has said which jobs exist."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

import typer
from rich.progress import BarColumn, MofNCompleteColumn, TimeElapsedColumn

from bench.cards import how_to_install
from bench.datasets.files.load import FileOptions
from bench.errors import BenchError, Unavailable
from bench.results.folders import PRIVATE, PUBLISHED, hide_from_git, is_published
from bench.results.store import Store
from bench.runner.inputs import Input, Variant, is_file, resolve
from bench.runner.machine import attempt_here, log_of
from bench.runner.naming import still_holds
from bench.runner.run import Attempt, Ending, run, split_by_stored
from bench.runner.shards import Bundle, divide
from bench.runner.task import Task
from bench.terminal.downloads import fetch_datasets
from bench.terminal.output import progress_bar, say, warn
from bench.terminal.run_options import RunOptions


class Run:
    """Finds the results folder and the datasets that are named. `complete` then does the jobs."""

    def __init__(
        self,
        track: str,
        datasets: Sequence[str],
        options: RunOptions,
        *,
        variant: Variant | None = None,
        has_own_method: bool = False,
    ) -> None:
        files = list(filter(is_file, datasets))
        folder = options.results or (PRIVATE if files or has_own_method else PUBLISHED)
        if files and is_published(folder):
            raise BenchError(
                f"The results in {folder} are published, so only datasets that have cards go "
                f"there, and {files[0]} is not one. Leave out --results to use {PRIVATE}."
            )
        self.options, self.store = options, Store(folder, track)
        self._recorded = self.store.sources()
        reading = {name: getattr(options, name) for name in FileOptions.__annotations__}
        self.inputs = resolve(
            datasets, store=self.store, variant=variant, label=options.label, **reading
        )
        for remark in filter(None, (each.remark for each in self.inputs)):
            say(remark)

    def complete(
        self,
        tasks: Callable[[list[Input]], Sequence[Task]],
        fetch_more: Callable[[list[Task]], list[Ending]] = lambda pending: [],
        leave_out: Collection[str] = (),
    ) -> None:
        """`fetch_more` gets what tasks need beside data, and returns the jobs to skip.

        `leave_out` names methods that this machine lacks. Their tasks still count when the shards
        are made, so that every machine makes the same ones.
        """
        options, store = self.options, self.store
        share = self._share(everything := tasks(self.inputs))

        def split(found: Sequence[Task]) -> tuple[list[Task], list[Ending]]:
            own = [t for t in found if Bundle.of(t) in share and t.job.method not in leave_out]
            return split_by_stored(own, store, retry_failed=options.retry_failed)

        pending, endings = split(everything)
        self._announce_shelving(pending)
        say(f"Jobs: {len(pending)} to run, {len(endings)} already in {store.root}.")
        if options.dry_run:
            for task in pending:
                say(f"  {task.job}")
            return

        self._prepare_folder(pending, endings)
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
        _summarise(endings, kept=set(store.failed_reruns()["job"]))
        folder = shlex.quote(str(store.root))
        if options.shard:
            say("If the shards have folders of their own, join them with: bench merge")
        else:
            say(f"For the ranking, run: bench rank --track {store.track} --results {folder}")
        if any(ending.status in ("failed", "skipped") for ending in endings):
            raise typer.Exit(1)

    def _share(self, tasks: Sequence[Task]) -> set[Bundle]:
        if not (shard := self.options.shard):
            return set(map(Bundle.of, tasks))
        shards = divide(tasks, self.inputs, shard.count)
        share = {bundle for bundle, number in shards.items() if number == shard.number}
        jobs = sum(Bundle.of(task) in share for task in tasks)
        say(f"Shard {shard.number} of {shard.count} has {jobs:,} of the {len(tasks):,} jobs.")
        return share

    def _announce_shelving(self, pending: list[Task]) -> None:
        jobs = {task.job.dataset: task.job for task in pending}
        for data in self.inputs:
            if data.id in jobs and (shelf := self.store.shelf_for(jobs[data.id])):
                changed = data.source.path if data.source else f"The dataset {data.id!r}"
                say(
                    f"{changed}, or the way it is scored, has changed since its results were "
                    f"stored. Once a new job succeeds, the earlier results of {data.id!r} leave "
                    f"the board and move to {shelf}."
                )

    def _prepare_folder(self, pending: list[Task], stored: list[Ending]) -> None:
        """Before any job starts, so that none is spent on a folder that can't take it."""
        store = self.store
        if store.root.resolve() == PRIVATE.resolve():
            hide_from_git(store.root)
        # Even a shard with no jobs leaves a folder, since `bench merge` will be given its name.
        if pending or (self.options.shard and not stored):
            store.check_writable({task.job.dataset for task in pending})
        # A run with nothing to do may be of a folder that can only be read.
        with nullcontext() if pending else suppress(Unavailable):
            for data in self.inputs:
                if data.source and not still_holds(earlier := self._recorded.get(data.id)):
                    store.record_source(data.id, data.source, in_place_of=earlier)
            # These are what the user asks for now, so whatever failed since is of no concern.
            store.forget_failures(each.job for each in stored if each.status != "failed")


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


def _summarise(endings: list[Ending], kept: set[str]) -> None:
    """`kept` are the failed jobs whose earlier scores are still stored."""
    counts = Counter(ending.status for ending in endings)
    tally = ", ".join(f"{count} {status}" for status, count in counts.items())
    say(f"Done: {tally or 'no jobs'}.")
    skipped = defaultdict(list)
    for ending in endings:
        if ending.status == "skipped":
            skipped[ending.note].append(ending.job)
        elif ending.status == "failed":
            warn(f"{ending.job} failed: {ending.note}")
            if ending.job.job in kept:
                warn("  The earlier scores are kept, and marked as being from an earlier run.")
            if log_of(ending.job).exists():
                warn(f"  Log: {log_of(ending.job)}")
    for reason, (first, *others) in skipped.items():
        more = f" and {len(others)} more" if others else ""
        warn(f"{first}{more} skipped: {reason}")
    if counts["failed"]:
        warn("A failed job is stored as such. Try it again with --retry-failed.")
