"""Which jobs the track has, and what one computes."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import product

import pandas as pd

from bench.embedders.catalog import UNRANKED_TYPES, MethodCard
from bench.metrics.embedding.catalog import METRICS
from bench.results.schema import Job, Outcome
from bench.runner.cost import measure
from bench.runner.identity import identity
from bench.runner.inputs import Input
from bench.runner.task import Task
from bench.tracks.embedding.cells import Cells, arrange
from bench.tracks.embedding.comparison.halves import score_halves
from bench.tracks.embedding.comparison.verdict import REPEATS
from bench.tracks.embedding.embed import embed, embedding_id, outside_inputs
from bench.tracks.embedding.protocol import PROTOCOL_VERSION, SEEDS, TRACK
from bench.tracks.embedding.scoring import score_cells
from bench.tracks.embedding.variants import start_of
from bench.tracks.maps import sample_map
from bench.tracks.outcomes import composition_table


def tasks(
    inputs: Sequence[Input], methods: Sequence[MethodCard], repeats: int = REPEATS
) -> list[Task]:
    """One task for each dataset and method.

    A method that starts from another comes last, or it would hold a core while that one trains.
    """
    pairs = sorted(product(inputs, methods), key=lambda pair: bool(pair[1].starts_from))
    return [_task(data, card, repeats) for data, card in pairs]


def _task(data: Input, card: MethodCard, repeats: int) -> Task:
    # Our boards test a lead over studies. A user has one dataset, so it is tested on its halves.
    repeats = 0 if data.card or card.type in UNRANKED_TYPES else repeats
    return Task(
        _job(data, card),
        data.prepare,
        partial(compute, data, card, repeats=repeats),
        SEEDS,
        tuple(METRICS),
        shares=(start_of(card) or card).id,
        repeats=repeats,
    )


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


def compute(data: Input, card: MethodCard, threads: int, repeats: int = 0) -> Outcome:
    dataset = data.load()
    embedded = embed(card, dataset, threads)
    # A user's cells that lack a label or a batch are embedded with the rest, but not scored.
    scored = (dataset.obs[["label", "batch"]] != "").all(axis=1).to_numpy()
    values, obs = embedded.embedding.values[scored], dataset[scored].obs
    cells = arrange(card.id, values, obs["label"], obs["batch"])
    tables, scoring = measure(
        lambda: score_cells(cells, seeds=SEEDS, threads=threads, note=embedded.embedding.note)
    )
    if repeats:
        tables["repeats"] = _halves(cells, repeats, threads)
    tables["maps"] = sample_map(values, obs[["label", "batch"]], threads=threads)
    tables["composition"] = composition_table(obs)
    provenance = embedded.provenance() | {"scoring_seconds": scoring.seconds}
    return Outcome(tables, provenance, embedded.from_cache)


def _halves(cells: Cells, repeats: int, threads: int) -> pd.DataFrame:
    """Repeats that can't be had are stored as such, or every run would try them again."""
    if len(table := score_halves(cells, repeats=repeats, threads=threads)):
        return table
    return pd.DataFrame(
        {"repeat": range(repeats), "status": "undefined", "note": "Too few cells to halve."}
    )
