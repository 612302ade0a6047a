"""Which of a dataset's genes a model knows, and whether they are enough to embed it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.errors import NotApplicable

_KINDS = {"symbol": "gene symbols", "ensembl": "Ensembl ids"}


@dataclass(frozen=True)
class Match:
    columns: np.ndarray
    """The dataset's genes that the model knows."""
    positions: np.ndarray
    """Where each of them is in the model's vocabulary."""
    n_vocabulary: int
    note: str

    def aligned(self, values: sparse.csr_matrix) -> sparse.csr_matrix:
        """Cells × vocabulary: zero for absent genes, and the sum for genes that repeat."""
        placement = sparse.csr_matrix(
            (np.ones(len(self.columns), np.float32), (self.columns, self.positions)),
            shape=(values.shape[1], self.n_vocabulary),
        )
        return sparse.csr_matrix(values, dtype=np.float32) @ placement


def gene_names(counts: AnnData, kind: Literal["symbol", "ensembl"]) -> pd.Series:
    if kind not in counts.var:
        raise NotApplicable(f"The dataset has no {_KINDS[kind]}.")
    names = counts.var[kind].astype(str)
    # Ids lose their version. Symbols keep their case, which is what tells mouse from human.
    return names.str.upper().str.replace(r"\..*", "", regex=True) if kind == "ensembl" else names


def require_human(counts: AnnData) -> None:
    """A dataset of unknown species passes here, and is judged by how many of its genes match."""
    if (species := counts.uns.get("species")) not in (None, "human"):
        raise NotApplicable(f"The model knows human genes, and the dataset is from {species}.")


def match_genes(
    counts: AnnData, names: pd.Series, vocabulary: Sequence[str], fewest_genes: int
) -> Match:
    """Look up `names`, one for each of the dataset's genes, in the model's vocabulary."""
    position_of = {gene: position for position, gene in enumerate(vocabulary) if gene}
    found = np.array([position_of.get(name, -1) for name in names])
    columns = np.flatnonzero(found >= 0)
    n_matched = len(set(found[columns]))
    note = f"{n_matched:,} of the model's {len(vocabulary):,} genes matched"
    if n_matched < fewest_genes:
        raise NotApplicable(f"Only {note}, and it needs {fewest_genes:,}.")
    if n_empty := np.count_nonzero(counts.X @ (found >= 0).astype(np.float32) == 0):
        raise NotApplicable(
            f"{n_empty:,} of {counts.n_obs:,} cells have no count in any of the model's genes."
        )
    return Match(columns, found[columns], len(vocabulary), note)


def detected(counts: sparse.csr_matrix, cell: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of a cell's non-zero counts, in order, and those counts."""
    entries = slice(counts.indptr[cell], counts.indptr[cell + 1])
    order = counts.indices[entries].argsort()
    return counts.indices[entries][order], counts.data[entries][order]
