"""Which jobs the track has."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from bench.datasets.designs import DESIGNS
from bench.errors import BenchError
from bench.results.schema import Job
from bench.results.store import Store
from bench.runner.identity import identity
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.selectors.catalog import SelectorCard
from bench.tracks.crafted.board import difference_in_settings
from bench.tracks.crafted.experiments import Experiment, compute, n_genes_for
from bench.tracks.crafted.plans import Plan
from bench.tracks.crafted.protocol import PROTOCOL_VERSION, SEED, TRACK, UNCRAFTED, WHOLE


def experiments_of(plan: Plan, subsamples: int, only: Collection[str] = ()) -> list[Experiment]:
    """One for every design: whether the host has the genes for it shows only when it runs.

    `only` names the designs to keep. The uncrafted base always stays: it checks the others.
    """
    names = [UNCRAFTED, *(name for name in DESIGNS if name in only or not only)]
    return [
        *(Experiment(name, plan.base, subsamples) for name in names if plan.base),
        *([Experiment(WHOLE, subsamples=subsamples)] if plan.whole else []),
        *(Experiment(f"{a} vs {b}", pair=(a, b)) for a, b in map(sorted, plan.pairs)),
    ]


def tasks(
    inputs: Sequence[Input],
    experiments: Mapping[str, Sequence[Experiment]],
    selectors: Sequence[SelectorCard],
) -> list[Task]:
    """One task for each dataset, experiment and selector. `experiments` is by dataset id."""
    for card in selectors:
        if "labels" in card.sees:
            raise BenchError(f"{card.id} needs cell types, and this track gives selectors none.")
    return [
        Task(
            _job(data, experiment, card),
            data.prepare,
            partial(compute, data, experiment, card),
            (SEED,),
            experiment.metrics,
            group=data.id,
        )
        for data in inputs
        for experiment in experiments[data.id]
        for card in selectors
    ]


def refuse_mixing(wanted: Sequence[Task], store: Store) -> None:
    """New jobs must neither replace nor join those of another base or number of subsamples."""
    stored = store.read("jobs").groupby(["dataset", "fingerprint", "protocol"])["parameters"]
    versions = {version: list(parameters) for version, parameters in stored}
    for job in (task.job for task in wanted):
        versions.get((job.dataset, job.fingerprint, job.protocol), []).append(job.parameters)
    for (dataset, *_), parameters in versions.items():
        if difference := difference_in_settings(parameters):
            raise BenchError(
                f"The results of {dataset!r} in {store.root} and this run differ in {difference}, "
                "so they can't be ranked together. Choose another folder with --results."
            )


def _job(data: Input, experiment: Experiment, card: SelectorCard) -> Job:
    parameters = experiment.settings | {"n_genes": n_genes_for(card), "selector": card.parameters}
    return Job(
        job=identity(
            dataset=data.id,
            fingerprint=data.fingerprint,
            design=experiment.name,
            method=card.id,
            revision=card.revision,
            parameters=parameters,
            protocol=PROTOCOL_VERSION,
            seed=SEED,
        ),
        track=TRACK,
        dataset=data.id,
        method=card.id,
        method_name=card.name,
        method_type="control" if card.control else card.family,
        fingerprint=data.fingerprint,
        protocol=PROTOCOL_VERSION,
        parameters=json.dumps(parameters),
        design=experiment.name,
    )
