"""A table of numbers, beside the few columns that name or describe its rows."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from bench.datasets.files.features import are_row_numbers
from bench.datasets.files.limits import MOST_CELLS, MOST_GENES, refuse_over
from bench.datasets.files.sheets import NUMBER, as_text, is_parquet, open_sheet, read_parquet
from bench.datasets.files.text import Row, has_decimal_commas, to_number
from bench.errors import BenchError

# What pandas, R and people call a column of row numbers.
_ROW_NUMBERS = re.compile(
    r"X\.\d+|(?i:|unnamed: \d+.*|index|level_\d+|__index_level_\d+__|\.\.\.\d+|id|no?\.|#)"
)
# These are genes too, such as Notch and the nucleocapsid (N), so the values decide.
_ROW_NUMBERS_OR_GENE = re.compile(r"X|(?i:row|no?)")
# What describes a cell or a gene even if it holds numbers, as the usual tools call it.
_DESCRIPTIONS = re.compile(
    r"(cell|barcode|gene|entrez|batch|label|sample|donor|patient|plate|cluster)s?([ ._]?id)?"
    r"|\w+_clusters|(leiden|louvain)([ ._].*)?|\w+_res\.[\d.]+|orig\.ident|replicate|timepoint"
    r"|(n|num|total|log1p_n|log1p_total)[ ._]?(umi|gene|count|feature|read|cell)s?([ ._].*)?"
    r"|(umi|gene|read)[ ._]?counts?|umis|(percent|pct|frac|fraction)[ ._].+"
    r"|(mt|mito|ribo)[ ._]?(percent|pct|frac|fraction|ratio)|(s|g2m|doublet|scrublet)[ ._]score"
    r"|(size[ ._]?factor|lib(rary)?[ ._]?size)s?|(\w+_)?pseudotime|chr|start|end|length",
    re.I,
)
_IDS = re.compile(r"(cell|barcode|gene|entrez|sample)s?([ ._]?id)?", re.I)
# What a spreadsheet or HTSeq adds to a table.
_SUMMARY = re.compile(r"((grand|row|col|column)[ ._]?)?(total|sum|mean|average)s?:?|__\w+[a-z]", re.I)
_NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SAMPLE_ROWS = 50
_BLOCK_FIELDS = 200_000


class Grid(NamedTuple):
    text: pd.DataFrame
    """The columns that aren't among the numbers, as they are written."""
    row_names: pd.Index | None
    column_names: pd.Index | None
    values: sparse.csr_matrix
    """Finite."""
    other_columns: list[str]
    """The headings of `text`, but for the row names and the columns that were asked for."""
    other_rows: list[str]
    """Those that were left out, such as a total."""

    def remarks(self, path: Path, what: str) -> list[str]:
        """A sentence on the columns, and one on the rows, that weren't read as `what`."""
        return [
            f"{kind} of {path} that were not read as {what}: {', '.join(map(repr, names))}."
            for kind, names in (("Columns", self.other_columns), ("Rows", self.other_rows))
            if names
        ]


def read_grid(path: Path, named: Sequence[str] = (), widest: int = MOST_GENES) -> Grid:
    """The columns in `named`, such as labels, are text whatever they hold."""
    read = _from_parquet if is_parquet(path) else _from_text
    text, names, values = read(path, named, widest)
    if not all(values.shape):
        raise BenchError(f"{path} has no {'numbers' if len(text) else 'rows'}.")
    unasked = text.drop(columns=list(named), errors="ignore")
    row_names = _row_names(unasked)
    others = [
        str(heading)
        for heading, column in unasked.items()
        if any(column) and not (row_names is not None and row_names.equals(pd.Index(column)))
    ]
    other_rows = []
    if row_names is not None and (aside := row_names.map(_is_no_measurement).to_numpy(bool)).any():
        other_rows = list(row_names[aside])
        text, row_names, values = text[~aside], row_names[~aside], values[~aside]
    grid = Grid(text.reset_index(drop=True), row_names, names, values, others, other_rows)
    if not (finite := np.isfinite(values.data)).all():
        entry = finite.argmin()
        row, column = values.indptr.searchsorted(entry, "right") - 1, values.indices[entry]
        raise BenchError(
            f"{path} has an empty, NaN or infinite value, first in row "
            f"{_name(grid.row_names, row)}, column {_name(names, column)}."
        )
    return grid


def _name(names: pd.Index | None, at: int) -> str:
    return str(at + 1) if names is None else repr(names[at])


def _row_names(text: pd.DataFrame) -> pd.Index | None:
    """The column that tells the most rows apart. Mere row numbers are the last resort."""
    columns = [pd.Index(column, dtype=object) for _, column in text.items() if any(column)]
    columns = [
        column
        for column in columns
        if _IDS.fullmatch(column.name)
        or not (_is_no_measurement(column.name) and any(map(NUMBER.fullmatch, column)))
    ]

    def merit(column: pd.Index) -> tuple[bool, int, bool]:
        numbered = all(map(str.isdigit, column))
        anonymous = numbered and _numbers_rows(column.name, column)
        return 2 * column.nunique() > len(column) and not numbered, column.nunique(), not anonymous

    return max(columns, key=merit).rename(None) if columns else None


def _describes(heading: str, named: Sequence[str]) -> bool:
    return heading in named or _is_no_measurement(heading)


