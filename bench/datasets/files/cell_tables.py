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
from bench.datasets.files.sheets import as_text, is_parquet, is_table, open_sheet, read_parquet
from bench.errors import BenchError


@dataclass(frozen=True)
class CellTable:
    path: Path
    columns: pd.DataFrame
    """All text, as it is written."""
    named: list[str]
    """The columns that will be used, which are never taken for the ids."""

    def matches(self, names: pd.Index) -> int:
        """How many of `names` its likeliest column of ids holds."""
        return max(_matches(self.columns.drop(columns=self.named, errors="ignore"), names))

    def rows_for(self, cell_ids: pd.Index, file: Path) -> pd.DataFrame:
        """A row for each cell, in order, whose values are missing if the table lacks the cell."""
        found = self.matches(cell_ids)
        # Row numbers match by chance, since R counts from 1 and Python from 0.
        if not found or (found < len(cell_ids) and all(map(str.isdigit, cell_ids))):
            raise BenchError(
                f"No column of {self.path} holds the cell ids of {file}, which run from "
                f"{cell_ids[0]!r} to {cell_ids[-1]!r}. Its first row is "
                f"{', '.join(map(repr, self.columns.iloc[0, :4]))}."
            )
        ids = id_column(self.path, self.columns.drop(columns=self.named, errors="ignore"), cell_ids)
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


def id_column(path: Path, table: pd.DataFrame, cell_ids: pd.Index) -> pd.Index:
    """The column of text that holds the most of these ids."""
    found = _matches(table, cell_ids)
    ids, *others = (pd.Index(table.iloc[:, at]) for at, n in enumerate(found) if n == max(found))
    if not all(map(ids.equals, others)):
        raise BenchError(f"{path} has several columns of cell ids, and they disagree.")
    return ids.rename(None)


def _matches(table: pd.DataFrame, cell_ids: pd.Index) -> list[int]:
    return [cell_ids.isin(column).sum() for _, column in table.items()] or [0]


def read_cell_table(path: Path, named: Sequence[str]) -> CellTable:
    if not is_table(path):
        raise BenchError(f"The cell table {path} must be a .csv, .tsv, .txt or .parquet file.")
    with reading(path):
        if is_parquet(path):
            table = as_text(read_parquet(path, named))
        else:
            with open_sheet(path, named) as (header, rows):
                below = [row.fields for row in rows if header and row.fields != header]
            table = pd.DataFrame(below, columns=header, dtype=object)
    refuse_over(path, len(table), MOST_CELLS, "rows")
    if table.empty:
        raise BenchError(f"{path} needs a header that names its columns, and a row for each cell.")
    refuse_slips(path, table, named)
    return CellTable(path, table, list(named))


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
