"""What stands in for comparing every pair of cells, when there are too many for that."""

import numpy as np

from bench.numerics.approximate import approximate_neighbours
from bench.numerics.compute import Advance, unwatched
from bench.numerics.groups import cells_by_label, label_means
from bench.numerics.neighbours import Neighbours, nearest_neighbours, neighbours_and_silhouettes

# These sizes keep the standard error of each metric near 0.001.
SILHOUETTE_CELLS, FEWEST_FOR_SILHOUETTE = 75_000, 1_000
MIXING_CELLS, FEWEST_FOR_MIXING = 200_000, 10_000


def sampled_widths(
    points: np.ndarray, labels: np.ndarray, *, threads: int = 1, advance: Advance = unwatched
) -> np.ndarray:
    """Each label's mean silhouette width, among a sample of every label.

    A width compares mean distances to labels, so it does not depend on how many of each are drawn.
    Large labels weigh most in the mean, but any label may be their nearest, so all get a fair part.
    """
    members = cells_by_label(labels)
    fewest = max(SILHOUETTE_CELLS // len(members), FEWEST_FOR_SILHOUETTE)
    drawn = np.concatenate(
        [
            cells[_sample(len(cells), max(SILHOUETTE_CELLS * len(cells) // len(labels), fewest))]
            for cells in members
        ]
    )
    _, widths = neighbours_and_silhouettes(
        points[drawn], 2, labels[drawn], threads=threads, advance=advance
    )
    return label_means(widths, labels[drawn])


def sampled_neighbours(
    points: np.ndarray, k: int, *, n_labels: int, threads: int = 1
) -> Neighbours:
    """For a sample of a large label's cells, their neighbours among all of its cells.

    Thinning the neighbours too would widen each neighbourhood, and so change how mixed it looks.
    `n_labels` is how many labels share the sample.
    """
    size = max(MIXING_CELLS // n_labels, FEWEST_FOR_MIXING)
    if len(points) <= 2 * size:
        return nearest_neighbours(points, k, threads=threads)
    return approximate_neighbours(points, k, _sample(len(points), size), threads=threads)


def _sample(cells: int, size: int) -> np.ndarray:
    return np.sort(np.random.RandomState(cells).permutation(cells)[:size])
