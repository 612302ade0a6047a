"""A table of numbers, beside the few columns that name or describe its rows."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pyarrow.types import is_floating, is_integer
from scipy import sparse

from bench.datasets.cells import MISSING
from bench.datasets.files.features import are_row_numbers
from bench.datasets.files.limits import MOST_CELLS, MOST_GENES, refuse_over
from bench.datasets.files.sheets import NUMBER, as_text, is_parquet, open_sheet, read_parquet
from bench.datasets.files.text import TextRow, has_decimal_commas, to_number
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
    r"|(n|num|total|log1p_n|log1p_total)[ ._]?(umi|gene|count|feature|read|cell)s?"
    r"|(log1p_)?(n_genes|n_cells_by|total_counts|total_features|ncount_|nfeature_)\w*"
    r"|(umi|gene|read)[ ._]?counts?|umis|percent[ ._].+"
    r"|(pct|frac|fraction)[ ._](counts|dropout|ercc|hb|mito|mt|rb|reads|ribo)([ ._].*)?"
    r"|(mt|mito|ribo)[ ._]?(percent|pct|frac|fraction|ratio)|(s|g2m|doublet|scrublet)[ ._]score"
    r"|(size[ ._]?factor|lib(rary)?[ ._]?size)s?|(\w+_)?pseudotime|chr|start|end|length",
    re.I,
)
_IDS = re.compile(r"(cell|barcode|gene|entrez|sample)s?([ ._]?id)?", re.I)
# What a spreadsheet or HTSeq adds to a table.
_SUMMARY = re.compile(
    r"((grand|row|col|column)[ ._]?)?(total|sum|mean|average)s?:?|__\w+[a-z]", re.I
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SAMPLE_ROWS = 50
_BLOCK_FIELDS = 200_000


class Grid(NamedTuple):
    text: pd.DataFrame
    """The columns that aren't among the numbers, as they are written."""
    row_names: pd.Index | None
    column_names: pd.Index | None
    values: sparse.csr_matrix
    """All are finite."""
    other_columns: list[str]
    """The headings of `text`, but for the row names and the columns that were asked for."""
    other_rows: list[str]
    """Those that were left out, such as a total."""

    def remarks(self, path: Path, what: str) -> list[str]:
        """A sentence on the columns, and one on the rows, that weren't read as `what`."""
        return [
            f"{kind} of {path} that were not read as {what}: "
            f"{', '.join(repr(name) if name else 'one with no heading' for name in names)}."
            for kind, names in (("Columns", self.other_columns), ("Rows", self.other_rows))
            if names
        ]


def read_grid(path: Path, named: Sequence[str] = (), widest: int = MOST_GENES) -> Grid:
    """The columns in `named`, such as labels, are text whatever they hold."""
    read = _from_parquet if is_parquet(path) else _from_text
    text, names, values = read(path, named, widest)
    if not len(text):
        raise BenchError(f"{path} has no rows.")
    if not values.shape[1]:
        raise BenchError(
            f"{path} has no numbers but in columns that name or describe its rows: "
            f"{', '.join(map(repr, text.columns[:10]))}. Rename any that holds data."
        )
    unasked = text.drop(columns=list(named), errors="ignore")
    row_names = _row_names(unasked)
    others = [
        str(heading)
        for heading, column in unasked.items()
        if any(column) and not (row_names is not None and row_names.equals(pd.Index(column)))
    ]
    names_or_numbers = pd.RangeIndex(1, len(text) + 1) if row_names is None else row_names
    kept = np.array([not _is_no_measurement(str(name)) for name in names_or_numbers])
    entries = (values := values[kept]).tocoo()
    if not (finite := np.isfinite(entries.data)).all():
        at = finite.argmin()
        row, column = names_or_numbers[kept].tolist()[entries.row[at]], int(entries.col[at])
        raise BenchError(
            f"{path} has an empty, NaN or infinite value, first in row {row!r}, column "
            f"{column + 1 if names is None else names[column]!r}."
        )
    row_names = None if row_names is None else row_names[kept]
    return Grid(text[kept], row_names, names, values, others, list(names_or_numbers[~kept]))


