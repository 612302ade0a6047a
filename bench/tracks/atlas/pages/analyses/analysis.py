"""What every analysis is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.figure import Figure
from bench.tracks.atlas.pages.view import AtlasView

SIZE_GRID = " ".join(f"-n {n}" for n in (100, 200, 500, 1000, 2000, 5000, 10_000, 15_000))


class Shown(NamedTuple):
    datasets: Sequence[str]
    figures: list[Figure]
    routes: Sequence[str] = ()
    """The routes that the figures compare. Empty if they show only the board's own."""
    cautions: Sequence[str] = ()


@dataclass(frozen=True)
class Analysis:
    id: str
    title: str
    question: str
    needs: str
    """What a folder must hold, as the end of a sentence."""
    options: str
    """The options of `bench run atlas` that give the results it needs."""
    show: Callable[[AtlasView, RouteBoard], Shown | None]
    """None where the board lacks the runs."""
    once: bool = False
    """Whether it is the same along every route, and so is shown for the first only."""
    datasets: tuple[str, ...] = ()
    """The datasets that it needs, if not just any will do."""
