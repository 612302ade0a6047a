"""Each kind of embedding file, read as a table of numbers, indexed by the file's cell ids."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from bench.datasets.counts import Matrix, why_not_counts
from bench.datasets.files.annotated import SavedAnnData, arrays_in, open_root
from bench.datasets.files.cell_tables import id_column
from bench.datasets.files.features import are_row_numbers
from bench.datasets.files.grids import read_grid
from bench.datasets.files.limits import MOST_DIMENSIONS, refuse_large, refuse_wide
from bench.datasets.files.obsm import FOR_PLOTS, embeddings_in
from bench.datasets.files.tables import dimensions_of
from bench.errors import BenchError


def from_table(
    path: Path, choices: Sequence[pd.Index], named: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """The table, and remarks on what else the file holds. `choices` are as for `_find_ids`."""
    grid = read_grid(path, named, MOST_DIMENSIONS)
    for cells in choices if grid.column_names is not None else []:
        if 2 * cells.isin(grid.column_names).sum() > len(cells) and not are_row_numbers(cells):
            raise BenchError(
                f"{path} has cells in columns. An embedding needs a row for each cell."
            )
    ids = _find_ids(path, grid.text, choices)
    return dimensions_of(path, grid).set_axis(ids), grid.remarks(path, "dimensions")


def from_h5ad(path: Path, choices: Sequence[pd.Index]) -> pd.DataFrame:
    with open_root(path) as root:
        refuse_large(path, sum(array.nbytes for array in arrays_in(root)))
        saved = SavedAnnData(path, root)
        obs = saved.read("obs")
        obsm = {key: saved.read(f"obsm/{key}") for key in saved.names_in("obsm")}
        # Among several, a layout for plots may still be the one that is meant.
        others = embeddings_in(obsm)[1] if len(obsm) > 1 else {}
        places = {
            f"obsm[{key!r}]": obsm[key] for key in obsm if others.get(key, FOR_PLOTS) == FOR_PLOTS
        }
        if "X" in saved.matrices() and len(var := saved.read("var")):
            matrix = saved.read("X")
            if not (places and _holds_genes(matrix, var)):
                places["X"] = matrix
    if len(places) != 1:
        raise BenchError(
            f"{path} must hold one embedding, in X or in obsm, and it has "
            f"{' and '.join(places) or 'none'}."
        )
    [(place, matrix)] = places.items()
    if matrix.ndim > 2:
        raise BenchError(f"{place} of {path} has shape {matrix.shape}, not cells × dimensions.")
    refuse_wide(f"{place} of {path}", matrix.shape[1] if matrix.ndim == 2 else 1)
    table = pd.DataFrame(matrix.toarray() if sparse.issparse(matrix) else matrix)
    ids = _find_ids(path, obs.reset_index(allow_duplicates=True), choices)
    for name, column in table.items():
        if column.dtype.kind not in "fiu":
            raise BenchError(f"Column {name!r} of {path} is not a numeric dimension. Remove it.")
        if not (finite := np.isfinite(column.to_numpy(float, na_value=np.nan))).all():
            raise BenchError(
                f"{path} has a NaN or infinite value, for cell {ids[finite.argmin()]!r} in column "
                f"{name!r}."
            )
    return table.set_axis(ids)


def _holds_genes(matrix: Matrix, var: pd.DataFrame) -> bool:
    """Whether X is only what was exported, what a pipeline left of it, or a placeholder."""
    return (
        len(var) > MOST_DIMENSIONS
        or not {"symbol", "ensembl"}.isdisjoint(var)
        or why_not_counts(matrix) is None
        or not abs(matrix).sum()
    )


def _find_ids(path: Path, table: pd.DataFrame, choices: Sequence[pd.Index]) -> pd.Index:
    """The column with the most cell ids, by the first of `choices` that the file uses."""
    text = table.astype(object).map(str)
    for cells in choices:
        if text.isin(cells.tolist()).any(axis=None):
            return id_column(path, text, cells)
    raise BenchError(f"{path} doesn't have the dataset's cell ids (such as {choices[-1][0]!r}).")
