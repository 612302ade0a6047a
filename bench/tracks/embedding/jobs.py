"""Which jobs the track has, and what one computes."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import product

from bench.embedders.catalog import MethodCard
from bench.metrics.embedding.catalog import METRICS
from bench.results.schema import Job, Outcome
from bench.runner.cost import measure
from bench.runner.identity import identity
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.tracks.embedding.cells import arrange
from bench.tracks.embedding.embed import embed, embedding_id, outside_inputs
from bench.tracks.embedding.protocol import PROTOCOL_VERSION, SEEDS, TRACK
from bench.tracks.embedding.scoring import score_cells
from bench.tracks.maps import sample_map
from bench.tracks.outcomes import composition_table


def tasks(inputs: Sequence[Input], methods: Sequence[MethodCard]) -> list[Task]:
    """One task for each dataset and method.

    A method that starts from another comes last, or it would hold a core while that one trains.
    """
    pairs = sorted(product(inputs, methods), key=lambda pair: bool(pair[1].starts_from))
    return [
        Task(_job(data, card), data.prepare, partial(compute, data, card), SEEDS, tuple(METRICS))
        for data, card in pairs
    ]


def _job(data: Input, card: MethodCard) -> Job:
    return Job(
        job=identity(
            dataset=data.id,
            embedding=embedding_id(card, data.fingerprint),
            protocol=PROTOCOL_VERSION,
            seeds=SEEDS,
        ),
        track=TRACK,
        dataset=data.id,
        method=card.id,
        method_name=card.name,
        method_type=card.type,
        fingerprint=data.fingerprint,
        protocol=PROTOCOL_VERSION,
        parameters=json.dumps(card.parameters | outside_inputs(card)),
    )


def compute(data: Input, card: MethodCard, threads: int) -> Outcome:
    dataset = data.load()
    embedded = embed(card, dataset, threads)
    embedding, obs = embedded.embedding, dataset.obs
    cells = arrange(card.id, embedding.values, obs["label"], obs["batch"])
    tables, scoring = measure(
        lambda: score_cells(cells, seeds=SEEDS, threads=threads, note=embedding.note)
    )
    tables["maps"] = sample_map(embedding.values, obs[["label", "batch"]], threads=threads)
    tables["composition"] = composition_table(obs)
    provenance = embedded.provenance() | {"scoring_seconds": scoring.seconds}
    return Outcome(tables, provenance, embedded.from_cache)
