"""A labelled scatter plot of methods, as the JSON that `scatter.js` draws with Plotly."""

from collections.abc import Sequence
from typing import NamedTuple

from bench.report.page import as_json


class ScatterAxis(NamedTuple):
    title: str
    log: bool = False
    reversed: bool = False


class Point(NamedTuple):
    name: str
    type: str
    x: float
    y: float
    comparable: bool
    """False for a mean over fewer datasets than the others': drawn hollow, and on no front."""
    remark: str = ""


def pareto_front(points: Sequence[Point]) -> list[Point]:
    """The comparable points that no other betters, from least x. Lower is better on both axes."""
    front: list[Point] = []
    for point in sorted((p for p in points if p.comparable), key=lambda p: (p.x, p.y)):
        if not front or point.y < front[-1].y or (point.x, point.y) == (front[-1].x, front[-1].y):
            front.append(point)
    return front


def scatter(
    points: Sequence[Point], x: ScatterAxis, y: ScatterAxis, front: Sequence[Point] = ()
) -> str:
    """The earlier a point comes, the likelier it is to get a label where space is short."""
    return as_json(
        {
            "x": x._asdict(),
            "y": y._asdict(),
            "points": [point._asdict() for point in points],
            "front": [point._asdict() for point in front],
        }
    )
