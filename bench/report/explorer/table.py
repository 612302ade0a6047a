"""The table as it stands in the HTML, before or without JavaScript.

`view.js` does the same averaging for the reader's choices, and a browser test holds the two equal.
"""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench.ranking.means import EXACT_DECIMALS, positions, settled, would_be
from bench.report.explorer.model import Column, Explorer, Group, Note, Row, Uncertainty
from bench.report.heatmap import shades
from bench.report.wording import DASH, counted, number, signed

_NOTES_IN_A_TIP = 4


class Cell(NamedTuple):
    text: str
    state: str = ""
    """Its CSS classes."""
    tip: str = ""
    detail: str = ""
    value: float | None = None


class Line(NamedTuple):
    index_of_row: int
    row: Row
    position: int | None
    would_be: int | None
    cells: tuple[Cell, ...]
    uncertainty: Uncertainty


@dataclass(frozen=True)
class ShownTable:
    explorer: Explorer
    columns: list[Column]
    units: list[int]
    sections: dict[str, list[Line]]

    @property
    def spans(self) -> list[tuple[Group, str, int]]:
        """Each run of columns of one group and layer, and its length."""
        runs = groupby(self.columns, lambda column: (column.group.id, column.layer))
        columns = [list(run) for _, run in runs]
        return [(run[0].group, run[0].layer, len(run)) for run in columns]


def published_table(explorer: Explorer) -> ShownTable:
    """Every column, over all units."""
    everything = explorer.presets[0]
    return _table(explorer, explorer.columns, everything.units, everything.uncertainty)


def unit_table(explorer: Explorer, unit: int) -> ShownTable:
    """The default layer of one unit."""
    layers = ("", next(iter(explorer.layers)))
    columns = [c for c in explorer.columns if c.layer in layers and c.kind != "coverage"]
    return _table(explorer, columns, [unit], [Uncertainty()] * len(explorer.rows))


def _table(
    explorer: Explorer, columns: list[Column], units: list[int], uncertainty: list[Uncertainty]
) -> ShownTable:
    present = ~np.isnan(explorer.headline.values[:, units])
    placed = present.any(axis=1) & (present.sum(axis=1) == present.any(axis=0).sum())
    placed &= np.array([row.in_field for row in explorer.rows], bool)
    unplaced = would_be(-_goodness(explorer.headline, explorer.headline.values[:, units]), placed)
    badness = -_goodness(explorer.headline, _means(explorer.headline, units)[0])
    places = positions(pd.Series(badness).where(placed)).tolist()
    if len(units) == 1 and explorer.units[units[0]].one_fit:
        places = unplaced = [None] * len(explorer.rows)
    cells = list(zip(*(_cells(explorer, column, units, placed) for column in columns), strict=True))

    sections: dict[str, list[Line]] = {"placed": [], "partial": [], "unranked": []}
    for index in np.argsort(badness, kind="stable").tolist():
        row = explorer.rows[index]
        section = "placed" if placed[index] else "partial" if row.ranked else "unranked"
        position = places[index] if placed[index] else None
        sections[section].append(
            Line(index, row, position, unplaced[index], cells[index], uncertainty[index])
        )
    return ShownTable(explorer, columns, units, sections)


def _means(column: Column, units: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's mean and how many values it has. A failure that left no value leaves no mean.

    The headline is spared: it lacks a value only in a unit that counts for nobody.
    """
    values = column.values[:, units]
    counts = (~np.isnan(values)).sum(axis=1)
    means = np.nansum(values, axis=1) / np.where(counts, counts, np.nan)
    for row, notes in _notes(column, units).items():
        lost = any(note.failed and np.isnan(column.values[row, note.unit]) for note in notes)
        if lost and column.kind != "headline":
            means[row] = np.nan
    return means.round(EXACT_DECIMALS), counts


def _notes(column: Column, units: list[int]) -> dict[int, list[Note]]:
    chosen = set(units)
    return {
        row: [note for note in notes if note.unit in chosen] for row, notes in column.notes.items()
    }


def _goodness(column: Column, means: np.ndarray) -> np.ndarray:
    return means if column.better == "high" else -means


def _cells(explorer: Explorer, column: Column, units: list[int], placed: np.ndarray) -> list[Cell]:
    if column.kind in ("coverage", "text", "lead"):
        return [
            _tally(column, row, [value for value in values if not np.isnan(value)], len(units))
            for row, values in zip(explorer.rows, column.values[:, units].tolist(), strict=True)
        ]
    means, counts = _means(column, units)
    fullest, notes = counts.max(), _notes(column, units)
    comparable = placed & (counts == fullest) & (column.group.hue is not None)
    goodness = np.where(comparable, _goodness(column, means), np.nan)
    levels, best = shades(goodness).tolist(), np.fmax.reduce(goodness)

    cells = []
    for index, mean in enumerate(means.tolist()):
        own = notes.get(index, [])
        failures = [note for note in own if note.failed]
        text, state, tip = number(mean, column.digits), "", ""
        if failures:
            text, state = ("failed", "failed") if text == DASH else (text, "flagged")
            tip = _tip(explorer, failures)
        elif text == DASH:
            absent = "Not recorded." if explorer.rows[index].ranked else "Not ranked, or not run."
            state, tip = "undefined", _tip(explorer, own) or absent
        elif counts[index] < fullest:
            state = "fewer"
            tip = f"Over {counted(counts[index], explorer.unit)}, where others have {fullest}."
        elif own and len(units) == 1:
            state, tip = "noted", _tip(explorer, own)
        if levels[index] >= 0:
            state = f"{state} s{levels[index]:.0f}{' best' if goodness[index] == best else ''}"
        cells.append(Cell(text, state.strip(), tip, value=None if np.isnan(mean) else mean))
    return cells


def _tally(column: Column, row: Row, values: list[float], n_units: int) -> Cell:
    if column.kind == "coverage":
        return Cell(f"{len(values)}/{n_units}")
    if not values:
        return Cell(DASH, "undefined")
    if column.kind == "text":
        return Cell(", ".join(column.levels[int(level)] for level in sorted(set(values))))
    signs = [(value > 0) - (value < 0) for value in values]
    record = "–".join(str(signs.count(sign)) for sign in (1, 0, -1))
    mean = settled(sum(values) / len(values))
    detail = f"{record} vs {row.baseline}" if n_units > 1 else f"vs {row.baseline}"
    return Cell(signed(mean, column.digits), detail=detail, value=mean)


def _tip(explorer: Explorer, notes: list[Note]) -> str:
    lines = [f"{explorer.units[note.unit].name}: {note.text}" for note in notes]
    more = len(lines) - _NOTES_IN_A_TIP
    return "\n".join(lines[:_NOTES_IN_A_TIP] + [f"And {more} more."] * (more > 0))
