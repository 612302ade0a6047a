"""A text table, as pandas, R or a spreadsheet saves one. It needs only the standard library."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from bench.errors import BenchError

_SEPARATORS = ",;\t| "
_OPENING_LINES = 200
_DECIMAL = re.compile(r"[-+−]?\d*([.,])\d+(?:[eE][-+]?\d+)?")


class Row(NamedTuple):
    line: int
    fields: list[str]
    """Stripped, and without the empty ones at the end."""


@dataclass(frozen=True)
class Table:
    """The rows that aren't empty, split at the first one that holds a landmark."""

    above: list[Row]
    landmark: Row
    below: Iterator[Row]
    decimal_comma: bool

    def number(self, field: str) -> float:
        """Raises ValueError, also for the other decimal mark, which may be grouping thousands."""
        if self.decimal_comma:
            field = field.replace(".", "?").replace(",", ".")
        return float(field.replace("−", "-"))


@contextmanager
def open_table(path: Path, is_landmark: Callable[[str], bool], wanted: str) -> Iterator[Table]:
    """Open a UTF-8 table by a field that it must hold near its top, described by `wanted`.

    The separator is the one that sets that field apart, so neither a title nor a decimal comma
    can mislead it.
    """
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            opening = list(islice(file, _OPENING_LINES))
            for separator in _SEPARATORS:
                sample = _sample(opening, separator)
                for index, row in enumerate(sample):
                    if any(map(is_landmark, row.fields)):
                        rows = _rows(chain(opening, file), separator)
                        *above, landmark = islice(rows, index + 1)
                        yield Table(above, landmark, rows, _decimal_marks(sample[index:]) == {","})
                        return
    except UnicodeDecodeError as error:
        raise BenchError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from error
    except csv.Error as error:
        raise BenchError(f"{path} is not a readable table: {error}.") from error
    raise BenchError(f"{path} doesn't have {wanted} in its first {_OPENING_LINES} lines.")


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for raw in reader:
        fields = [field.strip() for field in raw]
        while fields and not fields[-1]:
            fields.pop()
        if fields:
            yield Row(reader.line_num, fields)


def _sample(lines: list[str], separator: str) -> list[Row]:
    try:
        return list(_rows(lines, separator))
    except csv.Error:  # With the wrong separator, a wide row is one overlong field.
        return []


def _decimal_marks(rows: list[Row]) -> set[str]:
    numbers = (_DECIMAL.fullmatch(field) for row in rows for field in row.fields)
    return {number[1] for number in numbers if number}
