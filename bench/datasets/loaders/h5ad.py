"""A published .h5ad file, plain or gzipped, whose card says where everything is."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from anndata.utils import make_index_unique
from scipy import sparse

from bench.datasets.catalog import Filter
from bench.datasets.cells import column_text, usable_cells
from bench.datasets.counts import canonical, why_not_counts
from bench.datasets.files.annotated import SavedAnnData, open_root
from bench.datasets.files.faults import reading
from bench.datasets.form import SINGLE_BATCH
from bench.datasets.genes import genes_of
from bench.datasets.loaders.parts import Parts, passing
from bench.errors import BenchError
from bench.storage import cache_dir


def read(
    path: Path,
    *,
    matrix: str,
    label: str,
    batch: str | None = None,
    gene_filters: Sequence[dict] = (),
    gene_names: str | None = None,
    rounded: bool = False,
) -> Parts:
    """`matrix` is `X`, `raw/X` or `layers/<name>`; `label` and `batch` are columns of `obs`.

    `gene_filters` and `gene_names` name columns of `var`. `rounded` is for a matrix that is meant
    as counts and has fractions. The cells keep all their columns, for the card's filters.
    """
    counts, obs, var = read_tables(path, matrix)
    if gene_filters:
        kept = passing(var, map(Filter.model_validate, gene_filters))
        counts, var = counts[:, kept], var[kept]
    if rounded:
        np.rint(counts.data, out=counts.data)
        counts.eliminate_zeros()
    genes = genes_of(var)
    if gene_names:
        genes.index = column_text(var, gene_names)
    batches = column_text(obs, batch) if batch else SINGLE_BATCH
    cells = obs.assign(label=column_text(obs, label), batch=batches)
    cells.index = make_index_unique(obs.index.astype(str))
    return Parts(*usable_cells(counts, cells, label=label, path=path), genes)


def read_tables(path: Path, *places: str) -> tuple[sparse.csr_matrix, pd.DataFrame, pd.DataFrame]:
    """The matrix in the first of `places` that holds counts, with its cells and its genes.

    If none does, it is the last that the file has. It reads no others: each is as large again.
    """
    # Not the system's temporary folder, which may be too small for an atlas.
    (scratch := cache_dir("downloads")).mkdir(parents=True, exist_ok=True)
    with reading(path), open_root(path, scratch=scratch) as root:
        saved = SavedAnnData(path, root)
        if not (present := [place for place in places if place in saved.matrices()]):
            raise BenchError(f"{path} has no {' or '.join(places)}, where its counts should be.")
        for place in present:
            counts = canonical(saved.read(place))
            if place == present[-1] or not why_not_counts(counts):
                break
        tables = "obs", "raw/var" if place == "raw/X" else "var"
        # Every column must be readable, since a card's loader may depend on any.
        obs, var = (saved.read(key, columns=saved.names_in(key)) for key in tables)
        return counts, obs, var
