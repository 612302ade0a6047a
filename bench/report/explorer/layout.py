"""Lays a track's long tables out as the explorer's rows × units."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.report.explorer.model import Note, Preset, Uncertainty, listed
from bench.report.headline import Headline


@dataclass(frozen=True)
class Layout:
    """
    >>> table = pd.DataFrame({"method": ["a", "b"], "dataset": "lung", "value": [1, 2]})
    >>> Layout(["a"], ["skin", "lung"]).matrix(table, "value")
    array([[nan,  1.]])
    """

    rows: Collection[str]
    units: Collection[str]
    keys: tuple[str, str] = ("method", "dataset")
    """The columns that hold those ids. A table's rows that have other ids are passed over."""

    def matrix(self, table: pd.DataFrame, column: str) -> np.ndarray:
        table, rows, units = self._locate(table)
        matrix = np.full((len(self.rows), len(self.units)), np.nan)
        matrix[rows, units] = table[column].astype(float)
        return matrix

    def notes(self, table: pd.DataFrame) -> dict[int, list[Note]]:
        """By row, from each `status` that isn't ok, and each `note`."""
        table = table.fillna({"note": ""})
        table, rows, units = self._locate(table[table["status"].ne("ok") | table["note"].ne("")])
        notes = defaultdict(list)
        for row, unit, own in zip(rows, units, table.itertuples(), strict=True):
            text = own.note if own.status == "ok" else f"{own.status}. {own.note}".strip()
            notes[int(row)].append(Note(int(unit), text, own.status == "failed"))
        return {row: sorted(own) for row, own in notes.items()}

    def preset(
        self,
        id: str,
        name: str,
        units: Collection[str],
        standings: pd.DataFrame,
        headline: Headline | None = None,
        combines: tuple[str, ...] = (),
    ) -> Preset:
        """`standings` over these units are indexed by row, with any columns of `Uncertainty`."""
        known = standings.reindex(list(self.rows), columns=list(Uncertainty._fields))
        uncertainty = [Uncertainty(*row) for row in listed(known.astype({"tier": float}))]
        chosen = sorted(map(list(self.units).index, units))
        return Preset(id, name, chosen, uncertainty, headline, combines)

    def _locate(self, table: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
        rows = pd.Index(list(self.rows)).get_indexer(table[self.keys[0]])
        units = pd.Index(list(self.units)).get_indexer(table[self.keys[1]])
        shown = (rows >= 0) & (units >= 0)
        return table[shown], rows[shown], units[shown]
