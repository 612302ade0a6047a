"""The models that belong on the board, and that nobody has run for it yet."""

from functools import cache
from pathlib import Path

import yaml

from bench.cards import Card
from bench.embedders.catalog import method_cards


class WantedCard(Card):
    paper: str
    code: str
    has_loader: bool = False
    """Whether `bench run embedding --method ID` runs it, given its weights."""


@cache
def wanted_cards() -> dict[str, WantedCard]:
    """By id: the methods that we haven't run on their weights, and models with no loader here."""
    listed = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    for card in method_cards().values():
        if card.weights and not card.weights.tried:
            fields = card.model_dump(include={"name", "paper", "code"})
            listed[card.id] = fields | {"has_loader": True}
    return {each: WantedCard(id=each, **listed[each]) for each in sorted(listed)}
