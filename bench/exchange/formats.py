"""Each kind of embedding file, read as a table that is indexed by the file's cell ids."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from anndata import AnnData
from scipy import sparse

from bench.datasets.counts import why_not_counts
from bench.datasets.files import read_file
from bench.errors import BenchError
from bench.exchange.limits import MOST_DIMENSIONS, refuse_large, refuse_wide
from bench.exchange.tables import Row, Table, open_table


def _read_h5ad(path: Path, cells: pd.Index) -> pd.DataFrame:
    refuse_large(path, _unpacked_size(path))
    adata = read_file(path)
    places = {f"obsm[{key!r}]": matrix for key, matrix in adata.obsm.items()}
    if adata.X is not None and adata.n_vars and not (places and _holds_genes(adata)):
        places["X"] = adata.X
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
    names = adata.obs.reset_index(allow_duplicates=True)
    return table.rename(columns=str).set_axis(_find_ids(path, names, cells)[0])


def _unpacked_size(path: Path) -> int:
    sizes: list[int] = []
    try:
        with h5py.File(path) as file:
            file.visititems(lambda _, item: sizes.append(getattr(item, "nbytes", 0)))
    except OSError:
        pass  # read_file says what is wrong with it.
    return sum(sizes)


def _holds_genes(adata: AnnData) -> bool:
    """Whether X is only what was exported, what a pipeline left of it, or a placeholder."""
    return (
        adata.n_vars > MOST_DIMENSIONS
        or not {"symbol", "ensembl"}.isdisjoint(adata.var)
        or why_not_counts(adata.X) is None
        or not abs(adata.X).sum()
    )


def _read_parquet(path: Path, cells: pd.Index) -> pd.DataFrame:
    try:
        with pq.ParquetFile(path) as file:
            refuse_large(path, 4 * file.metadata.num_rows * file.metadata.num_columns)
            refuse_wide(path, file.metadata.num_columns - 1)
            # Without pandas' metadata, a stored index is a column like any other.
            table = file.read().to_pandas(ignore_metadata=True)
    except (pa.ArrowException, OSError) as error:
        raise BenchError(f"{path} is not a readable Parquet table: {error}") from error
    ids, holds_ids = _find_ids(path, table, cells)
    return table.loc[:, ~holds_ids].set_axis(ids)


def _find_ids(path: Path, table: pd.DataFrame, cells: pd.Index) -> tuple[pd.Index, np.ndarray]:
    """The file's cell ids, and which columns hold them."""
    holds_ids = np.array(
        [
            column.dtype.kind != "f" and column.astype(str).isin(cells).any()
            for _, column in table.items()
        ],
        dtype=bool,
    )
    if not holds_ids.any():
        raise BenchError(f"{path} doesn't have {_an_id(cells)}.")
    ids = table.loc[:, holds_ids].astype(object).map(str).to_numpy()
    if (ids != ids[:, :1]).any():
        raise BenchError(f"{path} has several columns of cell ids, and they disagree.")
    return pd.Index(ids[:, 0]), holds_ids


def _an_id(cells: pd.Index) -> str:
    return f"the dataset's cell ids (such as {cells[0]!r})"


def _read_csv(path: Path, cells: pd.Index) -> pd.DataFrame:
    known = set(cells)
    with open_table(path, known.__contains__, _an_id(cells)) as table:
        names, first_rows = _split_header(table)
        id_at = [at for at, field in enumerate(table.landmark.fields) if field in known]
        numbers_at = [at for at in range(len(names)) if at not in id_at]
        refuse_wide(path, len(numbers_at))
        ids, values = [], []
        for line, fields in chain(first_rows, table.below):
            if len(fields) > len(names):
                raise BenchError(f"Line {line} of {path} has more columns than the first rows.")
            fields += [""] * (len(names) - len(fields))
            ids.append([fields[at] for at in id_at])
            numbers = []
            for at in numbers_at:
                try:
                    numbers.append(table.number(fields[at] or "nan"))
                except ValueError:
                    raise BenchError(
                        f"Column {names[at]!r} of {path} is not a numeric dimension: line {line} "
                        f"has {fields[at][:40]!r}."
                    ) from None
            values.append(np.array(numbers))
    index, _ = _find_ids(path, pd.DataFrame(ids), cells)
    return pd.DataFrame(np.array(values), index, [names[at] for at in numbers_at])


def _split_header(table: Table) -> tuple[list[str], list[Row]]:
    """The columns' names, and the rows of cells down to the first known one."""
    width = len(table.landmark.fields)

    def is_cell(row: Row) -> bool:
        # pandas names columns 0, 1, 2…, so only a fraction tells a cell from a header.
        return len(row.fields) == width and any(_is_fraction(table, each) for each in row.fields)

    above, rows = list(table.above), [table.landmark]
    while above and is_cell(above[-1]):
        rows.insert(0, above.pop())
    header = above[-1].fields if above else []
    if len(header) < width - 1:  # Only a title, or nothing.
        return [f"column {at + 1}" for at in range(width)], rows
    # R's write.table leaves out the heading of the row names.
    return [""] * (width - len(header)) + header, rows


def _is_fraction(table: Table, field: str) -> bool:
    try:
        return table.number(field) % 1 > 0
    except ValueError:
        return False


READERS: dict[str, Callable[[Path, pd.Index], pd.DataFrame]] = {
    ".h5ad": _read_h5ad,
    ".parquet": _read_parquet,
    ".csv": _read_csv,
}
