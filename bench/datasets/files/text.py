"""A text table, as pandas, R or a spreadsheet saves one."""

import csv
import gzip
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from bench.datasets.files.limits import LONGEST_LINE, refuse_large
from bench.errors import BenchError

_SEPARATORS = ",;\t| "
_OPENING_LINES = 200
_DECIMAL = re.compile(r"[-+−]?\d*([.,])\d+(?:[eE][-+]?\d+)?")


class TextRow(NamedTuple):
    line: int
    fields: list[str]
    """Stripped, and without the empty ones at the end."""
    width: int = 0
    """The number of fields, counting the empty ones at the end."""


@dataclass(frozen=True)
class Table:
    """The rows that aren't empty, around the first one with a field that the caller looks for."""

    above: list[TextRow]
    landmark: TextRow
    below: Iterator[TextRow]
    decimal_comma: bool

    def number(self, field: str) -> float:
        return to_number(field, self.decimal_comma)


@contextmanager
def open_table(path: Path, is_landmark: Callable[[str], bool], wanted: str) -> Iterator[Table]:
    """Open a table by a field that it must hold near its top, described by `wanted`.

    The separator is the one that sets that field apart, so neither a title nor a decimal comma
    can mislead it.
    """
    with open_lines(path) as (opening, rest):
        for separator in _SEPARATORS:
            sample = sample_rows(opening, separator)
            for index, row in enumerate(sample):
                if any(map(is_landmark, row.fields)):
                    rows = split_rows(chain(opening, rest), separator)
                    *above, landmark = islice(rows, index + 1)
                    decimal_comma = has_decimal_commas(each.fields for each in sample[index:])
                    yield Table(above, landmark, rows, decimal_comma)
                    return
    raise BenchError(f"{path} doesn't have {wanted} in its first {_OPENING_LINES} lines.")


@contextmanager
def open_lines(path: Path) -> Iterator[tuple[list[str], Iterator[str]]]:
    """The first lines of a UTF-8 file, which may be gzipped, and the rest."""
    refuse_large(path, path.stat().st_size)
    opener: Callable[..., IO[str]] = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            lines, opening, size = _limited_lines(path, file), [], 0
            for line in islice(lines, _OPENING_LINES):
                opening.append(line)
                if (size := size + len(line)) > LONGEST_LINE:
                    break
            yield opening, lines
    except UnicodeDecodeError as error:
        raise BenchError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise BenchError(f"{path} is not a readable table: {error}.") from error


def _limited_lines(path: Path, file: IO[str]) -> Iterator[str]:
    size = 0
    while line := file.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise BenchError(f"{path} has a line of more than {LONGEST_LINE:,} characters.")
        refuse_large(path, size := size + len(line))
        yield line


def split_rows(lines: Iterable[str], separator: str) -> Iterator[TextRow]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for fields in reader:
        width, joined = len(fields), "".join(fields)
        if joined.split(maxsplit=1) != [joined]:  # Far quicker than stripping every field.
            fields = list(map(str.strip, fields))
        while fields and not fields[-1]:
            fields.pop()
        if fields:
            yield TextRow(reader.line_num, fields, width)


def sample_rows(lines: list[str], separator: str) -> list[TextRow]:
    try:
        return list(split_rows(lines, separator))
    except csv.Error:  # With the wrong separator, a wide row is one overlong field.
        return []


def has_decimal_commas(rows: Iterable[Iterable[str]]) -> bool:
    numbers = map(_DECIMAL.fullmatch, set(chain(*rows)))
    return {number[1] for number in numbers if number} == {","}


def to_number(field: str, decimal_comma: bool) -> float:
    """Raises ValueError, also for the other decimal mark, which may be grouping thousands."""
    if decimal_comma:
        field = field.replace(".", "?").replace(",", ".")
    return float(field.replace("−", "-"))
