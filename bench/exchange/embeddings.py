"""An embedding that another program wrote, joined to our cells by their ids."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from bench.datasets.files.faults import reading
from bench.datasets.files.limits import refuse_large
from bench.datasets.files.sheets import is_table
from bench.errors import BenchError
from bench.exchange.formats import from_h5ad, from_table

ENDINGS = (".h5ad", ".parquet", ".csv")
"""Those of a contribution's files."""


def is_embedding_file(path: Path) -> bool:
    return is_table(path) or path.name.lower().endswith((".h5ad", ".h5ad.gz"))


def read_embedding(path: Path, cell_ids: Sequence[str] | pd.Index) -> np.ndarray:
    """Cells × dimensions from an .h5ad file or a table, in the order of `cell_ids`.

    The file must hold each of these cells once, no others, and only finite numbers.
    """
    return join_embedding(path, [pd.Index(cell_ids).astype(str)])[0]


def join_embedding(
    path: Path, choices: Sequence[pd.Index], named: Sequence[str] = ()
) -> tuple[np.ndarray, list[str]]:
    """`read_embedding`, and remarks on what it set aside.

    `choices` are the ids by which the file may know the cells, best first. The columns in `named`,
    such as labels, are never dimensions.
    """
    if not is_embedding_file(path):
        raise BenchError(f"{path} must end in {', '.join(ENDINGS)} to be read as an embedding.")
    with reading(path):
        refuse_large(path, path.stat().st_size)
        if is_table(path):
            table, remarks = from_table(path, choices, named)
        else:
            table, remarks = from_h5ad(path, choices), []
    wanted = next(ids for ids in choices if ids.isin(table.index).any())
    if not wanted.is_unique:
        raise BenchError(
            f"{path} can't be joined to the cells, as their id "
            f"{wanted[wanted.duplicated()][0]!r} repeats. Make the ids unique."
        )
    _refuse_other_cells(path, table.index, wanted)
    dtype = np.float32 if (table.dtypes == np.float32).all() else np.float64
    return np.ascontiguousarray(table.loc[wanted].to_numpy(dtype)), remarks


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
