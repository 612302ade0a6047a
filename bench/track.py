"""What a track is. Shared code finds the tracks here, and names none of them.

A track's card names its parts as `module:name`, so that each is imported only when it is used:
`bench --help` needs no tables, and the site needs no scorer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from bench.datasets.catalog import DatasetCard
    from bench.metrics.cards import Family
    from bench.report.page import TrackSite
    from bench.results.load import TrackResults


@dataclass(frozen=True)
class Track:
    name: str
    question: str
    """What it answers: its heading on the home page."""
    summary: str
    """What it compares, and how. HTML."""
    command: str
    """The function behind `bench run NAME`."""
    metrics: str
    """Its metrics' cards, by id."""
    families: str | None = None
    """The cards of the families in which its metrics are averaged, by id."""
    terminal: str = "bench.report.plain:show_boards"
    """The function behind `show_boards`."""
    pages: str = "bench.report.plain:site"
    """The function behind `site`."""
    contribution: str | None = None
    """Its `Rules`, if it takes contributions."""
    runs_on: Callable[[DatasetCard], bool] = lambda card: True
    """Whether it runs a dataset with no further option."""
    settings: str | None = None
    """The function behind `difference_in`, if jobs on one dataset can fail to compare."""

    def show_boards(self, results: TrackResults) -> list[pd.DataFrame]:
        """Print its boards, and return their standings for `bench rank --out`."""
        return resolve_name(self.terminal)(results)

    def site(self, results: TrackResults) -> TrackSite:
        return resolve_name(self.pages)(results)

    def difference_in(self, parameters: Iterable[str]) -> str | None:
        """What keeps jobs with these JSON parameters from being ranked together, if anything."""
        return resolve_name(self.settings)(parameters) if self.settings else None

    def metric_cards(self) -> Mapping[str, Any]:
        return resolve_name(self.metrics)

    def family_cards(self) -> Mapping[str, Family]:
        return resolve_name(self.families) if self.families else {}


@cache
def tracks() -> dict[str, Track]:
    """By name, in the order of `bench/tracks/__init__.py`."""
    names = resolve_name("bench.tracks:NAMES")
    return {name: resolve_name(f"bench.tracks.{name}:TRACK") for name in names}
