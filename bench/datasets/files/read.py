"""The one reader: a file of any kind, as an AnnData."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd
from anndata import AnnData

from bench.datasets.cells import missing_remarks
from bench.datasets.files import tenx
from bench.datasets.files.annotated import SavedAnnData, is_zarr, open_root
from bench.datasets.files.cell_tables import CellTable, read_cell_table
from bench.datasets.files.faults import reading
from bench.datasets.files.features import are_row_numbers, name_columns
from bench.datasets.files.layers import FoundCounts, choose_counts, find_counts
from bench.datasets.files.obsm import embeddings_in, passed_over
from bench.datasets.files.sheets import is_table
from bench.datasets.files.tables import read_count_table, read_embedding_table
from bench.errors import BenchError, known, unknown

ROWS = ("cells", "genes")


def read_file(
    path: str | PathLike[str],
    *,
    counts: bool = True,
    embeddings: Sequence[str] | None = None,
    columns: Sequence[str] = (),
    cells: str | PathLike[str] | None = None,
    layer: str | None = None,
    rows: str | None = None,
) -> AnnData:
    """Every cell of the file, in order, with sentences on how it was read in `uns["remarks"]`.

    `X` holds the genes' counts, from the place that `uns["counts_from"]` names. With
    `counts=False`, only `obs` and the `embeddings` of `obsm` (by default, all that are embeddings)
    are read, and a table is an embedding. `columns` are those of `obs` that will be used. `cells`
    is a table that adds to `obs`, or overrides it. `rows` says whether a table or a Matrix Market
    file has cells or genes in its rows.
    """
    path = Path(path).expanduser()
    if rows is not None and rows not in ROWS:
        raise unknown("kind of rows", rows, ROWS)
    table = None if cells is None else read_cell_table(Path(cells).expanduser(), columns)
    with reading(path):
        if is_table(path) and counts:
            adata = _counts_as_x(path, read_count_table(path, columns, table, rows), layer)
        elif is_table(path):
            adata = read_embedding_table(path, name_of(path), columns, table)
        elif tenx.is_matrix_market(path) or (path.is_dir() and not is_zarr(path)):
            adata = tenx.read_matrix_market(path, counts=counts, rows=rows)
            adata = _counts_as_x(path, adata, layer) if counts else adata
        elif rows:
            raise BenchError(
                f"--rows is for a table or a Matrix Market file, and {path} is neither."
            )
        else:
            adata = _read_hdf5_or_zarr(path, counts, embeddings, columns, layer)
        _refuse_empty(path, adata)
        remarks = adata.uns.get("remarks", []) + (_add_columns(adata, table, path) if table else [])
    if columns and not table and adata.obs.columns.empty:
        raise BenchError(
            f"{path} has no column {columns[0]!r}. Give a table of its cells with --cells."
        )
    adata.uns["remarks"] = remarks + missing_remarks(adata.obs, columns)
    return adata


def name_of(path: str | PathLike[str]) -> str:
    """The file's or folder's name, without its endings."""
    return Path(Path(path).absolute().name.removesuffix(".gz")).stem


def ids_to_join(obs: pd.DataFrame) -> list[pd.Index]:
    """What another file may call these cells, best first. Row numbers are the last resort."""
    columns = name_columns(obs) if are_row_numbers(obs.index) else []
    return [*(pd.Index(obs[name]).astype(str) for name in columns), obs.index]


def _read_hdf5_or_zarr(
    path: Path,
    counts: bool,
    embeddings: Sequence[str] | None,
    columns: Sequence[str],
    layer: str | None,
) -> AnnData:
    with open_root(path) as root:
        if tenx.is_10x_h5(root):
            adata = tenx.read_10x_h5(path, root, counts=counts)
            return _counts_as_x(path, adata, layer) if counts else adata
        saved = SavedAnnData(path, root)
        adata = AnnData(obs=saved.read("obs", columns))
        _refuse_empty(path, adata)
        if counts:
            return _with_counts(adata, choose_counts(saved.matrices(), saved.read, path, layer))
        adata.uns["remarks"] = _add_embeddings(adata, saved, embeddings)
        return adata


def _refuse_empty(path: Path, adata: AnnData) -> None:
    if not adata.n_obs:
        raise BenchError(f"{path} has no cells.")


def _counts_as_x(path: Path, adata: AnnData, layer: str | None) -> AnnData:
    _refuse_empty(path, adata)
    return _with_counts(adata, find_counts(adata, path, layer))


def _with_counts(adata: AnnData, found: FoundCounts) -> AnnData:
    uns = {"counts_from": found.place, "remarks": adata.uns.get("remarks", []) + found.remarks}
    return AnnData(found.counts, adata.obs, found.var.copy(), uns=uns)


def _add_embeddings(adata: AnnData, saved: SavedAnnData, keys: Sequence[str] | None) -> list[str]:
    present = saved.names_in("obsm")
    if keys is not None:
        for key in keys:
            known("embedding", key, present)
            adata.obsm[key] = saved.read(f"obsm/{key}")
        return []
    others: dict[str, str] = {}
    for key in present:
        try:
            entry = saved.read(f"obsm/{key}")
            others |= embeddings_in({key: entry})[1]
            if key not in others:
                adata.obsm[key] = entry
        except Exception as error:
            others[key] = f"can't be read: {str(error).rstrip('.')}"
    return passed_over(others)


def _add_columns(adata: AnnData, table: CellTable, path: Path) -> list[str]:
    ids = next(filter(table.matches, ids_to_join(adata.obs)), adata.obs_names)
    added = table.rows_for(ids, path)
    remarks = [
        f"Column {name!r} comes from {table.path}, in place of the file's own."
        for name in table.named
        if name in added and name in adata.obs
    ]
    for name in filter(None, added):
        adata.obs[name] = added[name].to_numpy()
    if lacking := added.iloc[:, 0].isna().sum():
        remarks.append(f"{table.path} lacks {lacking:,} of the {adata.n_obs:,} cells.")
    return remarks
