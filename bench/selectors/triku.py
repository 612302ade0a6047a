"""triku: genes whose expression gathers in neighbourhoods more than chance would have it."""

import numpy as np
import pandas as pd
from scipy import fft, sparse

from bench.errors import BenchError
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.pca import pca
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_FEWEST_GENES, _FEWEST_CELLS = 50, 10
_STEPS_PER_UNIT = 15
_WINDOWS = 75


def triku(counts: Counts, *, threads: int) -> Scores:
    expression, genes = _filtered(counts)
    points = pca(expression, 50, threads=threads).scores
    directions = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-300)
    size = int(0.5 * np.sqrt(len(points)))
    neighbourhoods = nearest_neighbours(directions, size, threads=threads).indices
    scores = np.full(counts.n_genes, np.nan)
    scores[genes] = corrected_distances(expression, neighbourhoods, threads)
    return Scores(scores, own_size=above_elbow(scores[genes]))


def _filtered(counts: Counts) -> tuple[sparse.csr_matrix, np.ndarray]:
    """Log expression without poor cells and rare genes, and the positions of its genes."""
    rich = np.diff(counts.matrix.indptr) >= _FEWEST_GENES
    poor = counts.matrix[~rich]
    detected = counts.detected - np.bincount(poor.indices, minlength=counts.n_genes)
    genes = np.flatnonzero(detected >= _FEWEST_CELLS)
    if len(genes) < 2:
        raise BenchError(
            f"triku needs genes that are detected in at least {_FEWEST_CELLS} cells, counting only "
            f"cells with {_FEWEST_GENES} genes or more ({rich.sum():,} of {counts.n_cells:,})."
        )
    return Counts.of(counts.matrix[rich][:, genes]).log_median.matrix(), genes


def corrected_distances(
    expression: sparse.csr_matrix, neighbourhoods: np.ndarray, threads: int
) -> np.ndarray:
    """Each gene's distance from its null, less the median among genes of a like mean."""
    cells, size = neighbourhoods.shape
    columns, neighbourhoods = expression.tocsc(), neighbourhoods.astype(np.uint32)

    def distance(gene: int) -> float:
        entries = slice(*columns.indptr[gene : gene + 2])
        own, pooled = _histograms(columns.indices[entries], columns.data[entries], neighbourhoods)
        return _scaled_wasserstein(pooled, _null(own, cells, size))

    distances = pd.Series(run_tasks(distance, range(columns.shape[1]), threads))
    # Gene by gene: one call would copy the whole matrix in double precision.
    by_gene = np.split(columns.data, columns.indptr[1:-1])
    levels = np.log10([values.sum(dtype=float) for values in by_gene])
    windows = np.digitize(levels, np.linspace(levels.min(), levels.max(), _WINDOWS + 1)[1:-1])
    return (distances - distances.groupby(windows).transform("median")).to_numpy()


def above_elbow(scores: np.ndarray) -> int:
    """How many scores lie above the elbow of the sorted scores.

    The elbow is the first point that is nearly the farthest from the line between the curve's ends.
    """
    rising = np.sort(scores)
    gaps = (rising - np.linspace(rising[0], rising[-1], len(rising), endpoint=False)) ** 2
    return int((rising > rising[np.argmax(gaps >= 0.99 * gaps.max())]).sum())


@kernel
def _histograms(
    cells: np.ndarray, values: np.ndarray, neighbourhoods: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For the cells that express a gene: histograms of their values and neighbourhood sums."""
    expression, sums = np.zeros(len(neighbourhoods), np.float32), np.empty(len(cells))
    for entry, cell in enumerate(cells):
        expression[cell] = values[entry]
    for entry, cell in enumerate(cells):
        total = 0.0
        for place in range(neighbourhoods.shape[1]):
            total += expression[neighbourhoods[cell, place]]
        sums[entry] = total
    own, pooled = _STEPS_PER_UNIT * values, _STEPS_PER_UNIT * sums
    return np.bincount(own.astype(np.int64)), np.bincount(pooled.astype(np.int64))


def _null(own: np.ndarray, cells: int, size: int) -> np.ndarray:
    """The distribution of an expressing cell's value plus those of `size` random cells."""
    expressing = own.sum()
    anyone = np.append(cells - expressing, own[1:])
    length = fft.next_fast_len((size + 1) * len(own), real=True)
    first, others = fft.rfft([own / expressing, anyone / max(anyone.sum(), 1)], length)
    return fft.irfft(_times_power(first, others, size), length)


@kernel
def _times_power(result: np.ndarray, base: np.ndarray, exponent: int) -> np.ndarray:
    """By repeated squaring, which NumPy gives up at an exponent of 100."""
    while exponent:
        if exponent % 2:
            result = result * base
        base, exponent = base * base, exponent // 2
    return result


@kernel
def _scaled_wasserstein(observed: np.ndarray, null: np.ndarray) -> float:
    """The distance between two distributions on 0, 1, 2, …, in sds of the null, if it has any."""
    null = null * (null > 1e-10)
    if np.count_nonzero(null) < 2:
        return 0.0
    null, steps = null / null.sum(), np.arange(len(null))
    sd = np.sqrt((null * (steps - (null * steps).sum()) ** 2).sum())
    null[: len(observed)] -= observed / observed.sum()
    return np.abs(null.cumsum()).sum() / sd
