"""Finds a table's separator and header from its first rows, and reads Parquet."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bench.datasets.files.limits import MOST_GENES, refuse_large, refuse_over
from bench.datasets.files.text import TextRow, open_lines, sample_rows, split_rows
from bench.errors import BenchError

ENDINGS = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".txt.gz", ".parquet")
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


class Sheet(NamedTuple):
    header: list[str]
    """Empty if the first row is one of numbers like the rest."""
    rows: Iterator[TextRow]
    """All as wide as the header, or as each other."""


def is_table(path: Path) -> bool:
    return path.name.lower().endswith(ENDINGS)


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def read_parquet(path: Path, named: Sequence[str]) -> pa.Table:
    """An index that pandas stored is a column like any other."""
    with pq.ParquetFile(path) as file:
        refuse_large(path, 4 * file.metadata.num_rows * file.metadata.num_columns)
        table = file.read()
    return table.rename_columns(_spelled_as(path, table.column_names, named))


def as_text(table: pa.Table) -> pd.DataFrame:
    """Every value as text, which is empty where it is missing."""
    values = table.to_pandas(ignore_metadata=True, integer_object_nulls=True).astype(object)
    return values.map(str).astype(object).where(values.notna(), "")


@contextmanager
def open_sheet(path: Path, named: Sequence[str]) -> Iterator[Sheet]:
    """`named` are headings that it may have, in any letter case."""
    with open_lines(path) as (opening, rest):
        separator, sample = _split_evenly(path, opening)
        first = _titles(sample, {name.casefold() for name in named})
        top, *below = sample[first:]
        refuse_over(path, len(top.fields), MOST_GENES, "columns")
        header = top.fields if _is_header(top) else []
        if not below:
            raise BenchError(f"{path} has no rows below its header.")
        if header and _lacks_corner(top, below):
            header = ["", *header]
        rows = islice(split_rows(chain(opening, rest), separator), first + bool(header), None)
        width = len(header) or _usual_width(sample[first:])
        yield Sheet(_spelled_as(path, header, named), _filled(path, rows, width))


def _split_evenly(path: Path, lines: list[str]) -> tuple[str, list[TextRow]]:
    """The separator that gives the most rows one width. Spaces come last: names may hold them."""
    for separators in ("\t;,|", " "):
        present = [each for each in separators if any(each in line for line in lines)]
        samples = {each: sample_rows(lines, each) for each in present}
        best = max(samples, key=lambda each: _even_rows(samples[each]), default=None)
        if best and 3 * _even_rows(samples[best]) > len(samples[best]):
            return best, samples[best]
    raise BenchError(f"{path} is not a table: its first rows don't split into the same columns.")


def _even_rows(rows: list[TextRow]) -> int:
    return max(Counter(row.width for row in rows if len(row.fields) > 1).values(), default=0)


def _usual_width(rows: list[TextRow]) -> int:
    widths = Counter(len(row.fields) for row in rows if len(row.fields) > 1)
    return max(widths, key=lambda width: (widths[width], width))


def _titles(rows: list[TextRow], named: set[str]) -> int:
    """How many title rows stand above the table. A title has fewer fields than the table."""
    width = _usual_width(rows)
    for index, (row, following) in enumerate(pairwise(rows)):
        if len(row.fields) >= width or named.intersection(map(str.casefold, row.fields)):
            return index
        holds_values = following.fields[0] and any(map(NUMBER.fullmatch, following.fields))
        heads_values = holds_values and _lacks_corner(row, [following])
        if len(row.fields) == width - 1 and (heads_values or not _is_header(row)):
            return index
    return len(rows) - 1


def _lacks_corner(header: TextRow, below: list[TextRow]) -> bool:
    """R's write.table leaves out the heading of the row names."""
    is_short = any(len(row.fields) > len(header.fields) for row in below)
    return is_short and header.width == below[0].width - 1


def _is_header(row: TextRow) -> bool:
    """Headings may be numbers too: pandas' 0, 1, 2…, or Entrez ids."""
    numbers = list(filter(NUMBER.fullmatch, row.fields))
    if not all(map(str.isdigit, numbers)):
        return 2 * len(numbers) < len(row.fields) - 1
    rising = all(int(left) < int(right) for left, right in pairwise(numbers))
    return rising or not row.fields[0] or 2 * len(numbers) < len(row.fields)


def _spelled_as(path: Path, header: list[str], named: Sequence[str]) -> list[str]:
    header = list(header)
    for name in named:
        alike = [at for at, each in enumerate(header) if each.casefold() == name.casefold()]
        places = [at for at in alike if header[at] == name] or alike
        if len(places) > 1:
            raise BenchError(f"{path} has {len(places)} columns called {name!r}.")
        for at in places:
            header[at] = name
    return header


def _filled(path: Path, rows: Iterator[TextRow], width: int) -> Iterator[TextRow]:
    for row in rows:
        if len(row.fields) > width:
            raise BenchError(f"Line {row.line} of {path} has more columns than the first row.")
        row.fields.extend([""] * (width - len(row.fields)))
        yield row
