"""Which jobs the track has, and what one computes."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import pandas as pd

from bench.datasets.catalog import Split
from bench.datasets.split import Limits, limits_of
from bench.errors import NotApplicable
from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.results.schema import Job, Outcome
from bench.runner.identity import identity
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.tracks.atlas.mapping import route_identity
from bench.tracks.atlas.protocol import (
    BENCHMARK_SEED,
    PROTOCOL_VERSION,
    REPEAT_SHARE,
    TRACK,
    split_fingerprint,
)
from bench.tracks.atlas.ranking import own_sizes
from bench.tracks.atlas.trials import Trial

if TYPE_CHECKING:
    from bench.tracks.atlas.scoring import SplitDataset


def tasks(
    inputs: Sequence[Input],
    *,
    splits: Mapping[str, Split],
    trials: Mapping[str, Sequence[Trial]],
    stored: pd.DataFrame,
) -> list[Task]:
    """A task for each of a dataset's trials. `stored` is the jobs table of the results folder."""
    stored = stored[stored["status"] != "failed"]
    slots = stored[["dataset", "fingerprint", "method", "route", "n_genes", "design"]]
    slots = slots.astype(object).where(slots.notna(), None)
    earlier = dict(zip(slots.itertuples(index=False), stored["parameters"], strict=True))
    found = []
    for data in inputs:
        split = splits[data.id]
        fingerprint = stored_fingerprint(data.fingerprint, split)
        for trial in trials[data.id]:
            slot = trial.selector.id, trial.route.id, trial.n_genes, trial.design
            if parameters := earlier.get((data.id, fingerprint, *slot)):
                trial = _at_least(trial, json.loads(parameters))
            found.append(_task(data, split, trial))
    return found


def stored_fingerprint(fingerprint: str, split: Split) -> str:
    """With the limits, where they are not the usual ones: they leave other cells."""
    limits = limits_of(split)
    other = "" if limits == Limits() else f"-{limits.min_genes}-{limits.min_cells}"
    return split_fingerprint(fingerprint, split) + other


def _at_least(trial: Trial, stored: dict) -> Trial:
    """A job replaces the stored one of its trial, so it must not have fewer seeds or metrics."""
    return replace(
        trial,
        n_seeds=max(trial.n_seeds, stored["seeds"]),
        all_metrics=trial.all_metrics or stored["all_metrics"],
    )


def _task(data: Input, split: Split, trial: Trial) -> Task:
    selector, fingerprint = trial.selector, stored_fingerprint(data.fingerprint, split)
    parameters = {
        "selector": selector.parameters,
        "seeds": trial.n_seeds,
        "all_metrics": trial.all_metrics,
    }
    slot = {
        "dataset": data.id,
        "method": selector.id,
        "n_genes": trial.n_genes,
        "design": trial.design,
    }
    route = route_identity(trial.route)
    about = {"code": identity(of=[selector.parameters, selector.revision, route])}
    if selector.is_own:
        about["named"] = selector.named
    job = Job(
        job=identity(
            **slot,
            **parameters,
            fingerprint=fingerprint,
            revision=selector.revision,
            route=route,
            protocol=PROTOCOL_VERSION,
        ),
        track=TRACK,
        route=trial.route.id,
        method_name=selector.name,
        method_type=selector.family,
        fingerprint=fingerprint,
        protocol=PROTOCOL_VERSION,
        parameters=json.dumps(parameters | about | split.model_dump(exclude={"reason"})),
        **slot,  # type: ignore[arg-type]
    )
    return Task(
        job,
        partial(_prepare, data, split),
        partial(compute, data, split, trial),
        _seeds(trial),
        tuple(METRICS if trial.all_metrics else SCORED),
        group=data.id,
        repeat=(trial.repeat, REPEAT_SHARE) if trial.repeat else None,
    )


def _seeds(trial: Trial) -> tuple[int, ...]:
    first = BENCHMARK_SEED + (trial.repeat or 0)
    return tuple(range(first, first + trial.n_seeds))


def compute(data: Input, split: Split, trial: Trial, threads: int) -> Outcome:
    trial.route.require_installed()
    dataset = _split_once(data, split, trial.repeat)
    # A selector's default size is an upper limit. One that `-n` asks for must be met in full.
    is_asked = trial.n_genes not in own_sizes(trial.selector)
    if is_asked and (trial.n_genes or 0) > dataset.genes_in_whole:
        raise NotApplicable(f"The reference has only {dataset.genes_in_whole:,} genes.")
    seed = trial.random_set or trial.repeat or 0
    selection = dataset.selections.select(
        trial.selector, n_genes=trial.n_genes, seed=seed, threads=threads
    )
    outcome = dataset.score_genes(
        selection["selected"].to_numpy(),
        trial.route,
        seeds=_seeds(trial),
        all_metrics=trial.all_metrics,
        threads=threads,
    )
    if not trial.repeat:
        return outcome
    values = outcome.tables["scores"].assign(repeat=trial.repeat, share=REPEAT_SHARE)
    return replace(outcome, tables={"repeats": values})


def _prepare(data: Input, split: Split) -> None:
    _split_once(data, split, None)


@lru_cache(maxsize=1)
def _split_once(data: Input, split: Split, repeat: int | None) -> SplitDataset:
    """A process keeps the last one, for the dataset's next jobs."""
    from bench.tracks.atlas.scoring import SplitDataset

    return SplitDataset(data.load(), split, repeat)
