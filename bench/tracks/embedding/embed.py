"""Runs a method on what it may see of a dataset, once: embeddings are kept in the cache."""

import json
import pkgutil
from contextlib import suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from anndata import AnnData
from filelock import FileLock

from bench.embedders.catalog import VISIBLE_COLUMNS, MethodCard, method_card
from bench.embedders.embedding import Embedding
from bench.errors import BenchError, Unavailable
from bench.runner.cost import Cost, measure
from bench.runner.identity import identity
from bench.storage import cache_dir, replacing
from bench.tracks.embedding.weights import content_hash, locate


@dataclass(frozen=True)
class Embedded:
    """An embedding, with what it took when it was made."""

    embedding: Embedding
    cost: Cost
    threads: int
    libraries: dict[str, str]


def embedding_id(card: MethodCard, fingerprint: str) -> str:
    return identity(
        fingerprint=fingerprint,
        method=card.id,
        type=card.type,
        revision=card.revision,
        parameters=card.parameters,
        start=card.starts_from and embedding_id(method_card(card.starts_from), fingerprint),
        **weights_identity(card),
    )


def weights_identity(card: MethodCard) -> dict[str, str]:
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
    if missing := card.missing():
        raise Unavailable(f"{card.name} needs {missing}.")
    start = embed(method_card(card.starts_from), dataset, threads) if card.starts_from else None
    arguments = card.parameters | ({"start": start.embedding} if start else {})
    libraries = {name: version(name) for name in card.libraries}
    if card.weights:
        arguments["weights"] = folder = locate(card.weights)
        libraries["weights"] = f"sha256:{content_hash(card.weights, folder)}"
    function = pkgutil.resolve_name(card.function)
    counts = visible_to(card, dataset)
    embedding, cost = measure(lambda: function(counts, **arguments))
    if embedding.values.ndim != 2 or len(embedding.values) != dataset.n_obs:
        raise BenchError(
            f"{card.name} returned shape {embedding.values.shape} for {dataset.n_obs} cells."
        )
    return Embedded(embedding, start.cost.then(cost) if start else cost, threads, libraries)


def _save(path: Path, embedded: Embedded) -> None:
    embedding = embedded.embedding
    record = {
        "note": embedding.note,
        "device": embedding.device,
        "state": list(embedding.state),
        "cost": asdict(embedded.cost),
        "threads": embedded.threads,
        "libraries": embedded.libraries,
    }
    with replacing(path) as scratch:
        np.savez(
            scratch, *embedding.state.values(), values=embedding.values, record=json.dumps(record)
        )


def _load(path: Path) -> Embedded:
    with np.load(path) as arrays:
        record = json.loads(arrays["record"].item())
        state = {name: arrays[f"arr_{index}"] for index, name in enumerate(record["state"])}
        embedding = Embedding(arrays["values"], record["note"], record["device"], state)
    return Embedded(embedding, Cost(**record["cost"]), record["threads"], record["libraries"])
