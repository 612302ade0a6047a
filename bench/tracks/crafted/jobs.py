"""Which jobs the track has."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from bench.datasets.designs import DESIGNS, PAPERS_DESIGNS
from bench.errors import BenchError
from bench.results.schema import Job
from bench.results.store import Store
from bench.runner.identity import identity
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.selectors.catalog import SelectorCard
from bench.tracks.crafted.board import difference_in_settings
from bench.tracks.crafted.cells import n_genes_for
from bench.tracks.crafted.experiments import Experiment
from bench.tracks.crafted.plans import Plan
from bench.tracks.crafted.protocol import PROTOCOL_VERSION, SEED, TRACK, UNCRAFTED, WHOLE
from bench.tracks.crafted.repeats import RepeatedDesign


@dataclass(frozen=True)
class Study:
    """What is run on one dataset."""

    plan: Plan
    selectors: Sequence[SelectorCard]
    """For separation."""
    papers_selectors: Sequence[SelectorCard]
    """For MultiK and DiProPerm."""
    subsamples: int
    repeats: int
    designs: Collection[str] = ()
    """The only ones to run, if any are named."""

    def __post_init__(self) -> None:
        for card in (*self.selectors, *self.papers_selectors):
            if "labels" in card.sees:
                raise BenchError(
                    f"{card.id} needs cell types, and this track gives selectors none."
                )

    def trials(self) -> Iterator[tuple[Experiment | RepeatedDesign, SelectorCard]]:
        """Separation first, which gives the advice. A design's selectors are
        together, since they share work. Whether the host can supply it shows only when it runs.
        """
        plan, subsamples = self.plan, self.subsamples
        experiments = []
        if base := plan.base:
            designs = [name for name in DESIGNS if name in self.designs or not self.designs]
            repeated = [RepeatedDesign(name, base, self.repeats) for name in designs]
            yield from product(repeated if self.repeats else [], self.selectors)
            names = [name for name in designs if name in PAPERS_DESIGNS and plan.multik]
            # The uncrafted base checks the others, so it runs whenever they do.
            checked = [UNCRAFTED] if plan.multik or self.repeats else []
            experiments += [Experiment(name, base, subsamples) for name in (*checked, *names)]
        if plan.whole:
            experiments.append(Experiment(WHOLE, subsamples=subsamples))
        experiments += [Experiment(f"{a} vs {b}", pair=(a, b)) for a, b in map(sorted, plan.pairs)]
        yield from product(experiments, self.papers_selectors)


def tasks(inputs: Sequence[Input], studies: Mapping[str, Study]) -> list[Task]:
    """One task for each dataset, experiment and selector. `studies` is by dataset id."""
    return [
        Task(
            _job(data, experiment, card),
            data.prepare,
            partial(experiment.compute, data, card),
            (SEED,),
            experiment.metrics,
            group=data.id,
            shares=experiment.name,
        )
        for data in inputs
        for experiment, card in studies[data.id].trials()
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


def _job(data: Input, experiment: Experiment | RepeatedDesign, card: SelectorCard) -> Job:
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
        parameters=json.dumps(parameters | ({"named": card.named} if card.named else {})),
        route=experiment.route,
        design=experiment.name,
    )
