"""CELLama: each cell's top genes as an English sentence, embedded by a text model."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from anndata import AnnData
from scipy import sparse
from sentence_transformers import SentenceTransformer

from bench.embedders.embedding import Embedding
from bench.errors import NotApplicable

_SENTENCES_PER_BATCH = {"cpu": 8, "cuda": 256}


def embed(counts: AnnData, *, weights: Path, n_genes: int, max_tokens: int) -> Embedding:
    if "symbol" not in counts.var:
        raise NotApplicable("The dataset has no gene symbols.")
    symbols = counts.var["symbol"].to_numpy(dtype=str)
    named = symbols != ""
    sentences = np.array(
        cell_sentences(sparse.csr_matrix(counts.X)[:, named], symbols[named], n_genes), dtype=object
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = SentenceTransformer(
        str(weights), device=device, local_files_only=True, model_kwargs={"use_safetensors": True}
    )
    model.max_seq_length = max_tokens
    lengths = np.array([len(model.tokenizer.encode(each, verbose=False)) for each in sentences])
    # Sentences of one length need no padding. The library would sort them by characters.
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    vectors = [
        model.encode(
            list(sentences[cells]), batch_size=_SENTENCES_PER_BATCH[device], show_progress_bar=False
        )
        for cells in groups
    ]
    note = f"{named.sum():,} of {counts.n_vars:,} genes have a symbol"
    if cut := (lengths > max_tokens).sum():
        note += f"; {cut:,} sentences were cut at {max_tokens} tokens"
    return Embedding(np.vstack(vectors)[np.concatenate(groups).argsort()], note, device)


def cell_sentences(counts: sparse.csr_matrix, symbols: np.ndarray, n_genes: int) -> list[str]:
    """Highest count first, ties in column order. Undetected genes fill up a sparse cell."""
    counts = counts.sorted_indices()
    sentences = []
    for start, stop in zip(counts.indptr, counts.indptr[1:], strict=False):
        detected = counts.indices[start:stop]
        top = detected[np.argsort(-counts.data[start:stop], kind="stable")[:n_genes]]
        if len(top) < n_genes:
            top = np.r_[top, np.setdiff1d(np.arange(len(symbols)), detected)][:n_genes]
        sentences.append(_sentence(symbols[top].tolist()))
    return sentences


def _sentence(genes: Sequence[str]) -> str:
    if len(genes) == 1:
        return f"Top gene is {genes[0]}."
    return f"Top genes are {', '.join(genes[:-1])}, and {genes[-1]}."
