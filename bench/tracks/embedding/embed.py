"""Runs a method on what it may see of a dataset."""

import pkgutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from anndata import AnnData

from bench.embedders.catalog import VISIBLE_COLUMNS, MethodCard
from bench.embedders.embedding import Embedding
from bench.embedders.own import embed_with
from bench.embedders.preprocessing import unshared
from bench.errors import NotApplicable
from bench.runner.identity import identity
from bench.runner.scripts import command_identity
from bench.tracks.embedding.external import run_command
from bench.tracks.embedding.genes import genes_identity, selected_genes
from bench.tracks.embedding.model_files import content_hash, locate
from bench.tracks.embedding.variants import start_of
from bench.tracks.embedding_cache import Embedded, SharedSteps, cached_as, made_once, run_method

# A name for the cells that have no batch. No user's batch has it, as it reads as missing.
NO_BATCH = "none"


def embedding_id(card: MethodCard, fingerprint: str) -> str:
    start = start_of(card)
    return identity(
        fingerprint=fingerprint,
        method=card.id,
        type=card.type,
        revision=card.revision,
        parameters=card.parameters,
        start=start and embedding_id(_unnamed(start), fingerprint),
        **_other_inputs(card),
    )


def outside_inputs(card: MethodCard) -> dict[str, object]:
    """What a job records beside the parameters, with the arguments that name its row again."""
    return _other_inputs(card) | ({"arguments": card.arguments} if card.arguments else {})


def embed(card: MethodCard, dataset: AnnData, threads: int, *, cached: bool = True) -> Embedded:
    """A row for each cell of the dataset."""
    make = partial(_run, card, dataset, threads, cached)
    if not cached:
        return make()
    # The first release cached a user's embeddings by the whole dataset, and some took hours.
    earlier = embedding_id(_unnamed(card), dataset.uns["fingerprint"])
    name = embedding_id(_unnamed(card), _fingerprint_seen(card, dataset))
    return made_once(name, lambda: cached_as(earlier) or make())


def visible_to(card: MethodCard, dataset: AnnData) -> AnnData:
    """The counts and genes, and only those facts about cells that the method's type allows."""
    # Users' cell ids often spell out the batch or the cell type.
    positions = [f"cell{row}" for row in range(dataset.n_obs)]
    obs = dataset.obs[list(VISIBLE_COLUMNS[card.type])].set_axis(positions)
    if "batch" in obs and (obs["batch"] == "").any():
        obs = obs.assign(batch=obs["batch"].cat.rename_categories({"": NO_BATCH}))
    return AnnData(
        dataset.X.copy() if card.changes_counts else dataset.X,
        obs=obs,
        var=dataset.var.filter(["symbol", "ensembl"]),
        uns={"species": dataset.uns.get("species")},
    )


def spread(embedded: Embedded, rows: np.ndarray, n_cells: int) -> Embedded:
    """With its rows in these places among `n_cells`, and NaN for the rest."""
    values = embedded.embedding.values
    whole = np.full((n_cells, values.shape[1]), np.nan, values.dtype)
    whole[rows] = values
    return replace(embedded, embedding=replace(embedded.embedding, values=whole))


def _unnamed(card: MethodCard) -> MethodCard:
    """Rows that differ in name alone, such as `harmony` and its theta of 2, share an embedding."""
    return card.model_copy(update={"id": card.variant_of or card.id})


def _other_inputs(card: MethodCard) -> dict[str, object]:
    inputs: dict[str, object] = {}
    if card.command:
        inputs["command"] = list(card.recorded_command) or command_identity(card)
    elif card.weights:
        inputs["weights"] = card.weights.identity
    if card.genes:
        inputs["selection"] = genes_identity(card.genes)
    return inputs


def _fingerprint_seen(card: MethodCard, dataset: AnnData) -> str:
    """Of a user's cells, only what the method uses, so that it is found again without labels."""
    if "counts_fingerprint" not in dataset.uns:
        return dataset.uns["fingerprint"]
    columns = {name: dataset.obs[name].tolist() for name in card.columns_used}
    return identity(counts=dataset.uns["counts_fingerprint"], **columns)


def _run(card: MethodCard, dataset: AnnData, threads: int, cached: bool) -> Embedded:
    card.require_installed()
    unbatched = (dataset.obs["batch"] == "").to_numpy()
    if 0 < unbatched.sum() < card.fewest_cells_per_batch:
        # They would be a batch too small for the method, which is no reason to embed no cell.
        # They share no step, since the fingerprint is that of all the cells.
        embedded = _run(card, dataset[~unbatched], threads, cached=False)
        return spread(embedded, np.flatnonzero(~unbatched), dataset.n_obs)
    _check_batch_sizes(card, dataset)
    first = start_of(card)
    start = embed(first, dataset, threads, cached=cached) if first else None
    arguments: dict[str, object] = {"start": start.embedding} if start else {}
    steps = SharedSteps(dataset)
    if card.shares_steps:
        arguments["once"] = steps if cached else unshared
    folder = locate(card.weights) if card.weights else None
    checksum = card.weights and folder and f"sha256:{content_hash(card.weights, folder)}"
    counts = visible_to(card, dataset)

    def run(function: "partial[Embedding]") -> Embedding:
        if card.genes:
            counts.var["selected"] = selected_genes(card, dataset, threads)
        return function(counts, **arguments)

    # The method is imported here, outside its cost.
    call = partial(run, _function(card, folder))
    cells = dataset.obs.get("source_id", dataset.obs_names.to_series())
    embedded = run_method(card, call, cells.tolist(), threads=threads, after=start)
    if checksum:
        embedded.embedding.libraries["weights"] = checksum
    return replace(embedded, cost=embedded.cost.then(steps.saved))


def _function(card: MethodCard, weights: Path | None) -> "partial[Embedding]":
    if not card.function:
        return partial(run_command, card)
    if callable(card.function):
        return partial(embed_with, card.function, **card.parameters)
    arguments = {name: value for name, value in card.all_parameters.items() if name != "genes"}
    arguments |= {"weights": weights} if weights else {}
    return partial(pkgutil.resolve_name(card.function), **arguments)


def _check_batch_sizes(card: MethodCard, dataset: AnnData) -> None:
    sizes = dataset.obs["batch"].value_counts()
    if sizes.min() < card.fewest_cells_per_batch:
        raise NotApplicable(
            f"{card.name} needs {card.fewest_cells_per_batch} cells in every batch, and "
            f"{sizes.idxmin()!r} has {sizes.min()}."
        )
