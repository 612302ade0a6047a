"""scvi-tools' autoencoders, trained on the dataset."""

from typing import TypeVar

import numpy as np
import scanpy as sc
import scvi
import torch
from anndata import AnnData
from scvi.model.base import BaseModelClass

from bench.embedders.embedding import ONE_BATCH, Embedding
from bench.embedders.preprocessing import given_genes, has_one_batch, log_normalised

Model = TypeVar("Model", bound=BaseModelClass)

# No label is empty, so a cell of a type called "Unknown" still counts as labelled.
UNLABELLED = ""


def train_scvi(counts: AnnData, *, max_epochs: int | None, seed: int, **sizes: int) -> Embedding:
    scvi.settings.seed = seed
    model = _untrained_scvi(counts, **sizes)
    model.train(max_epochs=max_epochs, enable_progress_bar=False)
    return Embedding(
        model.get_latent_representation(),
        note=ONE_BATCH if has_one_batch(counts) else "",
        device=model.device.type,
        state=weights_of(model),
    )


def train_scanvi(
    counts: AnnData, *, start: Embedding, max_epochs: int | None, seed: int, **sizes: int
) -> Embedding:
    scvi.settings.seed = seed
    untrained = _untrained_scvi(counts, **sizes)
    model = scvi.model.SCANVI.from_scvi_model(
        load_weights(untrained, start), unlabeled_category=UNLABELLED, labels_key="label"
    )
    model.train(max_epochs=max_epochs, enable_progress_bar=False)
    return Embedding(model.get_latent_representation(), start.note, model.device.type)


def weights_of(model: BaseModelClass) -> dict[str, np.ndarray]:
    return {name: value.cpu().numpy() for name, value in model.module.state_dict().items()}


def load_weights(model: Model, trained: Embedding) -> Model:
    model.module.load_state_dict({name: torch.tensor(each) for name, each in trained.state.items()})
    model.is_trained_ = True
    return model


def _untrained_scvi(
    counts: AnnData, *, n_genes: int, n_latent: int, n_layers: int
) -> scvi.model.SCVI:
    selected = counts[:, _variable_genes(counts, n_genes)].copy()
    scvi.model.SCVI.setup_anndata(selected, batch_key="batch")
    return scvi.model.SCVI(selected, n_latent=n_latent, n_layers=n_layers)


def _variable_genes(counts: AnnData, n_genes: int) -> np.ndarray:
    """A mask, by scanpy itself: small batches have many ties, which its rounding settles."""
    if (given := given_genes(counts)) is not None:
        return given
    table = sc.pp.highly_variable_genes(
        log_normalised(counts),
        flavor="seurat",
        n_top_genes=min(n_genes, counts.n_vars),
        batch_key="batch",
        inplace=False,
    )
    # By name: scanpy has returned this table in another order before.
    return table["highly_variable"].loc[counts.var_names].to_numpy()
