"""From what a user asks of `bench run atlas` to the jobs that answer it."""

from collections.abc import Iterator
from functools import partial

from anndata import AnnData

from bench.datasets.catalog import Split, collection_ids, dataset_card
from bench.datasets.cells import known_group, match_group
from bench.datasets.split import FileSplit, fates, split_dataset
from bench.errors import BenchError
from bench.ranking.repeats import FEWEST_REPEATS
from bench.report.wording import counted, duration
from bench.runner.inputs import Input, Variant, is_file
from bench.runner.run import split_by_stored
from bench.runner.task import Task
from bench.terminal.output import say
from bench.terminal.run import Run
from bench.terminal.run_options import RunOptions
from bench.tracks.atlas.jobs import stored_fingerprint, tasks
from bench.tracks.atlas.protocol import REPEAT_SHARE, TRACK
from bench.tracks.atlas.trials import Trial, with_repeats

_SECONDS_A_CELL = 0.001
"""Roughly what selecting, fitting Symphony and scoring take together, on one core."""


def run_trials(
    trials: list[Trial],
    repeats: int | None,
    datasets: list[str],
    collection: str | None,
    split: FileSplit,
    options: RunOptions,
) -> None:
    """`split` is for users' files. One of our datasets has its own, on its card."""
    names = [*(_with_a_split(collection) if collection else []), *datasets]
    names = names or _with_a_split("starter", "atlas-starter")
    variant = _as_variant(split)
    if variant.options and not any(map(is_file, names)):
        option = next(iter(variant.options))
        raise BenchError(f"{option} says how to split a file, and no --dataset is one.")
    has_own = any(trial.selector.is_own for trial in trials)
    run = Run(TRACK, names, options, variant=variant, has_own_method=has_own)
    splits, n_cells = {}, {}
    for data in run.inputs:
        splits[data.id], n_cells[data.id] = _split_of(data, split, options)
    of_cards, of_files = (0, FEWEST_REPEATS) if repeats is None else (repeats, repeats)
    planned = {
        data.id: with_repeats(trials, of_cards if data.card else of_files) for data in run.inputs
    }
    plan = partial(tasks, splits=splits, trials=planned, stored=run.store.read("jobs"))
    for data in run.inputs:
        pending, _ = split_by_stored(plan([data]), run.store, retry_failed=options.retry_failed)
        if pending and not data.card:
            say(_work_ahead(data.id, pending, n_cells[data.id]))
    run.complete(plan)


def _work_ahead(name: str, pending: list[Task], n_cells: int) -> str:
    fits = sum(len(task.seeds) for task in pending)
    text = f"{name}: {counted(fits, 'integration')} to fit and score"
    if all(task.job.route == "symphony" for task in pending):
        text += f", or roughly {duration(fits * n_cells * _SECONDS_A_CELL)} on one core."
    else:
        text += ". scVI and scANVI train a model for each, which takes minutes or more on a CPU."
    if repeated := sum(task.repeat is not None for task in pending):
        text += (
            f" Of these, {repeated:,} are repeats on {REPEAT_SHARE:.0%} of the cells, which tell a "
            "real lead from luck. For less work, name fewer selectors with --method."
        )
    return text


def _as_variant(split: FileSplit) -> Variant:
    limits = split.limits.model_dump(exclude_defaults=True)
    options = {
        "--query-batch": sorted(set(split.query_batches)),
        "--unseen-label": sorted(set(split.unseen_labels)),
        **{f"--{name.replace('_', '-')}": [str(limit)] for name, limit in limits.items()},
    }
    given = {option: values for option, values in options.items() if values}
    return Variant(given, partial(stored_fingerprint, split=split))


def _with_a_split(*collections: str) -> list[str]:
    names = [name for each in collections for name in collection_ids(each)]
    if found := [name for name in names if dataset_card(name).split]:
        return found
    raise BenchError(f"No dataset of {collections[0]!r} declares a reference and a query.")


def _split_of(data: Input, split: FileSplit, options: RunOptions) -> tuple[Split, int]:
    """With the number of cells."""
    data.check_has_all_genes()
    if data.card:
        return data.card.declared_split(), data.card.cells or 0
    if not options.batch:
        raise BenchError("Name the column of batches with --batch: the query is some of them.")
    dataset = data.load()
    batches = list(dataset.obs["batch"].cat.categories)
    if not split.query_batches:
        raise BenchError(f"Name the query with --query-batch. The batches: {', '.join(batches)}.")
    labels = dataset.obs["label"].cat.categories
    split = FileSplit(
        query_batches=tuple(known_group("batch", name, batches) for name in split.query_batches),
        unseen_labels=tuple(match_group(name, labels) for name in split.unseen_labels),
        limits=split.limits,
    )
    for line in _left_out(data.id, dataset, split):
        say(line)
    reference, query = split_dataset(dataset, split)
    say(
        f"{data.id}: a reference of {reference.n_obs:,} cells and {reference.n_vars:,} genes, "
        f"and a query of {query.n_obs:,} cells."
    )
    return split, reference.n_obs + query.n_obs


def _left_out(name: str, dataset: AnnData, split: FileSplit) -> Iterator[str]:
    """The account of a file's cells that are in neither the reference nor the query."""
    fate, labels, limits = fates(dataset, split), dataset.obs["label"], split.limits
    kept = fate.isin(["reference", "query"])
    if kept.all():
        return
    yield f"{name}: left out {(~kept).sum():,} of its {len(fate):,} cells ({(~kept).mean():.0%}):"
    rare = f"of types with fewer than {limits.min_cells} cells in the"
    reasons = {
        "shallow": f"with fewer than {limits.min_genes} detected genes (--min-genes)",
        "unseen": "of unseen types, outside the query (--unseen-label)",
        "rare in the reference": f"{rare} reference (--min-cells)",
        "rare in the query": f"{rare} query (--min-cells)",
    }
    for cause, reason in reasons.items():
        if len(lost := labels[fate == cause].astype(str)):
            sizes = ", ".join(f"{label} ({n:,})" for label, n in lost.value_counts().items())
            yield f"  {len(lost):,} {reason}: {sizes}."
    if gone := sorted(set(labels) - set(labels[kept])):
        yield f"  No cell is left of these types: {', '.join(gone)}."
