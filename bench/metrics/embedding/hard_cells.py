"""The label audit's arithmetic: which cells honest embeddings get wrong, and who gets them right.

Some cells look like another type than the one they are labelled as. Only the labels say otherwise,
so an embedding that puts many of them among their own type has seen the labels.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from bench.metrics.embedding.local import FOLDS, stratified_folds
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.normalisation import Normalised, variances_from
from bench.numerics.pca import pca

_VOTERS = 15
# A rarer type can lose a vote of that many neighbours in any embedding.
_FEWEST_CELLS = 10
_GENES, _COMPONENTS = 2_000, 30
_MOST_DIMENSIONS, _SHRINKAGE = 100, 0.01


def plain_components(counts: sparse.csr_matrix) -> list[np.ndarray]:
    """Two judges that weigh genes unlike the built-in methods: unscaled logarithms, and roots."""
    depths = np.maximum(np.ravel(counts.sum(axis=1, dtype=float)), 1)
    logged = Normalised(counts, np.median(depths) / depths, np.e).matrix()
    roots = Normalised(counts, 1 / depths).matrix().sqrt()
    return [pca(_most_variable(values), _COMPONENTS).scores for values in (logged, roots)]


def hard_and_easy(
    judges: Iterable[np.ndarray], labels: np.ndarray, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the cells that every judge mislabels, and of those that none does.

    Each of the `judges` (cells × dimensions) labels a cell twice, without being told its label:
    by a vote of its neighbours, and by a linear classifier that is trained on other cells.
    """
    right = []
    for points in judges:
        right += [right_by_vote(points, labels, threads=threads), right_by_line(points, labels)]
    common = np.bincount(labels)[labels] >= _FEWEST_CELLS
    return common & ~np.any(right, axis=0), common & np.all(right, axis=0)


def right_by_vote(points: np.ndarray, labels: np.ndarray, *, threads: int = 1) -> np.ndarray:
    """Whether each cell's label is the commonest among its neighbours. The nearest break a tie."""
    votes = labels[nearest_neighbours(points, _VOTERS + 1, threads=threads).indices[:, 1:]]
    support = (votes[:, :, None] == votes[:, None, :]).sum(axis=2)
    return votes[np.arange(len(votes)), support.argmax(axis=1)] == labels


def right_by_line(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Whether cross-validated linear discriminant analysis gives each cell its label."""
    points = pca(points, _MOST_DIMENSIONS).scores if points.shape[1] > _MOST_DIMENSIONS else points
    points, folds = points.astype(float), stratified_folds(labels, seed=0)
    guesses = np.empty_like(labels)
    for fold in range(FOLDS):
        known = points[folds != fold]
        types, codes, sizes = np.unique(
            labels[folds != fold], return_inverse=True, return_counts=True
        )
        centres = np.array([known[codes == code].mean(axis=0) for code in range(len(types))])
        spread = np.atleast_2d(np.cov((known - centres[codes]).T))
        spread += np.eye(len(spread)) * _SHRINKAGE * (spread.diagonal().mean() or 1)
        weights = np.linalg.solve(spread, centres.T)
        offsets = np.log(sizes) - (centres.T * weights).sum(axis=0) / 2
        guesses[folds == fold] = types[(points[folds == fold] @ weights + offsets).argmax(axis=1)]
    return guesses == labels


def _most_variable(values: sparse.csr_matrix) -> np.ndarray:
    sums, squares = (np.ravel(each.sum(axis=0, dtype=float)) for each in (values, values.power(2)))
    order = np.argsort(-variances_from(sums, squares, values.shape[0]), kind="stable")
    return values[:, order[:_GENES]].toarray()
