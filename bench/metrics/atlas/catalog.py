"""What each atlas metric means. Reading this imports none of the code that computes them.

Ids are those of Zappia et al. 2025, but for the five that the embedding track defines otherwise:
their iLISI, cLISI and kBET are `graph-…` here, and their ARI and NMI are `best-…`.
"""

from pathlib import Path

import yaml

from bench.metrics.cards import Family, Metric


class AtlasMetric(Metric):
    """Its `family` is a category, and its raw values lie in [0, 1]."""

    why_unscored: str = ""
    """Why the paper leaves it out of the scores."""


_CARDS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
_SHARES = sum(card["weight"] for card in _CARDS["categories"].values())

CATEGORIES = {
    id: Family(id=id, **card | {"weight": card["weight"] / _SHARES})
    for id, card in _CARDS["categories"].items()
}
METRICS = {
    id: AtlasMetric(id=id, scored="why_unscored" not in card, **card)
    for id, card in _CARDS["metrics"].items()
}
SCORED = tuple(metric.id for metric in METRICS.values() if metric.scored)
