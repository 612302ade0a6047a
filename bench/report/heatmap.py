"""Shades of table cells, and a table of shaded numbers for the template of the same name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

DEEPEST = 8


class Heading(NamedTuple):
    name: str
    url: str = ""
    detail: str = ""
    tip: str = ""


class Square(NamedTuple):
    text: str
    state: str = ""
    """Its CSS classes."""
    tip: str = ""


@dataclass(frozen=True)
class Heatmap:
    corner: str
    """What the rows are."""
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    squares: list[list[Square]]


def squares(
    values: np.ndarray, levels: np.ndarray, write: Callable[[float], str]
) -> list[list[Square]]:
    """A matrix's values, written out and shaded. Negative levels take the hue of a loss."""

    def square(value: float, level: float) -> Square:
        if level >= 0:
            return Square(write(value), f"s{level:.0f}")
        if level < 0:
            return Square(write(value), f"s{-level:.0f} loss")
        return Square(write(value), "undefined" if np.isnan(value) else "")

    return [list(map(square, *row)) for row in zip(values.tolist(), levels.tolist(), strict=True)]


def shades(goodness: np.ndarray) -> np.ndarray:
    """A level for each value, from 0 at the least to `DEEPEST` at the greatest; NaN for none."""
    known = goodness[~np.isnan(goodness)]
    if known.size == 0 or known.min() == known.max():
        return np.full(goodness.shape, np.nan)
    return np.floor((goodness - known.min()) / (known.max() - known.min()) * DEEPEST + 0.5)
