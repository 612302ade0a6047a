"""A table of facts about cells, such as their labels, joined to a file's cells by id."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from bench.datasets.cells import MISSING
from bench.datasets.files.faults import reading
from bench.datasets.files.limits import MOST_CELLS, refuse_over
from bench.datasets.files.sheets import (
    ENDINGS,
    as_text,
    is_parquet,
    is_table,
    open_sheet,
    read_parquet,
)
from bench.errors import BenchError


@dataclass(frozen=True)
class CellTable:
    path: Path
    columns: pd.DataFrame
    """All text, as it is written."""
    named: Sequence[str]
    """The columns that will be used, which are never taken for the ids."""

    def matches(self, names: pd.Index) -> int:
        """How many of `names` its likeliest column of ids holds."""
        return max((names.isin(column).sum() for column in self._candidates()), default=0)

    def rows_for(self, cell_ids: pd.Index, file: Path) -> pd.DataFrame:
        """A row for each cell, in order, whose values are missing if the table lacks the cell."""
        ids = self._ids(cell_ids, file)
        table = self.columns.loc[:, ~self.columns.columns.duplicated()].set_axis(ids)
        if list(ids) == list(cell_ids):
            return table
        table = table[ids.isin(cell_ids) & ~self.columns.duplicated().to_numpy()]
        for path, names in ((file, cell_ids), (self.path, table.index)):
            if not names.is_unique:
                raise BenchError(
                    f"{path} has the cell id {names[names.duplicated()][0]!r} more than once, so "
                    "the cell table can't be joined. Make the ids unique."
                )
        return table.reindex(cell_ids)

    def _candidates(self) -> list[pd.Index]:
        return [pd.Index(column) for name, column in self.columns.items() if name not in self.named]

    def _ids(self, cell_ids: pd.Index, file: Path) -> pd.Index:
        found = self.matches(cell_ids)
        # Numbers match by chance: R counts rows from 1, and Python from 0.
        if not found or (found < len(cell_ids) and all(map(str.isdigit, cell_ids))):
            raise BenchError(
                f"No column of {self.path} holds the cell ids of {file}, which run from "
                f"{cell_ids[0]!r} to {cell_ids[-1]!r}. Its first row is "
                f"{', '.join(map(repr, self.columns.iloc[0, :4]))}."
            )
        ids, *others = (each for each in self._candidates() if cell_ids.isin(each).sum() == found)
        if not all(map(ids.equals, others)):
            raise BenchError(f"{self.path} has several columns of cell ids, and they disagree.")
        return ids


def read_cell_table(path: Path, named: Sequence[str]) -> CellTable:
    if not is_table(path):
        raise BenchError(f"A cell table must end in {', '.join(ENDINGS)}, and {path} doesn't.")
    with reading(path):
        if is_parquet(path):
            table = read_parquet(path, named)
            header, rows = table.column_names, list(zip(*map(as_text, table.columns), strict=True))
        else:
            with open_sheet(path, named) as (header, lines):
                rows = [tuple(row.fields) for row in lines if row.fields != header]
    refuse_over(path, len(rows), MOST_CELLS, "rows")
    if not (header and rows):
        raise BenchError(f"{path} needs a header that names its columns, and a row for each cell.")
    columns = pd.DataFrame(rows, columns=header, dtype=object)
    refuse_slips(path, columns, named)
    return CellTable(path, columns, named)


def refuse_slips(path: Path, table: pd.DataFrame, named: Sequence[str]) -> None:
    """Slips of typing that would split a cell type in two, or swallow rows."""
    for name in (name for name in named if name in table):
        spellings: dict[str, str] = {}
        for value in filterfalse(MISSING.fullmatch, table[name].unique()):
            if "\n" in value or "\r" in value:
                raise BenchError(
                    f"Column {name!r} of {path} has a line break or an unclosed quote, in "
                    f"{value[:40]!r}."
                )
            first = spellings.setdefault(
                " ".join(normalize("NFC", value).casefold().split()), value
            )
            if first != value:
                raise BenchError(
                    f"Column {name!r} of {path} has both {first!r} and {value!r}. Spell them "
                    "alike, or apart by more than letter case and spaces."
                )
