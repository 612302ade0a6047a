"""The encoder of the scVI model that CZI trained on the CELLxGENE Census."""

from pathlib import Path
from typing import Any

from anndata import AnnData
from torch import nn

from bench.embedders.embedding import Embedding
from bench.embedders.pretrained import checkpoints
from bench.embedders.pretrained.batching import best_device, embed_rows
from bench.embedders.pretrained.genes import gene_names, match_genes, require_human
from bench.embedders.pretrained.pickles import loading

_HIDDEN = "z_encoder.encoder.fc_layers.Layer "

# Other values of these change the encoder's output, and its tensors may not show it.
_SUPPORTED = {
    "encode_covariates": (False,),
    "latent_distribution": ("normal",),
    "log_variational": (True,),
    "use_layer_norm": ("none", "decoder"),
}


def embed(counts: AnnData, *, weights: Path, fewest_genes: int) -> Embedding:
    require_human(counts)
    ids = gene_names(counts, "ensembl")
    with loading(weights):
        # scvi-tools saves the training history too, as data frames.
        save = checkpoints.read_checkpoint(weights / "model.pt", skipping=("pandas", "pyarrow"))
        _require_supported(save["attr_dict"]["init_params_"])
        vocabulary = list(save["var_names"])
        encoder = _encoder(save["model_state_dict"])
        checkpoints.require_one_input_per_gene(encoder, len(vocabulary))
    match = match_genes(counts, ids.mask(ids.duplicated()), vocabulary, fewest_genes)
    device = best_device()
    values = embed_rows(encoder, match.aligned(counts.X).log1p(), device)
    return Embedding(values, match.note, device)


def _require_supported(arguments: dict[str, Any]) -> None:
    for group in (arguments["non_kwargs"], *arguments["kwargs"].values()):
        for name, value in group.items():
            if name in _SUPPORTED and value not in _SUPPORTED[name]:
                raise ValueError(f"the model has {name}={value!r}, unlike the Census model")


def _encoder(state: checkpoints.State) -> nn.Sequential:
    layers = []
    for layer in range(checkpoints.count_layers(state, _HIDDEN)):
        layers += [
            checkpoints.linear(state, f"{_HIDDEN}{layer}.0."),
            checkpoints.batch_norm(state, f"{_HIDDEN}{layer}.1.", eps=1e-3),
            nn.ReLU(),
        ]
    return nn.Sequential(*layers, checkpoints.linear(state, "z_encoder.mean_encoder."))
