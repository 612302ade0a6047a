"""Runs a network over cells a few at a time, on a GPU when there is one."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy import sparse
from torch import nn

_ROWS_PER_BATCH = 256
_TOKENS_PER_BATCH = {"cpu": 4096, "cuda": 32_768}


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def in_batches(
    forward: Callable[[np.ndarray], torch.Tensor], batches: Sequence[np.ndarray]
) -> np.ndarray:
    """`forward` of each batch of cell numbers, put back in the cells' order."""
    with torch.inference_mode():
        # A copy, since a view of one position would keep the batch's whole output in memory.
        vectors = [forward(cells).cpu().numpy().copy() for cells in batches]
    return np.vstack(vectors)[np.concatenate(batches).argsort()]


def embed_rows(network: nn.Module, values: sparse.csr_matrix, device: str) -> np.ndarray:
    """The network's output for each row. Only one batch is ever dense."""
    network.to(device).eval()
    rows = np.arange(values.shape[0])
    return in_batches(
        lambda cells: network(torch.from_numpy(values[cells].toarray()).to(device)),
        np.split(rows, rows[_ROWS_PER_BATCH::_ROWS_PER_BATCH]),
    )


def by_length(lengths: np.ndarray, device: str) -> list[np.ndarray]:
    """Batches of similar length, which need little padding. The longest come first."""
    waiting, batches = np.argsort(-lengths, kind="stable"), []
    while len(waiting):
        size = max(1, _TOKENS_PER_BATCH[device] // lengths[waiting[0]])
        batches.append(waiting[:size])
        waiting = waiting[size:]
    return batches


def padded(sequences: Sequence[np.ndarray], filler: float, device: str) -> torch.Tensor:
    tensors = [torch.from_numpy(sequence) for sequence in sequences]
    return nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=filler).to(device)
