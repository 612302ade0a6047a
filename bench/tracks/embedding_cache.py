"""Embeddings are made once and kept in the cache, so that a new metric never retrains a model."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from filelock import FileLock

from bench.cards import ProcedureCard
from bench.embedders.embedding import Embedding
from bench.errors import BenchError, Unavailable
from bench.runner.cost import Cost, measure
from bench.runner.identity import identity
from bench.storage import cache_dir, replacing
from bench.tracks.outcomes import libraries_used, versions


@dataclass(frozen=True)
class Embedded:
    """An embedding, with what it took when it was made."""

    embedding: Embedding
    cost: Cost
    threads: int
    from_cache: bool = False

    def provenance(self, *scoring_libraries: str) -> dict[str, object]:
        """Columns of the jobs table."""
        return asdict(self.cost) | {
            "note": self.embedding.note,
            "device": self.embedding.device,
            "threads": self.threads,
            "libraries": libraries_used(versions(scoring_libraries) | self.embedding.libraries),
        }


def cached_as(name: str) -> Embedded | None:
    # A damaged cache file fails in many ways, and is as good as none.
    with suppress(Exception):
        return _load(cache_dir("embeddings") / f"{name}.npz")
    return None


def made_once(name: str, make: Callable[[], Embedded]) -> Embedded:
    """`name` is the identity of everything that goes into `make`."""
    path = cache_dir("embeddings") / f"{name}.npz"
    # The lock lets a method wait for the one that it starts from, rather than train it again.
    with FileLock(path.with_suffix(".lock")):
        if embedded := cached_as(name):
            return embedded
        embedded = make()
        try:
            _save(path, embedded)
        except OSError as error:
            raise Unavailable(f"The cache can't be written: {error}") from error
    return embedded


class SharedSteps:
    """One method's `once`: steps on the same counts are made by the first method to need them."""

    def __init__(self, dataset: AnnData) -> None:
        self._facts = dataset.uns
        self.saved = Cost(0, 0, 0)
        """What the method's own cost lacks, since it must not depend on which method ran first."""

    def __call__(self, step: str, make: Callable[[], np.ndarray], **inputs: object) -> np.ndarray:
        def measured() -> Embedded:
            values, cost = measure(make)
            return Embedded(Embedding(values), cost, threads=1)

        counts = self._facts.get("counts_fingerprint") or self._facts["fingerprint"]
        name = identity(counts=counts, step=step, **inputs)
        made, spent = measure(lambda: made_once(name, measured))
        # Waiting for another job to make it is no part of the cost.
        self.saved = self.saved.then(made.cost).then(Cost(-spent.seconds, -spent.cpu_seconds, 0))
        return made.embedding.values


def run_method(
    card: ProcedureCard,
    run: Callable[[], Embedding],
    cells: pd.Index | list[str],
    *,
    threads: int,
    after: Embedded | None,
) -> Embedded:
    """The method's embedding of `cells`, whose cost includes that of the one it comes `after`.

    A bad one is refused before it can be cached, so that trying again runs the method again.
    """
    if torch := sys.modules.get("torch"):
        # It would take its number from MKL's, which workers hold at one for NumPy's sake.
        torch.set_num_threads(threads)
    embedding, cost = measure(run)
    _check_output(card.name, embedding, cells)
    embedding = replace(embedding, libraries=versions(card.libraries) | embedding.libraries)
    return Embedded(embedding, after.cost.then(cost) if after else cost, threads)


def _check_output(method: str, embedding: Embedding, cells: pd.Index | list[str]) -> None:
    if embedding.values.ndim != 2 or len(embedding.values) != len(cells):
        raise BenchError(
            f"{method} returned shape {embedding.values.shape} for {len(cells)} cells."
        )
    if not (finite := np.isfinite(embedding.values).all(axis=1)).all():
        cell = cells[finite.argmin()]
        raise BenchError(f"{method} returned a NaN or infinite value, first in cell {cell!r}.")


def _save(path: Path, embedded: Embedded) -> None:
    embedding = embedded.embedding
    record = {
        "note": embedding.note,
        "device": embedding.device,
        "state": list(embedding.state),
        "cost": asdict(embedded.cost),
        "threads": embedded.threads,
        "libraries": embedding.libraries,
    }
    with replacing(path) as scratch:
        np.savez(
            scratch, *embedding.state.values(), values=embedding.values, record=json.dumps(record)
        )


def _load(path: Path) -> Embedded:
    with np.load(path) as arrays:
        record = json.loads(arrays["record"].item())
        state = {name: arrays[f"arr_{index}"] for index, name in enumerate(record["state"])}
        embedding = Embedding(
            arrays["values"], record["note"], record["device"], state, record["libraries"]
        )
    return Embedded(embedding, Cost(**record["cost"]), record["threads"], from_cache=True)
