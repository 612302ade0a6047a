"""What selectors are given: raw counts, with the statistics that they share computed once."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from bench.numerics.compute import kernel
from bench.numerics.groups import cells_by_label
from bench.numerics.normalisation import Normalised, per_10k, variances_from
from bench.selectors.catalog import Visible
from bench.selectors.histograms import Histograms, histograms_of

Value = TypeVar("Value")


def _shared(compute: Callable[[Counts], Value]) -> Callable[[Counts], Value]:
    @wraps(compute)
    def remembered(counts: Counts) -> Value:
        return counts.remember(compute, lambda: compute(counts))

    return remembered


@dataclass(frozen=True, eq=False)
class Counts:
    """Raw counts with no empty cell and no all-zero gene. Make one with `Counts.of`.

    Its arrays are shared with the caller and among selectors, so nothing may change them.
    """

    matrix: sparse.csr_matrix
    """Cells × genes, float32, with sorted indices and no stored zeros."""
    expressed: np.ndarray
    """For each gene of the matrix that this was made from, whether it is in `matrix`."""
    input_genes: pd.DataFrame | None = None
    """All those genes by name, with `symbol` and `ensembl`, which are empty where unknown."""
    species: str | None = None
    batches: np.ndarray | None = None
    """A code for each cell, from 0 without gaps, in the sorted order of the batches' names."""
    labels: np.ndarray | None = None
    """Coded like `batches`."""
    _memory: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        matrix: sparse.csr_matrix,
        genes: pd.DataFrame | None = None,
        *,
        species: str | None = None,
        batches: ArrayLike | None = None,
        labels: ArrayLike | None = None,
    ) -> Counts:
        """From whole numbers in canonical CSR form, whose values are not copied if float32.

        `genes` is indexed by name, and may have the columns `symbol` and `ensembl`.
        """
        filled = np.diff(matrix.indptr) > 0
        expressed = _occurs(matrix.indices, matrix.shape[1])
        columns = matrix.indices
        if not expressed.all():
            columns = np.empty_like(columns)
            _renumber(matrix.indices, expressed.cumsum() - 1, columns)
        kept = sparse.csr_matrix(
            (matrix.data.astype(np.float32, copy=False), columns, np.unique(matrix.indptr)),
            (filled.sum(), expressed.sum()),
        )
        if genes is not None:
            genes = genes.reindex(columns=["symbol", "ensembl"], fill_value="")
        return cls(kept, expressed, genes, species, _codes(batches, filled), _codes(labels, filled))

    def showing(self, visible: Collection[Visible]) -> Counts:
        """These counts with the rest withheld. The two still share their statistics."""
        return replace(
            self,
            input_genes=self.input_genes if "gene names" in visible else None,
            species=self.species if "gene names" in visible else None,
            batches=self.batches if "batches" in visible else None,
            labels=self.labels if "labels" in visible else None,
        )

    def remember(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """What `compute` gives, computed once for these counts and this key."""
        if key not in self._memory:
            self._memory[key] = compute()
        return self._memory[key]

    def spread(self, per_gene: np.ndarray, absent: float = np.nan) -> np.ndarray:
        """`per_gene` over the genes that this was made from, with `absent` for all-zero ones."""
        values = np.full(len(self.expressed), absent, float)
        values[self.expressed] = per_gene
        return values

    @property
    def n_cells(self) -> int:
        return self.matrix.shape[0]

    @property
    def n_genes(self) -> int:
        return self.matrix.shape[1]

    @property
    def genes(self) -> pd.DataFrame:
        """The rows of `input_genes` for the columns of `matrix`. Names may repeat."""
        assert self.input_genes is not None, "Gene names were withheld or never given."
        return self.input_genes[self.expressed]

    @property
    def by_batch(self) -> list[Counts]:
        """Each batch's counts, without the genes that it lacks. Its `spread` puts them back."""
        if (batches := self.batches) is None or not batches.any():
            return [replace(self, expressed=np.ones(self.n_genes, bool), input_genes=None)]
        return self.remember(
            "by_batch", lambda: [Counts.of(self.matrix[rows]) for rows in cells_by_label(batches)]
        )

    @property
    @_shared
    def depths(self) -> np.ndarray:
        """Each cell's total count."""
        return depths_of(self.matrix)

    @property
    @_shared
    def histograms(self) -> Histograms:
        return histograms_of(self.matrix)

    @property
    @_shared
    def totals(self) -> np.ndarray:
        """Each gene's total count."""
        return self.histograms.sum_over_cells(self.histograms.values)

    @property
    @_shared
    def squares(self) -> np.ndarray:
        """Each gene's sum of squared counts."""
        return self.histograms.sum_over_cells(self.histograms.values**2)

    @property
    @_shared
    def detected(self) -> np.ndarray:
        """In how many cells each gene has a count."""
        return self.histograms.sum_over_cells(self.histograms.values > 0).astype(int)

    @property
    def means(self) -> np.ndarray:
        return self.totals / self.n_cells

    @property
    def variances(self) -> np.ndarray:
        return variances_from(self.totals, self.squares, self.n_cells)

    @property
    @_shared
    def cp10k(self) -> Normalised:
        """Counts per 10,000."""
        return per_10k(self.matrix, self.depths)

    @property
    @_shared
    def log_cp10k(self) -> Normalised:
        """ln(1 + counts per 10,000), as Seurat normalises."""
        return per_10k(self.matrix, self.depths, log=True)

    @property
    @_shared
    def log_median(self) -> Normalised:
        """ln(1 + counts at the median depth), as scanpy normalises."""
        return Normalised(self.matrix, np.median(self.depths) / self.depths, np.e)

    @property
    @_shared
    def log2_mean(self) -> Normalised:
        """log2(1 + counts at the mean depth), as scuttle normalises."""
        return Normalised(self.matrix, self.depths.mean() / self.depths, 2)


def depths_of(counts: sparse.csr_matrix) -> np.ndarray:
    """Each cell's total count, in double precision, for which SciPy would copy the matrix."""
    return _row_sums(counts.indptr, counts.data)


def _codes(names: ArrayLike | None, kept: np.ndarray) -> np.ndarray | None:
    return None if names is None else pd.factorize(np.asarray(names)[kept], sort=True)[0]


@kernel
def _occurs(genes: np.ndarray, n_genes: int) -> np.ndarray:
    found = np.zeros(n_genes, np.bool_)
    for gene in genes:
        found[gene] = True
    return found


@kernel
def _renumber(genes: np.ndarray, numbers: np.ndarray, out: np.ndarray) -> None:
    for entry, gene in enumerate(genes):
        out[entry] = numbers[gene]


@kernel
def _row_sums(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(starts) - 1)
    for cell in range(len(sums)):
        total = 0.0
        for count in counts[starts[cell] : starts[cell + 1]]:
            total += count
        sums[cell] = total
    return sums
