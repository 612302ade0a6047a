"""Runs a method on what it may see of a dataset."""

import pkgutil
from functools import partial

from anndata import AnnData

from bench.embedders.catalog import VISIBLE_COLUMNS, MethodCard, method_card
from bench.errors import NotApplicable
from bench.runner.identity import identity
from bench.tracks.embedding.external import run_command
from bench.tracks.embedding.model_files import content_hash, locate
from bench.tracks.embedding.scripts import command_identity
from bench.tracks.embedding_cache import Embedded, made_once, run_method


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
    name = embedding_id(card, dataset.uns["fingerprint"])
    return made_once(name, partial(_run, card, dataset, threads))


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
    if card.weights:
        arguments["weights"] = folder = locate(card.weights)
        checksum = f"sha256:{content_hash(card.weights, folder)}"
    counts = visible_to(card, dataset)
    run = (
        partial(pkgutil.resolve_name(card.function), counts, **arguments)
        if card.function
        else partial(run_command, card, counts)
    )
    embedded = run_method(card, run, dataset.obs_names, threads=threads, after=start)
    if card.weights:
        embedded.embedding.libraries["weights"] = checksum
    return embedded


def _check_can_run(card: MethodCard, dataset: AnnData) -> None:
    card.require_installed()
    sizes = dataset.obs["batch"].value_counts()
    if sizes.min() < card.fewest_cells_per_batch:
        raise NotApplicable(
            f"{card.name} needs {card.fewest_cells_per_batch} cells in every batch, and "
            f"{sizes.idxmin()!r} has {sizes.min()}."
        )
