"""CELLama: each cell's top genes as an English sentence, embedded by a text model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from anndata import AnnData
from safetensors import safe_open
from scipy import sparse
from sentence_transformers import SentenceTransformer

from bench.embedders.embedding import Embedding
from bench.embedders.pretrained.batching import best_device, in_batches
from bench.embedders.pretrained.genes import detected, gene_names
from bench.embedders.pretrained.pickles import loading

_SENTENCES_PER_BATCH = {"cpu": 8, "cuda": 256}


def embed(counts: AnnData, *, weights: Path, n_genes: int, max_tokens: int) -> Embedding:
    symbols = gene_names(counts, "symbol").to_numpy(dtype=str)
    named = symbols != ""
    sentences = cell_sentences(sparse.csr_matrix(counts.X)[:, named], symbols[named], n_genes)
    device = best_device()
    with loading(weights):
        model = _text_model(weights)
    model.to(device)
    model.max_seq_length = max_tokens

    def forward(cells: np.ndarray) -> torch.Tensor:
        return model.encode(
            [sentences[cell] for cell in cells],
            batch_size=_SENTENCES_PER_BATCH[device],
            convert_to_tensor=True,
            show_progress_bar=False,
        )

    lengths = np.array([len(model.tokenizer.encode(each, verbose=False)) for each in sentences])
    # Sentences of one length need no padding. The library would sort them by characters.
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    note = f"{named.sum():,} of {counts.n_vars:,} genes have a symbol"
    if cut := (lengths > max_tokens).sum():
        note += f"; {cut:,} sentences were cut at {max_tokens} tokens"
    return Embedding(in_batches(forward, groups), note, device)


def cell_sentences(counts: sparse.csr_matrix, symbols: np.ndarray, n_genes: int) -> list[str]:
    """Highest count first, ties in column order. Undetected genes fill up a sparse cell."""
    sentences = []
    for cell in range(counts.shape[0]):
        genes, values = detected(counts, cell)
        top = genes[np.argsort(-values, kind="stable")[:n_genes]]
        if len(top) < n_genes:
            top = np.r_[top, np.setdiff1d(np.arange(len(symbols)), genes)][:n_genes]
        sentences.append(_sentence(symbols[top].tolist()))
    return sentences


def _sentence(genes: Sequence[str]) -> str:
    if len(genes) == 1:
        return f"Top gene is {genes[0]}."
    return f"Top genes are {', '.join(genes[:-1])}, and {genes[-1]}."


def _text_model(weights: Path) -> SentenceTransformer:
    model = SentenceTransformer(
        str(weights), device="cpu", local_files_only=True, model_kwargs={"use_safetensors": True}
    )
    # Weights kept in any other file would be no part of the result's identity.
    if any(list(module.parameters()) for module in list(model)[1:]):
        raise ValueError("the model has trained layers after its transformer")
    # transformers would fill a missing tensor with random numbers, and only warn.
    with safe_open(weights / "model.safetensors", "pt") as file:
        stored = set(file.keys())
    if missing := dict(model[0].auto_model.named_parameters()).keys() - stored:
        raise KeyError(min(missing))
    return model
