"""How numbers, names and verdicts are written."""

from math import isnan
from typing import NamedTuple

from bench.datasets.catalog import dataset_cards
from bench.embedders.routes.catalog import route_cards

DASH = "–"

VERDICTS = {
    "better": "real lead",
    "worse": "clearly behind",
    "unclear": "no clear gap",
    "too few": "too few studies",
}


def number(value: float | None, digits: int = 2) -> str:
    if value is None or isnan(value):
        return DASH
    return f"{value:z,.{digits}f}".replace("-", "−")


def signed(value: float, digits: int = 2) -> str:
    return ("+" if round(value, digits) > 0 else "") + number(value, digits)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (20, 400, 9000)]
    ['1 min', '7 min', '2.5 h']
    """
    return f"{max(1, seconds / 60):.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def standing(tier: int | None, would_be: int | None) -> str:
    """What is said beside a row's position, or in place of one."""
    if would_be:
        return f"would be no. {would_be:.0f}"
    return "" if not tier else "top tier" if tier == 1 else f"tier {tier:.0f}"


def dataset_name(dataset: str) -> str:
    card = dataset_cards().get(dataset)
    return card.name if card else dataset


def route_name(route: str) -> str:
    card = route_cards().get(route)
    return card.name if card else route


class Evidence(NamedTuple):
    """How one of a paper's findings fares in our tables, for the `findings` macro."""

    checks: list[bool]
    """Whether each part of the finding holds."""
    text: str

    @property
    def verdict(self) -> str:
        return "agrees" if all(self.checks) else "partly" if any(self.checks) else "differs"
