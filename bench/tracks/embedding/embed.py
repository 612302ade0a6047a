"""Runs a method on what it may see of a dataset, once: embeddings are kept in the cache."""

import json
import pkgutil
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from anndata import AnnData
from filelock import FileLock

from bench.embedders.catalog import VISIBLE_COLUMNS, MethodCard, method_card
from bench.embedders.embedding import Embedding
from bench.errors import BenchError, NotApplicable, Unavailable
from bench.runner.cost import Cost, measure
from bench.runner.identity import identity
from bench.storage import cache_dir, replacing
from bench.tracks.embedding.external import command_identity, run_command
from bench.tracks.embedding.weights import content_hash, locate


@dataclass(frozen=True)
class Embedded:
    """An embedding, with what it took when it was made."""

    embedding: Embedding
    cost: Cost
    threads: int


def embedding_id(card: MethodCard, fingerprint: str) -> str:
    return identity(
        fingerprint=fingerprint,
        method=card.id,
        type=card.type,
        revision=card.revision,
        parameters=card.parameters,
        start=card.starts_from and embedding_id(method_card(card.starts_from), fingerprint),
        **outside_inputs(card),
    )


def outside_inputs(card: MethodCard) -> dict[str, object]:
    """What goes into a method beside its parameters: weights, or a command."""
    if card.command:
        return {"command": command_identity(card)}
    return {"weights": card.weights.identity} if card.weights else {}


def embed(card: MethodCard, dataset: AnnData, threads: int) -> Embedded:
    path = cache_dir("embeddings") / f"{embedding_id(card, dataset.uns['fingerprint'])}.npz"
    # The lock lets a method wait for the one that it starts from, rather than train it again.
    with FileLock(path.with_suffix(".lock")):
        # A damaged cache file is as good as none.
        with suppress(FileNotFoundError, BadZipFile, EOFError, KeyError, ValueError):
            return _load(path)
        embedded = _run(card, dataset, threads)
        try:
            _save(path, embedded)
        except OSError as error:
            raise Unavailable(f"The cache can't be written: {error}") from error
    return embedded


def visible_to(card: MethodCard, dataset: AnnData) -> AnnData:
    """The counts and genes, and only those facts about cells that the method's type allows."""
    # Users' cell ids often spell out the batch or the cell type.
    positions = [f"cell{row}" for row in range(dataset.n_obs)]
    return AnnData(
        dataset.X.copy(),
        obs=dataset.obs[list(VISIBLE_COLUMNS[card.type])].set_axis(positions),
        var=dataset.var.filter(["symbol", "ensembl"]),
        uns={"species": dataset.uns.get("species")},
    )


def _run(card: MethodCard, dataset: AnnData, threads: int) -> Embedded:
    _check_can_run(card, dataset)
    start = embed(method_card(card.starts_from), dataset, threads) if card.starts_from else None
    arguments = card.parameters | ({"start": start.embedding} if start else {})
    libraries = {name: version(name) for name in card.libraries}
    if card.weights:
        arguments["weights"] = folder = locate(card.weights)
        libraries["weights"] = f"sha256:{content_hash(card.weights, folder)}"
    counts = visible_to(card, dataset)
    embedding, cost = measure(
        partial(pkgutil.resolve_name(card.function), counts, **arguments)
        if card.function
        else partial(run_command, card, counts)
    )
    if embedding.values.ndim != 2 or len(embedding.values) != dataset.n_obs:
        raise BenchError(
            f"{card.name} returned shape {embedding.values.shape} for {dataset.n_obs} cells."
        )
    # Checked before it is cached, so that trying again runs the method again.
    if not (finite := np.isfinite(embedding.values).all(axis=1)).all():
        cell = dataset.obs_names[finite.argmin()]
        raise BenchError(f"{card.name} returned a NaN or infinite value, first in cell {cell!r}.")
    embedding = replace(embedding, libraries=libraries | embedding.libraries)
    return Embedded(embedding, start.cost.then(cost) if start else cost, threads)


def _check_can_run(card: MethodCard, dataset: AnnData) -> None:
    if missing := card.missing():
        raise Unavailable(f"{card.name} needs {missing}.")
    sizes = dataset.obs["batch"].value_counts()
    if sizes.min() < card.fewest_cells_per_batch:
        raise NotApplicable(
            f"{card.name} needs {card.fewest_cells_per_batch} cells in every batch, and "
            f"{sizes.idxmin()!r} has {sizes.min()}."
        )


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
    return Embedded(embedding, Cost(**record["cost"]), record["threads"])
