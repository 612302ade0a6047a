"""Geneformer: BERT over a cell's genes, ranked by count relative to each gene's median."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from anndata import AnnData
from safetensors.torch import load_file
from transformers import BertConfig, BertModel

from bench.embedders.embedding import Embedding
from bench.embedders.pretrained.batching import best_device, by_length, in_batches, padded
from bench.embedders.pretrained.checkpoints import filled
from bench.embedders.pretrained.genes import detected, gene_names, match_genes, require_human
from bench.embedders.pretrained.pickles import loading, read_pickle

_PAD = 0


def embed(
    counts: AnnData,
    *,
    weights: Path,
    model: str,
    dictionaries: str,
    special_tokens: bool,
    fewest_genes: int,
) -> Embedding:
    """`model` is a folder in `weights`, and `dictionaries` a path there with `{}` for the name."""
    require_human(counts)
    has_ids = "ensembl" in counts.var
    names = gene_names(counts, "ensembl" if has_ids else "symbol")

    def dictionary(name: str) -> dict[str, Any]:
        return dict(read_pickle(weights / dictionaries.format(name)))

    with loading(weights):
        ids = names if has_ids else names.map(dictionary("gene_name_id_dict"))
        ids = ids.map(dictionary("ensembl_mapping_dict"))
        token_of, median_of = dictionary("token_dictionary"), dictionary("gene_median_dictionary")
        ends = [int(token_of[name]) for name in ("<cls>", "<eos>") if special_tokens]
        network = _without_last_layer(weights / model)
    vocabulary = [gene for gene in token_of if gene in median_of]
    match = match_genes(counts, ids, vocabulary, fewest_genes)
    # In the dataset's order, which is what breaks ties.
    present = pd.unique(match.positions)
    matched = match.aligned(counts.X)[:, present]
    tokens = np.array([token_of[vocabulary[gene]] for gene in present], np.int64)
    medians = np.array([median_of[vocabulary[gene]] for gene in present], np.float64)
    n_genes = network.config.max_position_embeddings - len(ends)
    device = best_device()
    network.to(device).eval()

    def sequence(cell: int) -> np.ndarray:
        genes, values = detected(matched, cell)
        # The authors also divide by the cell's total, which changes no rank.
        ranked = tokens[genes[np.argsort(-values / medians[genes], kind="stable")[:n_genes]]]
        return np.r_[ends[0], ranked, ends[1]] if special_tokens else ranked

    def forward(cells: np.ndarray) -> torch.Tensor:
        batch = padded([sequence(cell) for cell in cells], _PAD, device)
        mask = batch != _PAD
        hidden = network(input_ids=batch, attention_mask=mask.long()).last_hidden_state
        if special_tokens:
            return hidden[:, 0]
        return (hidden * mask[..., None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)

    lengths = np.minimum(matched.getnnz(axis=1), n_genes) + len(ends)
    return Embedding(in_batches(forward, by_length(lengths, device)), match.note, device)


def _without_last_layer(folder: Path) -> BertModel:
    """The authors take the second-to-last layer's output, so the last need not run."""
    config = BertConfig.from_json_file(folder / "config.json")
    config.num_hidden_layers -= 1
    network = BertModel(config, add_pooling_layer=False)
    return filled(network, load_file(folder / "model.safetensors"), "bert.")
