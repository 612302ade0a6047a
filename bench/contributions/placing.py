"""Where a track can rank a contribution, and how it tells where one stands."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from bench.contributions.rules import rules_by_track
from bench.contributions.scores import Field
from bench.results.load import TrackResults
from bench.terminal.output import say

Places = dict[str, dict[str, str]]
"""In words, by the board's heading and the method."""


def _show_places(results: TrackResults, method: str) -> None:
    placing = placing_of(results.track)
    say(placing.legend)
    for heading, places in placing.places(results).items():
        if method in places:
            say(f"  {heading}: {places[method]}")


@dataclass(frozen=True)
class Placing:
    open_fields: Callable[[TrackResults], set[Field]]
    """The datasets and routes on which the published results can rank a newcomer."""
    places: Callable[[TrackResults], Places]
    """The place of every method that a contribution can move."""
    legend: str
    """How to read a place."""
    show: Callable[[TrackResults, str], None] = _show_places
    """Prints where one method stands."""


def placing_of(track: str) -> Placing:
    return resolve_name(rules_by_track()[track].placing)
