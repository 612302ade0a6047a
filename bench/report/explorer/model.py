"""What a track tells the explorer. Every matrix is rows × units, with NaN for no value."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from bench.report.headline import Headline


class Badge(NamedTuple):
    name: str
    meaning: str


@dataclass(frozen=True)
class Row:
    """Something that is compared: a method."""

    id: str
    name: str
    url: str
    type: str
    """Rows are filtered by it."""
    ranked: bool = True
    badges: tuple[Badge, ...] = ()
    baseline: str = ""
    """The name of what a `lead` column compares it with, if anything."""
    in_field: bool = True
    """Whether it is in the board's `field_of`. If not, it has a position in no view."""


@dataclass(frozen=True)
class Unit:
    """Something that is averaged over: a dataset or a design."""

    id: str
    name: str
    url: str
    about: str = ""
    warning: str = ""
    one_fit: bool = False
    """Its values rest on one fit, so on its own it gives no positions."""


class Note(NamedTuple):
    """A remark on one value, or why there is none."""

    unit: int
    text: str
    failed: bool


@dataclass(frozen=True)
class Group:
    """A heading over columns. One with a weight gets a slider, which re-weights its `values`."""

    id: str
    name: str
    definition: str = ""
    hue: int | None = None
    """Which of the stylesheet's hues shades its columns, if any."""
    weight: float | None = None
    values: np.ndarray | None = None


@dataclass(frozen=True)
class Column:
    """The mean of `values` over the chosen units, unless `kind` says otherwise.

    The one `headline` column gives rows their position, and is the weighted mean of the groups.
    A `lead` is the headline's margin over the row's baseline. `coverage` counts its values, and
    `text` lists the `levels` that they index.
    """

    id: str
    label: str
    group: Group
    definition: str
    values: np.ndarray
    kind: Literal["mean", "headline", "lead", "coverage", "text"] = "mean"
    better: Literal["high", "low"] = "high"
    digits: int = 3
    layer: str = ""
    """Shown only when the reader chooses this layer; always, if empty."""
    notes: dict[int, list[Note]] = field(default_factory=dict)
    """By row."""
    levels: tuple[str, ...] = ()
    label_for_one: str = ""
    """Its label when one unit is chosen, if that differs."""
    remark: str = ""
    """A word under the label."""


class Uncertainty(NamedTuple):
    """Intervals of a row's headline and lead, the lead's verdict, its tier. Any may be None."""

    low: float | None = None
    high: float | None = None
    lead_low: float | None = None
    lead_high: float | None = None
    verdict: str | None = None
    tier: int | None = None


@dataclass(frozen=True)
class Preset:
    """A choice of units whose intervals have been computed."""

    id: str
    name: str
    units: list[int]
    uncertainty: list[Uncertainty]
    """By row."""
    headline: Headline | None = None
    combines: tuple[str, ...] = ()
    """The ids of other presets. It has no button, and is chosen by pressing all of theirs."""


@dataclass(frozen=True)
class Explorer:
    name: str
    """Starts the name of a downloaded file."""
    unit: str
    """What a unit is called, in the singular."""
    rows: list[Row]
    units: list[Unit]
    columns: list[Column]
    presets: list[Preset]
    """The first holds every unit, and is the published ranking."""
    scale: tuple[float, float]
    """The ends of the axis on which the headline is drawn."""
    layers: dict[str, str] = field(default_factory=lambda: {"raw": "Raw values", "ranks": "Ranks"})
    """Names by id, the default first."""
    failure: str = "ranks last"
    """What becomes of a row where it failed."""

    @property
    def headline(self) -> Column:
        return next(column for column in self.columns if column.kind == "headline")

    @property
    def weighted(self) -> list[Group]:
        groups = {column.group.id: column.group for column in self.columns}
        return [group for group in groups.values() if group.weight is not None]


def listed(values: np.ndarray | pd.DataFrame) -> list:
    """Nested lists, with None for a missing value."""
    return np.where(pd.isna(values), np.array(None), values).tolist()
