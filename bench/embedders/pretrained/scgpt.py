"""scGPT: a transformer over a cell's genes and their binned counts."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from anndata import AnnData
from scipy import sparse
from torch import nn

from bench.embedders.embedding import Embedding
from bench.embedders.pretrained.batching import best_device, by_length, in_batches, padded
from bench.embedders.pretrained.checkpoints import State, filled, linear, read_checkpoint
from bench.embedders.pretrained.genes import detected, gene_names, match_genes, require_human
from bench.embedders.pretrained.pickles import loading

_N_EDGES = 50


def embed(
    counts: AnnData, *, weights: Path, n_genes: int, seed: int, fewest_genes: int
) -> Embedding:
    require_human(counts)
    symbols = gene_names(counts, "symbol")
    with loading(weights):
        token_of = json.loads((weights / "vocab.json").read_bytes())
        settings = json.loads((weights / "args.json").read_bytes())
        # The authors' code appends these, in this order, to a vocabulary that lacks them.
        for special in ("<pad>", "<cls>"):
            token_of.setdefault(special, len(token_of))
        cls, pad = token_of["<cls>"], token_of[settings["pad_token"]]
        no_value = settings["pad_value"]
        network = _Network(read_checkpoint(weights / "best_model.pt"), settings, len(token_of))
    vocabulary = [name for name in token_of if not name.startswith("<")]
    match = match_genes(counts, symbols, vocabulary, fewest_genes)
    matched = sparse.csr_matrix(counts.X)[:, match.columns]
    matched.eliminate_zeros()
    tokens = np.array([token_of[vocabulary[gene]] for gene in match.positions], np.int64)
    device = best_device()
    network.to(device).eval()

    def sequence(cell: int) -> tuple[np.ndarray, np.ndarray]:
        # A generator for each cell, so that its embedding doesn't depend on its batch.
        rng = np.random.default_rng([seed, cell])
        genes, values = detected(matched, cell)
        bins, kept = binned(values, rng), rng.permutation(len(genes))[:n_genes]
        return np.r_[cls, tokens[genes[kept]]], np.r_[no_value, bins[kept]].astype(np.float32)

    def forward(cells: np.ndarray) -> torch.Tensor:
        genes, bins = zip(*map(sequence, cells), strict=True)
        batch = padded(genes, pad, device)
        return network(batch, padded(bins, no_value, device), padding=batch == pad)

    lengths = np.minimum(matched.getnnz(axis=1), n_genes) + 1
    return Embedding(in_batches(forward, by_length(lengths, device)), match.note, device)


def binned(values: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each value's quantile bin, from 1 to 50. Ties spread evenly over the bins that they span."""
    edges = np.quantile(values.astype(np.float64), np.linspace(0, 1, _N_EDGES))
    below, up_to = edges.searchsorted(values, "left"), edges.searchsorted(values, "right")
    return np.ceil(up_to - rng.random(len(values)) * (up_to - below))


class _Network(nn.Module):
    def __init__(self, state: State, settings: dict[str, Any], n_tokens: int) -> None:
        super().__init__()
        width = settings["embsize"]
        # The checkpoint has FlashAttention's names for the same tensors.
        state = {name.replace("Wqkv.", "in_proj_"): tensor for name, tensor in state.items()}
        # There can be one row more: the authors append <eoc> too, which nothing reads.
        n_rows = len(state["encoder.embedding.weight"])
        if n_rows not in (n_tokens, n_tokens + 1):
            raise ValueError(f"they list {n_tokens:,} tokens for {n_rows:,} embeddings")
        self.genes = nn.Sequential(
            filled(nn.Embedding(n_rows, width), state, "encoder.embedding."),
            filled(nn.LayerNorm(width), state, "encoder.enc_norm."),
        )
        self.bins = nn.Sequential(
            linear(state, "value_encoder.linear1."),
            nn.ReLU(),
            linear(state, "value_encoder.linear2."),
            filled(nn.LayerNorm(width), state, "value_encoder.norm."),
        )
        layer = nn.TransformerEncoderLayer(
            width, settings["nheads"], settings["d_hid"], batch_first=True
        )
        layers = nn.TransformerEncoder(layer, settings["nlayers"], enable_nested_tensor=False)
        self.layers = filled(layers, state, "transformer_encoder.")

    def forward(
        self, genes: torch.Tensor, bins: torch.Tensor, padding: torch.Tensor
    ) -> torch.Tensor:
        inputs = self.genes(genes) + self.bins(bins[..., None])
        return nn.functional.normalize(self.layers(inputs, src_key_padding_mask=padding)[:, 0])
