"""How a metric and its family are described, in any track."""

from bench.cards import Card


class Family(Card):
    weight: float
    """Its share of the aggregate rank."""
    description: str


class Metric(Card):
    """Higher is better. The id is also the short name."""

    family: str
    description: str
    weakness: str
    low: float = 0.0
    high: float = 1.0
    scored: bool = True
    seeded: bool = False
    """Whether the seed changes its value."""
    per_label: bool = False
