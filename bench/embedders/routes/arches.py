"""scVI and scANVI references, and scArches mapping, with the settings of Zappia et al. 2025."""

import numpy as np
import pandas as pd
import scvi
import torch
from anndata import AnnData
from scvi.model import SCANVI, SCVI

from bench.embedders.embedding import Embedding
from bench.embedders.variational import UNLABELLED, load_weights, weights_of
from bench.numerics.normalisation import log_cp10k

ARCHITECTURE = {
    "n_layers": 2,
    "dropout_rate": 0.2,
    "use_layer_norm": "both",
    "use_batch_norm": "none",
    "encode_covariates": True,
}
MOST_EPOCHS = 400
SCANVI_EPOCHS = 20
QUERY_EPOCHS = {SCVI: 200, SCANVI: 100}
# The paper's pipeline leaves the query's training at this seed, whatever the reference's.
QUERY_SEED = 0
DRAWS = 50


def train_scvi(reference: AnnData, *, seed: int) -> Embedding:
    scvi.settings.seed = seed
    epochs = min(MOST_EPOCHS, max(1, round(8e6 / reference.n_obs)))
    return _trained(_scvi(reference), max_epochs=epochs)


def train_scanvi(reference: AnnData, *, start: Embedding, seed: int) -> Embedding:
    scvi.settings.seed = seed
    model = _scanvi(load_weights(_scvi(reference), start))
    return _trained(model, max_epochs=SCANVI_EPOCHS, n_samples_per_label=100)


def map_query(reference: AnnData, atlas: Embedding, query: AnnData) -> Embedding:
    model = _extended(reference, atlas, query)
    # The paper's Lightning switched to training mode by itself. Today's would leave dropout off.
    model.module.train()
    return _trained(model, max_epochs=QUERY_EPOCHS[type(model)], plan_kwargs={"weight_decay": 0})


def reconstruction_distances(
    reference: AnnData, atlas: Embedding, query: AnnData, mapped: Embedding
) -> np.ndarray:
    """Cosine distances of query cells from the mean of the model's draws, in log counts per 10,000.

    Cells with under 5 selected genes or 10 counts in them are left out.
    """
    model = load_weights(_extended(reference, atlas, query), mapped)
    counts = model.adata.X
    cells = np.flatnonzero((counts.getnnz(axis=1) >= 5) & (counts.sum(axis=1).A1 >= 10))
    distances = [np.empty(0)]
    for start in range(0, len(cells), 64):
        block = cells[start : start + 64]
        draws = model.posterior_predictive_sample(indices=block, n_samples=DRAWS).todense()
        logged = [log_cp10k(draws[:, :, draw]).toarray() for draw in range(DRAWS)]
        expected = torch.from_numpy(np.mean(logged, axis=0))
        observed = torch.from_numpy(log_cp10k(counts[block]).toarray())
        distances.append(1 - torch.cosine_similarity(expected, observed).numpy())
    return np.concatenate(distances).clip(0, 2)


def _selected(cells: AnnData) -> AnnData:
    return cells[:, cells.var["selected"].to_numpy()].copy()


def _scvi(reference: AnnData) -> SCVI:
    selected = _selected(reference)
    SCVI.setup_anndata(selected, batch_key="batch")
    return SCVI(selected, **ARCHITECTURE)


def _scanvi(trained: SCVI) -> SCANVI:
    return SCANVI.from_scvi_model(trained, unlabeled_category=UNLABELLED, labels_key="label")


def _extended(reference: AnnData, atlas: Embedding, query: AnnData) -> SCVI | SCANVI:
    """The reference's model, frozen, with new weights for the query's batches."""
    model, cells = _scvi(reference), _selected(query)
    if "label" in reference.obs:
        model.is_trained_ = True
        model = _scanvi(model)
        cells.obs["label"] = pd.Categorical([UNLABELLED] * cells.n_obs)
    scvi.settings.seed = QUERY_SEED
    return type(model).load_query_data(cells, load_weights(model, atlas))


def _trained(model: SCVI | SCANVI, **options: object) -> Embedding:
    model.train(enable_progress_bar=False, **options)
    return Embedding(
        model.get_latent_representation(), device=model.device.type, state=weights_of(model)
    )
