"""Messages and tables, in the terminal and in files. Users' text is never read as markup."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.progress import Progress, ProgressColumn
from rich.table import Table

from bench.storage import replacing
from bench.terminal.escapes import plain

if TYPE_CHECKING:
    import pandas as pd

NO_VALUE = "–"

# A pipe has no width to wrap at.
console = Console(
    markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 1000
)
errors = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str) -> None:
    console.print(plain(message), soft_wrap=True)


def warn(message: str) -> None:
    errors.print(plain(message), soft_wrap=True)


def progress_bar(*columns: ProgressColumn) -> Progress:
    """Drawn on a terminal only, and gone when it ends."""
    return Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)


def number(value: float, decimals: int = 2) -> str:
    return NO_VALUE if value != value else f"{value:z.{decimals}f}"


def interval(low: float, high: float) -> str:
    return NO_VALUE if low != low else f"{low:.2f} to {high:.2f}"


def show_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    console.print(table_of(title, headings, rows))


def table_of(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    table = Table(title=plain(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in headings:
        table.add_column(plain(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    return table


def write_table(table: pd.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        if path.suffix.lower() == ".parquet":
            table.to_parquet(scratch, index=False)
        else:
            # A spreadsheet would run text that starts like a formula.
            table.replace(r"^([=+\-@\t\r])", r"'\1", regex=True).to_csv(scratch, index=False)
    say(f"Wrote {path}")
