"""Neighbour weights that decay with distance, at a rate fitted to each cell: LISI's and UMAP's."""

import numpy as np
from scipy import sparse

from bench.numerics.compute import kernel
from bench.numerics.neighbours import Neighbours

_TOLERANCE = 1e-5


@kernel
def _fit_decay(gaps: np.ndarray, target: float, by_entropy: bool, weights: np.ndarray) -> None:
    """Set each row to exp(−rate × gap), so that its entropy, or else its log sum, is `target`.

    Both fall as the rate grows, so Newton's steps on the log rate are kept inside a bracket. A
    target out of reach gives the limit: equal weights on all cells, or on those with no gap.
    """
    for cell in range(len(gaps)):
        log_rate, low, high = 1.5, -40.0, 80.0
        for _ in range(100):
            rate, total, mean, square = np.exp(log_rate), 0.0, 0.0, 0.0
            for column in range(gaps.shape[1]):
                decay = rate * gaps[cell, column]
                weights[cell, column] = weight = np.exp(-decay)
                total += weight
                mean += weight * decay
                square += weight * decay * decay
            mean, square = mean / total, square / total
            excess = np.log(total) + (mean if by_entropy else 0.0) - target
            if abs(excess) < _TOLERANCE / 10 or high - low < _TOLERANCE:
                break
            low, high = (log_rate, high) if excess > 0 else (low, log_rate)
            log_rate += excess / (square - mean * mean if by_entropy else mean)
            if not low < log_rate < high:
                log_rate = (low + high) / 2


def _decaying_weights(gaps: np.ndarray, target: float, *, by_entropy: bool) -> np.ndarray:
    widest = gaps[:, -1:]
    weights = np.empty(gaps.shape)
    _fit_decay(gaps / np.where(widest > 0, widest, 1), np.log(target), by_entropy, weights)
    return weights


def lisi_weights(distances: np.ndarray, perplexity: float) -> np.ndarray:
    """Each cell's probabilities over its neighbours, itself left out: cells × (k − 1)."""
    weights = _decaying_weights(distances[:, 1:] - distances[:, 1:2], perplexity, by_entropy=True)
    return weights / weights.sum(axis=1, keepdims=True)


def umap_graph(neighbours: Neighbours, cells: np.ndarray | None = None) -> sparse.csr_array:
    """UMAP's symmetric connectivities (McInnes et al. 2018), or their subgraph on some `cells`."""
    if cells is None:
        cells = np.arange(len(neighbours.indices))
    distances, k = neighbours.distances[cells], neighbours.distances.shape[1]
    nearest_apart = distances[np.arange(len(cells)), (distances > 0).argmax(axis=1)]
    gaps = np.maximum(distances[:, 1:] - nearest_apart[:, None], 0)
    weights = _decaying_weights(gaps, np.log2(k), by_entropy=False)
    narrowest = np.maximum(1e-3 * distances.mean(axis=1, keepdims=True), np.finfo(float).tiny)
    # Single precision, as in UMAP: a weight that underflows there is no edge.
    weights = np.maximum(weights, np.exp(-gaps / narrowest)).astype(np.float32)

    places = np.full(len(neighbours.indices), -1, np.int32)
    places[cells] = np.arange(len(cells))
    targets = places[neighbours.indices[cells, 1:]]
    directed = edges_to_graph(targets, weights, (targets >= 0) & (weights > 0))
    directed.sort_indices()
    reverse = directed.T.tocsr()
    return directed + reverse - directed * reverse


def edges_to_graph(targets: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> sparse.csr_array:
    """The directed graph from each cell to its kept targets. All three arrays are cells × k."""
    starts = np.append(0, kept.sum(axis=1).cumsum()).astype(np.int32)
    return sparse.csr_array(
        (weights[kept].astype(np.float64), targets[kept], starts), shape=(len(kept), len(kept))
    )
