"""SCimilarity: a multilayer perceptron from log-normalised counts to the unit sphere."""

from pathlib import Path

from anndata import AnnData
from sklearn.preprocessing import normalize
from torch import nn

from bench.embedders.embedding import Embedding
from bench.embedders.preprocessing import log_normalised
from bench.embedders.pretrained import checkpoints
from bench.embedders.pretrained.batching import best_device, embed_rows
from bench.embedders.pretrained.genes import gene_names, match_genes, require_human
from bench.embedders.pretrained.pickles import loading


def embed(counts: AnnData, *, weights: Path, fewest_genes: int) -> Embedding:
    require_human(counts)
    symbols = gene_names(counts, "symbol")
    with loading(weights):
        vocabulary = (weights / "gene_order.tsv").read_text("utf-8-sig").strip().splitlines()
        encoder = _encoder(checkpoints.read_checkpoint(weights / "encoder.ckpt")["state_dict"])
        checkpoints.require_one_input_per_gene(encoder, len(vocabulary))
    match = match_genes(counts, symbols, vocabulary, fewest_genes)
    # Aligned first, so that a cell's total covers only the model's genes.
    logged = log_normalised(AnnData(match.aligned(counts.X))).X
    device = best_device()
    return Embedding(normalize(embed_rows(encoder, logged, device)), match.note, device)


def _encoder(state: checkpoints.State) -> nn.Sequential:
    n_hidden = checkpoints.count_layers(state, "network.") - 1
    layers = []
    for block in range(n_hidden):
        layers += [
            checkpoints.linear(state, f"network.{block}.1."),
            checkpoints.batch_norm(state, f"network.{block}.2.", eps=1e-5),
            checkpoints.filled(nn.PReLU(), state, f"network.{block}.3."),
        ]
    return nn.Sequential(*layers, checkpoints.linear(state, f"network.{n_hidden}."))