def _is_no_measurement(name: str) -> bool:
    return bool(_DESCRIPTIONS.fullmatch(name) or _SUMMARY.fullmatch(name))


def _numbers_rows(heading: str, column: Iterable[object]) -> bool:
    if _ROW_NUMBERS_OR_GENE.fullmatch(heading):
        return are_row_numbers(column)
    return bool(_ROW_NUMBERS.fullmatch(heading))


def _from_parquet(
    path: Path, named: Sequence[str], widest: int
) -> tuple[pd.DataFrame, pd.Index, sparse.csr_matrix]:
    table = read_parquet(path, named)
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    text, numbers = [], []
    for name, column in zip(table.column_names, table.columns, strict=True):
        whole = pa.types.is_integer(column.type)
        is_number = pa.types.is_floating(column.type) or (whole and not _numbers_rows(name, column))
        if is_number and name not in index and not _describes(name, named):
            numbers.append((name, column.to_numpy()))
        else:
            text.append((name, as_text(column)))
    refuse_over(path, len(numbers), widest, "columns of numbers")
    values = np.array([column for _, column in numbers]).reshape(len(numbers), len(table)).T
    return (
        _frame(zip(*(column for _, column in text), strict=True), [name for name, _ in text]),
        pd.Index([name for name, _ in numbers], dtype=object),
        sparse.csr_matrix(values, dtype=np.result_type(values, np.float32)),
    )


def _from_text(
    path: Path, named: Sequence[str], widest: int
) -> tuple[pd.DataFrame, pd.Index | None, sparse.csr_matrix]:
    with open_sheet(path, named) as (header, rows):
        sample = list(islice(rows, _SAMPLE_ROWS))
        columns = list(zip(*(row.fields for row in sample), strict=True))
        names = header or [f"column {at + 1}" for at in range(len(columns))]
        text_at = [
            at
            for at, (name, column) in enumerate(zip(names, columns, strict=True))
            if _describes(name, named) or _holds_text(name, column, is_first=not at)
        ]
        number_names = np.delete(np.array(names, dtype=object), text_at)
        refuse_over(path, len(number_names), widest, "columns of numbers")
        rows, text, blocks = chain(sample, rows), [], []
        decimal_comma = None
        while block := list(islice(rows, max(_SAMPLE_ROWS, _BLOCK_FIELDS // len(names)))):
            text += [[row.fields.pop(at) for at in reversed(text_at)][::-1] for row in block]
            refuse_over(path, len(text), MOST_CELLS, "rows")
            if decimal_comma is None:
                decimal_comma = has_decimal_commas(block[:_SAMPLE_ROWS])
            blocks.append(sparse.csr_matrix(_numbers(path, block, number_names, decimal_comma)))
    return (
        _frame(text, [names[at] for at in text_at]),
        pd.Index(number_names) if header else None,
        sparse.vstack(blocks, format="csr"),
    )


def _frame(rows: Iterable[Sequence[str]], names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=names, dtype=object)


def _holds_text(heading: str, column: Sequence[str], *, is_first: bool) -> bool:
    """Past the first column, a word among numbers is a fault, not a reason to drop the column."""
    filled = list(filter(None, column))
    words = [
        field
        for field in set(filled)
        if not NUMBER.fullmatch(field) and (is_first or any(map(str.isalpha, field)))
        if field.casefold() not in _NO_VALUE
    ]
    if is_first and (words or not heading):
        return True
    if all(map(str.isdigit, filled)) and len(set(filled)) == len(filled):
        # The first rows of a shuffled table's numbers look like any others.
        could_be = _ROW_NUMBERS_OR_GENE.fullmatch(heading) and len(filled) == _SAMPLE_ROWS
        return _numbers_rows(heading, filled) or bool(could_be and is_first)
    if is_first and _ROW_NUMBERS.fullmatch(heading) and all(map(str.isdigit, filled)):
        return True
    return 2 * sum(map(filled.count, words)) > len(filled)


def _numbers(path: Path, rows: list[Row], names: np.ndarray, decimal_comma: bool) -> np.ndarray:
    def fault(field: str, why: str) -> BenchError:
        row = next(row for row in rows if field in row.fields)
        heading = names[row.fields.index(field)]
        return BenchError(f"Line {row.line} of {path} has {field[:40]!r} under {heading!r}, {why}")

    fields = list(chain.from_iterable(row.fields for row in rows))
    # Counts have few different values, so each is parsed once.
    numbers = dict.fromkeys(fields, math.nan)
    for field in numbers:
        try:
            numbers[field] = to_number(field, decimal_comma)
        except ValueError:
            if field.casefold() not in _NO_VALUE:
                raise fault(field, "where a plain number should be.") from None
    if grouped := _with_thousands(numbers):
        raise fault(grouped, "which may be thousands or a fraction. Remove thousands separators.")
    values = np.fromiter(map(numbers.__getitem__, fields), float, len(fields))
    return values.reshape(len(rows), len(names))


def _with_thousands(fields: Collection[str]) -> str | None:
    """Among plain whole numbers, 2,000 or 2.000 is hardly 2."""
    if not any(field.isdigit() and field != "0" for field in fields):
        return None
    marked = [field for field in fields if "." in field or "," in field]
    return marked[0] if marked and all(map(_THOUSANDS.fullmatch, marked)) else None
