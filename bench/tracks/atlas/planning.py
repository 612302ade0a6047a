"""From what a user asks of `bench run atlas` to the jobs that answer it."""

from functools import partial

from bench.datasets.catalog import Split, collection_ids, dataset_card
from bench.datasets.split import split_dataset
from bench.errors import BenchError, unknown
from bench.runner.inputs import Input
from bench.terminal.output import say
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.atlas.jobs import tasks
from bench.tracks.atlas.protocol import TRACK
from bench.tracks.atlas.trials import Trial


def run_trials(
    trials: list[Trial],
    datasets: list[str],
    collection: str | None,
    split: Split,
    options: RunOptions,
) -> None:
    """`split` is for users' files. One of our datasets has its own, on its card."""
    names = [*(_with_a_split(collection) if collection else []), *datasets]
    run = Run(TRACK, names or _with_a_split("starter", "atlas-starter"), options)
    if (split.query_batches or split.unseen_labels) and all(data.card for data in run.inputs):
        raise BenchError("--query-batch and --unseen-label split a file, and no --dataset is one.")
    splits = {data.id: _split_of(data, split, options) for data in run.inputs}
    run.complete(partial(tasks, splits=splits, trials=trials, stored=run.store.read("jobs")))


def _with_a_split(*collections: str) -> list[str]:
    names = [name for each in collections for name in collection_ids(each)]
    if found := [name for name in names if dataset_card(name).split]:
        return found
    raise BenchError(f"No dataset of {collections[0]!r} declares a reference and a query.")


def _split_of(data: Input, split: Split, options: RunOptions) -> Split:
    if data.card:
        if not data.card.split:
            raise BenchError(f"The card of {data.id!r} declares no reference and query.")
        return data.card.split
    if not options.batch:
        raise BenchError("Name the column of batches with --batch: the query is some of them.")
    dataset = data.load()
    batches = list(dataset.obs["batch"].cat.categories)
    if not split.query_batches:
        raise BenchError(f"Name the query with --query-batch. The batches: {', '.join(batches)}.")
    for name in split.query_batches:
        if name not in batches:
            raise unknown("batch", name, batches)
    reference, query = split_dataset(dataset, split)
    say(
        f"{data.id}: a reference of {reference.n_obs:,} cells and {reference.n_vars:,} genes, "
        f"and a query of {query.n_obs:,} cells."
    )
    return split
