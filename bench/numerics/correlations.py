"""Pearson correlations of every two genes of a sparse matrix, a block of genes at a time."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from scipy import sparse

from bench.numerics.compute import kernel, run_tasks

Summary = TypeVar("Summary")

_BLOCK_GENES = 256


def summarise_correlations(
    columns: sparse.csc_array, summarise: Callable[[int, np.ndarray], Summary], threads: int = 1
) -> list[Summary]:
    """`summarise(first, block)` for each block of the correlations of `columns` (cells × genes).

    `block[i, j]` belongs to genes `first + i` and `first + j`. Each pair occurs once: the entries
    with j ≤ i are NaN, as are those of a constant gene.

    The time goes with the square of the values per cell. It is least with the rarest genes first:
    most products then go to the few common genes, whose sums stay in cache.
    """
    cells, genes = columns.shape
    rows = columns.tocsr()
    by_cell = rows.indptr, rows.indices.astype(np.min_scalar_type(genes)), rows.data
    del rows
    means, factors = _moments(columns.indptr, columns.data, cells)

    def of_block(first: int) -> Summary:
        block = np.full((min(_BLOCK_GENES, genes - first), genes - first), np.nan, np.float32)
        _fill(block, first, columns.indptr, columns.indices, *by_cell, means, factors)
        return summarise(first, block)

    return run_tasks(of_block, range(0, genes, _BLOCK_GENES), threads)


@kernel
def _moments(starts: np.ndarray, values: np.ndarray, cells: int) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's mean, and the factor that gives its centred values a length of 1."""
    means, factors = np.zeros(len(starts) - 1), np.full(len(starts) - 1, np.nan)
    for gene in range(len(means)):
        own = values[starts[gene] : starts[gene + 1]].astype(np.float64)
        means[gene] = mean = own.sum() / cells
        squares = ((own - mean) ** 2).sum() + (cells - len(own)) * mean**2
        if squares > 1e-11 * cells * mean**2:
            factors[gene] = squares**-0.5
    return means, factors


@kernel
def _fill(
    block: np.ndarray,
    first: int,
    gene_starts: np.ndarray,
    cells: np.ndarray,
    cell_starts: np.ndarray,
    genes: np.ndarray,
    values: np.ndarray,
    means: np.ndarray,
    factors: np.ndarray,
) -> None:
    # Where each cell's values for the genes still to come begin.
    cursors = cell_starts[:-1].copy()
    for cell in range(len(cursors)):
        cursors[cell] += np.searchsorted(genes[cell_starts[cell] : cell_starts[cell + 1]], first)

    for gene in range(first, first + len(block)):
        products = np.zeros(len(means))
        for cell in cells[gene_starts[gene] : gene_starts[gene + 1]]:
            own = np.float64(values[cursors[cell]])
            cursors[cell] += 1
            for entry in range(np.uint64(cursors[cell]), np.uint64(cell_starts[cell + 1])):
                products[genes[entry]] += own * values[entry]
        for other in range(gene + 1, len(means)):
            centred = products[other] - len(cursors) * means[gene] * means[other]
            block[gene - first, other - first] = centred * factors[gene] * factors[other]
