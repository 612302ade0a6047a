"""An embedding that another program wrote, joined to our cells by their ids."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from bench.errors import BenchError
from bench.exchange.formats import READERS
from bench.exchange.limits import refuse_large

# What pandas, R and people call a column of row numbers.
_ROW_NUMBER_NAME = re.compile(
    r"X(\.\d+)?|(?i:|unnamed: \d+.*|index|level_\d+|__index_level_\d+__|\.\.\.\d+|row|id|no?\.?|#)"
)
_ANNOTATIONS = ("batch", "label")


def read_embedding(path: Path, cell_ids: Sequence[str] | pd.Index) -> np.ndarray:
    """Cells × dimensions from an .h5ad, .parquet or .csv file, in the order of `cell_ids`.

    The file must hold each of these cells once, no others, and only finite numbers.
    """
    if path.suffix.lower() not in READERS:
        raise BenchError(f"{path} must end in {', '.join(READERS)} to be read as an embedding.")
    if not path.is_file():
        raise BenchError(f"There is no file {path}.")
    refuse_large(path, path.stat().st_size)
    wanted = pd.Index(cell_ids).astype(str)
    table = READERS[path.suffix.lower()](path, wanted)
    _refuse_other_cells(path, table.index, wanted)
    table = _dimensions(path, table.loc[wanted])
    single = (table.dtypes == np.float32).all()
    values = table.to_numpy(np.float32 if single else np.float64, na_value=np.nan)
    if not (finite := np.isfinite(values)).all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        raise BenchError(
            f"{path} has an empty, NaN or infinite value, first for cell {wanted[row]!r} in "
            f"column {table.columns[column]!r}."
        )
    return np.ascontiguousarray(values)


def _refuse_other_cells(path: Path, found: pd.Index, wanted: pd.Index) -> None:
    kinds = {
        "missing": wanted[~wanted.isin(found)],
        "extra": found[~found.isin(wanted)].unique(),
        "repeated": found[found.duplicated()].unique(),
    }
    faults = [
        f"{len(ids):,} {kind} ({', '.join(map(repr, ids[:3]))}{', …' * (len(ids) > 3)})"
        for kind, ids in kinds.items()
        if len(ids)
    ]
    if faults:
        rounded = any(re.fullmatch(r"[\d.,]+E[-+]\d+", cell) for cell in kinds["extra"])
        raise BenchError(
            f"{path} must hold each of the dataset's cells once. Cells: {'; '.join(faults)}."
            + " A spreadsheet seems to have read some ids as numbers." * rounded
        )


def _dimensions(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """The table without its row numbers, if every other column can only be a dimension."""
    kept = []
    for name, column in table.items():
        if column.dtype.kind not in "fiu" or name.casefold() in _ANNOTATIONS:
            raise BenchError(f"Column {name!r} of {path} is not a numeric dimension. Remove it.")
        distinct_whole = column.notna().all() and (column % 1 == 0).all() and column.is_unique
        stray = (distinct_whole and _ROW_NUMBER_NAME.fullmatch(name)) or (
            not name and column.isna().all()
        )
        if not stray and distinct_whole and column.max() - column.min() == len(column) - 1:
            raise BenchError(f"Column {name!r} of {path} seems to number the rows. Remove it.")
        kept.append(not stray)
    if not any(kept):
        raise BenchError(f"{path} has cell ids, but no dimensions.")
    return table.loc[:, kept]
