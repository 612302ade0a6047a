"""A table of counts or of an embedding, as an AnnData."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.datasets.files.cell_tables import CellTable, refuse_slips
from bench.datasets.files.grids import Grid, read_grid
from bench.datasets.files.limits import MOST_DIMENSIONS, refuse_shape
from bench.datasets.files.obsm import stem_of
from bench.datasets.genes import ENSEMBL_ID
from bench.errors import BenchError

_GENE = re.compile(rf"{ENSEMBL_ID}.*|ACTB|GAPDH|MALAT1|B2M", re.I)


def read_count_table(
    path: Path, named: Sequence[str], cells: CellTable | None, rows: str | None
) -> AnnData:
    """The counts, with `uns["remarks"]` on how the table was taken."""
    grid = read_grid(path, named)
    if grid.column_names is None:
        raise BenchError(f"{path} needs a header that names its genes or its cells.")
    for kind, names in (("row", grid.row_names), ("column", grid.column_names)):
        if names is not None and "" in names:
            raise BenchError(f"{path} has a {kind} with no name. Name it, or remove it.")
    rows = rows or _what_rows_are(path, grid, named, cells)
    if rows == "genes" and grid.row_names is None:
        raise BenchError(f"{path} needs a first column that names its genes.")

    adata = AnnData(
        grid.values, _row_facts(path, grid, named), pd.DataFrame(index=grid.column_names)
    )
    adata = adata if rows == "cells" else adata.T
    refuse_shape(path, cells=adata.n_obs, genes=adata.n_vars)
    if (odd := _not_genes(adata)).any():
        others = grid.other_columns if rows == "cells" else grid.other_rows
        others += list(adata.var_names[odd])
        adata = adata[:, ~odd].copy()
    span = _span(adata.var_names, "genes") if rows == "cells" else _span(adata.obs_names, "cells")
    adata.uns["remarks"] = [f"{path} has {rows} in rows, and {span}."]
    adata.uns["remarks"] += grid.remarks(path, "counts")
    return adata


def _not_genes(adata: AnnData) -> np.ndarray:
    """A few columns of fractions, such as UMAP_1, in a table that otherwise has none at all."""
    entries = adata.X.tocoo()
    fractions = np.bincount(
        entries.col[entries.data != np.rint(entries.data)], minlength=adata.n_vars
    )
    odd = 2 * fractions > adata.n_obs
    return odd & (2 * odd.sum() < adata.n_vars and not fractions[~odd].any())


def read_embedding_table(
    path: Path, name: str, named: Sequence[str], cells: CellTable | None
) -> AnnData:
    """The embedding in `obsm[name]`, with `uns["remarks"]` on how the table was taken."""
    grid = read_grid(path, named, MOST_DIMENSIONS)
    if cells and _side_with_cells(grid, cells) == "columns":
        raise BenchError(f"{path} has cells in columns. An embedding needs a row for each cell.")
    table = dimensions_of(path, grid)
    adata = AnnData(obs=_row_facts(path, grid, named), obsm={name: table.to_numpy()})
    span = _span(table.columns, "dimensions")
    adata.uns["remarks"] = [f"{path} has {span}.", *grid.remarks(path, "dimensions")]
    return adata


def dimensions_of(path: Path, grid: Grid) -> pd.DataFrame:
    """The grid's numbers, if each of their columns can only be a dimension of one embedding."""
    names = grid.column_names
    if names is None:
        names = pd.Index([f"column {at + 1}" for at in range(grid.values.shape[1])])
    table = pd.DataFrame(grid.values.toarray(), columns=names)
    spread, whole = (table.max() - table.min()).to_numpy(), (table % 1 == 0).all().to_numpy()
    for at in np.flatnonzero(whole & (spread == len(table) - 1)):
        if table.iloc[:, at].is_unique:
            raise BenchError(f"Column {names[at]!r} of {path} seems to number the rows. Remove it.")

    stems = pd.Series(map(stem_of, names))
    for name in grid.other_columns:
        if stem_of(name) in set(stems):
            raise BenchError(
                f"Column {name!r} of {path} is named like a dimension, but holds text."
            )
    if stems.is_unique:  # Such as x, y and day.
        odd = whole & (spread > 0) & ~whole.all()
    else:  # Such as PC_1, PC_2 and UMAP_1.
        odd = (stems != stems.value_counts().index[0]).to_numpy()
    if odd.any():
        raise BenchError(
            f"Column {names[odd][0]!r} of {path} doesn't look like a dimension beside "
            f"{names[~odd][0]!r}. Remove it, or number all the dimensions under one name."
        )
    return table


def _row_facts(path: Path, grid: Grid, named: Sequence[str]) -> pd.DataFrame:
    refuse_slips(path, grid.text, named)
    # Nameless rows are called "row 1", since a bare 1 would match a cell table's row numbers.
    places = [f"row {row + 1}" for row in range(grid.values.shape[0])]
    facts = grid.text.loc[:, ~grid.text.columns.duplicated() & (grid.text.columns != "")]
    return facts.set_axis(places if grid.row_names is None else grid.row_names)


def _span(names: pd.Index, what: str) -> str:
    return f"{len(names):,} {what} in columns, from {names[0]!r} to {names[-1]!r}"


def _what_rows_are(path: Path, grid: Grid, named: Sequence[str], cells: CellTable | None) -> str:
    """Whether rows are cells or genes, judged by their names: either side may be the longer."""
    side = _side_with_cells(grid, cells) if cells else None
    signs = {
        "cells": side == "rows"
        or any(name in grid.text for name in named)
        or _has_genes(grid.column_names),
        "genes": side == "columns" or _has_genes(grid.row_names),
    }
    if signs["cells"] == signs["genes"]:
        unmatched = f" No column of {cells.path} names either." if cells and not side else ""
        raise BenchError(
            f"The names in {path} don't show whether its rows are cells or genes.{unmatched} "
            "Say which with --rows cells or --rows genes."
        )
    return "cells" if signs["cells"] else "genes"


def _side_with_cells(grid: Grid, cells: CellTable) -> str | None:
    """The side with the cell table's ids. It must lead clearly: a gene T matches a label T."""
    rows, columns = (
        0 if names is None else cells.matches(names[[not name.isdigit() for name in names]])
        for names in (grid.row_names, grid.column_names)
    )
    if max(rows, columns) <= 2 * min(rows, columns) + 1:
        return None
    return "rows" if rows > columns else "columns"


def _has_genes(names: pd.Index | None) -> bool:
    return names is not None and any(map(_GENE.fullmatch, names))
