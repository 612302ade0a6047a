"""The routes' cards. Reading them imports none of the routes.

A route's functions get cells with all the prepared genes, and the selection in `var["selected"]`.
"""

from functools import cache
from pathlib import Path

from bench.cards import read_cards
from bench.embedders.catalog import MethodCard
from bench.errors import known


class RouteCard(MethodCard):
    """`function` integrates the reference. It takes a `seed`, and never meets the query."""

    map_query: str
    """`module:name` of a function (reference, its `Embedding`, query) → the query's `Embedding`."""
    reconstruct: str | None = None
    """`module:name` of a function that embeds the query, given the reference and its fit."""


@cache
def route_cards() -> dict[str, RouteCard]:
    return read_cards(Path(__file__).with_name("cards"), RouteCard)


def route_card(route_id: str) -> RouteCard:
    return route_cards()[known("route", route_id, route_cards())]
