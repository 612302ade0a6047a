"""What the `figure` macro shows, and how this track's numbers are shaded."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES
from bench.ranking.families import AGGREGATE
from bench.report.heatmap import DEEPEST, Heatmap, shades
from bench.report.plot import Plot
from bench.report.wording import number
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.ranking import OVERALL

SHOWN_SCORES = pd.Index([OVERALL, *CATEGORIES], name="score")
SHOWN_RANKS = pd.Index([AGGREGATE, *CATEGORIES], name="score")

whole_number = partial(number, digits=0)
one_decimal = partial(number, digits=1)
three_decimals = partial(number, digits=3)


@dataclass(frozen=True)
class Figure:
    title: str
    note: str
    panels: dict[str, Heatmap] = field(default_factory=dict)
    """The reader chooses one by its name."""
    plots: dict[str, Plot] = field(default_factory=dict)
    dense: bool = False
    """For a square matrix, whose headings are turned to fit."""


def up_to(full: float) -> Callable[[np.ndarray], np.ndarray]:
    """Shades that stop deepening at `full`, so that no outlier pales the rest. Orange below 0."""
    return lambda values: np.round(np.clip(values / full, -1, 1) * DEEPEST) + 0.0


def by_rank(values: np.ndarray) -> np.ndarray:
    """Shades for ranks: within each column, the lowest is the deepest."""
    return np.apply_along_axis(shades, 0, -values)


def among(board: RouteBoard) -> Callable[[np.ndarray], np.ndarray]:
    """Shades for ranks: blue in the better half of the board's field, and orange in the worse."""
    middle = (len(board.contest.field) + 1) / 2
    return lambda ranks: up_to(middle * 2 / 3)(middle - ranks)


def unshaded(values: np.ndarray) -> np.ndarray:
    return np.full(values.shape, np.nan)


def mean_scores(table: pd.DataFrame, by: str) -> pd.DataFrame:
    return table.groupby(by)[list(SHOWN_SCORES)].mean().reindex(columns=SHOWN_SCORES)