def _row_names(text: pd.DataFrame) -> pd.Index | None:
    """The column that tells the most rows apart. Mere row numbers are the last resort."""
    columns = [
        pd.Index(column, dtype=object)
        for heading, column in text.items()
        if any(column)
        if _IDS.fullmatch(str(heading))
        or not (_is_no_measurement(str(heading)) and any(map(NUMBER.fullmatch, column)))
    ]

    def merit(column: pd.Index) -> tuple[bool, int, bool]:
        numbered = all(map(str.isdigit, column))
        anonymous = numbered and _numbers_rows(column.name, column)
        return 2 * column.nunique() > len(column) and not numbered, column.nunique(), not anonymous

    return max(columns, key=merit).rename(None) if columns else None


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
    text_at = [
        at
        for at, (name, column) in enumerate(zip(table.column_names, table.columns, strict=True))
        if name in (*index, *named)
        or _is_no_measurement(name)
        or not (is_floating(column.type) or is_integer(column.type))
        or (is_integer(column.type) and _numbers_rows(name, column))
    ]
    numbers = table.select(sorted(set(range(table.num_columns)) - set(text_at)))
    refuse_over(path, numbers.num_columns, widest, "columns of numbers")
    values = numbers.to_pandas(ignore_metadata=True).to_numpy()
    matrix = sparse.csr_matrix(values, dtype=np.result_type(values, np.float32))
    return as_text(table.select(text_at)), pd.Index(numbers.column_names, dtype=object), matrix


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
            if name in named
            or _is_no_measurement(name)
            or _holds_text(name, column, is_first=not at)
        ]
        number_names = np.delete(np.array(names, dtype=object), text_at)
        refuse_over(path, len(number_names), widest, "columns of numbers")
        decimal_comma = has_decimal_commas(np.delete(np.array(columns, object), text_at, axis=0))
        rows, text, blocks = chain(sample, rows), [], []
        while block := list(islice(rows, max(_SAMPLE_ROWS, _BLOCK_FIELDS // len(names)))):
            text += [[row.fields.pop(at) for at in reversed(text_at)][::-1] for row in block]
            refuse_over(path, len(text), MOST_CELLS, "rows")
            blocks.append(_numbers(path, block, number_names, decimal_comma))
    frame = pd.DataFrame(text, columns=[names[at] for at in text_at], dtype=object)
    return frame, pd.Index(number_names) if header else None, sparse.vstack(blocks, format="csr")


def _holds_text(heading: str, column: Sequence[str], *, is_first: bool) -> bool:
    """Past the first column, a word among numbers is a fault, not a reason to drop the column."""
    filled = list(filter(None, column))
    if all(map(str.isdigit, filled)):
        if len(set(filled)) < len(filled):
            return is_first and bool(_ROW_NUMBERS.fullmatch(heading))
        # In a long, shuffled table, the sample holds only some of the row numbers.
        is_partial = is_first and len(filled) == _SAMPLE_ROWS
        return _numbers_rows(heading, ["0"] if is_partial else filled)
    words = [each for each in filled if not (NUMBER.fullmatch(each) or MISSING.fullmatch(each))]
    if is_first:
        return bool(words) or not heading
    return 2 * sum(any(map(str.isalpha, word)) for word in words) > len(filled)


def _numbers(
    path: Path, rows: list[TextRow], names: np.ndarray, decimal_comma: bool
) -> sparse.csr_matrix:
    def fault(field: str, why: str) -> BenchError:
        row = next(row for row in rows if field in row.fields)
        heading = names[row.fields.index(field)]
        return BenchError(f"Line {row.line} of {path} has {field[:40]!r} under {heading!r}, {why}")

    # Counts have few different values, so each is parsed once, when it is first looked up.
    codes: dict[str, int] = defaultdict(count().__next__)
    coded = np.fromiter(map(codes.__getitem__, chain(*(row.fields for row in rows))), np.intp)
    numbers = np.full(len(codes), np.nan)
    for field, code in codes.items():
        try:
            numbers[code] = to_number(field, decimal_comma)
        except ValueError:
            if not MISSING.fullmatch(field):
                raise fault(field, "where a plain number should be.") from None
    if grouped := _with_thousands(codes):
        raise fault(grouped, "which may be thousands or a fraction. Remove thousands separators.")
    stored = np.flatnonzero((numbers != 0)[coded])
    places = np.divmod(stored, len(names))
    return sparse.csr_matrix((numbers[coded[stored]], places), (len(rows), len(names)))


def _with_thousands(fields: Collection[str]) -> str | None:
    """A field such as 2,000 or 2.000 among plain whole numbers, where it is unlikely to mean 2."""
    if not any(field.isdigit() and field != "0" for field in fields):
        return None
    marked = [field for field in fields if "." in field or "," in field]
    return marked[0] if marked and all(map(_THOUSANDS.fullmatch, marked)) else None
