"""GenePT-w: the mean of the genes' text embeddings, weighted by their expression."""

from pathlib import Path

import numpy as np
from anndata import AnnData

from bench.embedders.embedding import Embedding
from bench.embedders.preprocessing import log_normalised
from bench.embedders.pretrained.genes import gene_names, match_genes, require_human
from bench.embedders.pretrained.pickles import loading, read_pickle


def embed(counts: AnnData, *, weights: Path, fewest_genes: int) -> Embedding:
    require_human(counts)
    symbols = gene_names(counts, "symbol")
    with loading(weights):
        by_symbol = read_pickle(weights / "GenePT_gene_embedding_ada_text.pickle")
        vectors = np.stack([np.asarray(each, np.float32).ravel() for each in by_symbol.values()])
    match = match_genes(counts, symbols, list(by_symbol), fewest_genes)
    # Genes without a vector still count, in each cell's total and in the mean.
    return Embedding(match.aligned(log_normalised(counts).X) @ vectors / counts.n_vars, match.note)
