"""Which selectors a run tries, at which sizes, and how often."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bench.contributions.own_methods import choose_selector
from bench.embedders.routes.catalog import RouteCard, route_card
from bench.errors import BenchError
from bench.selectors.catalog import SelectorCard, selector_cards
from bench.tracks.atlas.ranking import own_sizes
from bench.tracks.atlas.scaling import BASELINES


@dataclass(frozen=True)
class Trial:
    """What one job tries: a selector's genes, integrated and mapped by one route."""

    selector: SelectorCard
    n_genes: int | None
    random_set: int | None
    """The seed of a random set."""
    route: RouteCard
    n_seeds: int
    all_metrics: bool
    repeat: int | None = None
    """From 1: which sample of the cells it is tried on, in place of them all."""

    @property
    def design(self) -> str | None:
        if self.repeat:
            return f"repeat {self.repeat}"
        return f"set {self.random_set}" if self.random_set else None


def choose_trials(
    selectors: Sequence[str] | None = None,
    routes: Sequence[str] | None = None,
    sizes: Sequence[int] | None = None,
    random_sets: int = 5,
    baseline_seeds: int = 5,
    all_metrics: bool = False,
) -> list[Trial]:
    """The baselines come first, asked for or not: nothing can be scaled without them."""
    chosen = {name: choose_selector(name) for name in selectors or selector_cards()}
    cards = selector_cards() | {card.id: card for card in chosen.values()}
    for name, card in chosen.items():
        if card.revision != cards[card.id].revision or card.parameters != cards[card.id].parameters:
            raise BenchError(
                f"{name} and another --method are both called {card.id!r}. Rename one."
            )
    asked = [
        (card.id, size)
        for card in chosen.values()
        for size in (sizes if sizes and card.takes_n else own_sizes(card))
    ]
    return [
        Trial(
            cards[method],
            size,
            random_set,
            route_card(route),
            baseline_seeds if (method, size) in BASELINES.items() else 1,
            all_metrics and (method, size) in asked,
        )
        for route in dict.fromkeys(routes or ["symphony"])
        for method, size in dict.fromkeys([*BASELINES.items(), *asked])
        for random_set in (range(1, random_sets + 1) if method == "random" else [None])
    ]


def with_repeats(trials: Sequence[Trial], repeats: int) -> list[Trial]:
    """The trials, and then each repeat's together, since those share their work on the counts.

    A repeat brings a seed and a random set of its own, so it needs only one of each.
    """
    return [*trials] + [
        replace(trial, repeat=repeat, random_set=None, n_seeds=1, all_metrics=False)
        for repeat in range(1, repeats + 1)
        for trial in trials
        if trial.random_set in (None, 1)
    ]
