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
    """Those behind it, if not just the board's."""
    cautions: Sequence[str] = ()


@dataclass(frozen=True)
class Analysis:
    id: str
    title: str
    question: str
    needs: str
    """What a folder must hold, as the end of a sentence."""
    options: str
    """Those of `bench run atlas` that make it."""
    show: Callable[[AtlasView, RouteBoard], Shown | None]
    """None where the board lacks the runs."""
    once: bool = False
    """Whether the first route that has it is enough."""
    datasets: tuple[str, ...] = ()
    """Those to run, if it needs particular ones."""
