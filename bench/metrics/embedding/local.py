"""Local neighbourhood structure: whether a cell's neighbours are of its own type."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from bench.metrics.scores import Measurement
from bench.numerics.affinities import edges_to_graph
from bench.numerics.groups import cells_by_label, label_means, recode
from bench.numerics.neighbours import Neighbours, Search, nearest_neighbours

FOLDS = 5
_VOTERS = 5


def foldable_labels(labels: np.ndarray) -> np.ndarray:
    """Whether each label has a cell for every fold."""
    return np.bincount(labels) >= FOLDS


def stratified_folds(labels: np.ndarray, seed: int) -> np.ndarray:
    """Each cell's fold, as scikit-learn's shuffled `StratifiedKFold` deals them."""
    random = np.random.RandomState(seed)
    folds, dealt = np.empty(len(labels), np.int8), 0
    for cells in cells_by_label(labels):
        folds[cells] = random.permutation(np.sort(np.arange(dealt, dealt + len(cells)) % FOLDS))
        dealt += len(cells)
    return folds


def knn_accuracy(
    points: np.ndarray,
    neighbours: Neighbours,
    labels: np.ndarray,
    seed: int,
    *,
    threads: int = 1,
    search: Search = nearest_neighbours,
) -> Measurement:
    """Cross-validated accuracy of a vote among neighbours, read from their lists."""
    foldable = foldable_labels(labels)
    cells = np.flatnonzero(foldable[labels])
    kept_labels = recode(labels[cells])
    folds = np.full(len(labels), -1, np.int8)
    folds[cells] = own_folds = stratified_folds(kept_labels, seed)

    def may_vote(candidates: np.ndarray) -> np.ndarray:
        their_folds = folds[candidates]
        return (their_folds >= 0) & (their_folds != own_folds[:, None])

    candidates = neighbours.indices[cells]
    voting = may_vote(candidates)
    # Cells of rare types don't vote. If they fill a cell's list, search again without them.
    if voting.sum(axis=1).min() < _VOTERS:
        k = candidates.shape[1]
        candidates = cells[search(points[cells], k, threads=threads).indices]
        voting = may_vote(candidates)
    voters = candidates[voting & (voting.cumsum(axis=1, dtype=np.int16) <= _VOTERS)]
    credit = _vote_credit(labels[voters].reshape(len(cells), _VOTERS), labels[cells])

    per_label = np.full(len(foldable), np.nan)
    per_label[foldable] = label_means(credit, kept_labels)
    return Measurement(label_means(credit, own_folds).mean(), per_label)


def _vote_credit(votes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """1 for a right majority. Tied labels share it, so that no label wins by its name or code."""
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
    winning = support == support.max(axis=1, keepdims=True)
    return (winning & (votes == truth[:, None])).sum(axis=1) / winning.sum(axis=1)


def graph_connectivity(neighbours: Neighbours, labels: np.ndarray) -> Measurement:
    """The share of each label in its largest strongly connected component, and their mean."""
    alike = labels[neighbours.indices] == labels[:, None]
    graph = edges_to_graph(neighbours.indices, alike, alike)
    _, components = connected_components(graph, connection="strong")
    largest = np.zeros(labels.max() + 1, np.int64)
    np.maximum.at(largest, labels, np.bincount(components)[components])
    per_label = largest / np.bincount(labels)
    return Measurement(per_label.mean(), per_label)
