"""Which selectors a run tries, at which sizes, and how often."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench.embedders.routes.catalog import RouteCard
from bench.selectors.catalog import SelectorCard, selector_card
from bench.tracks.atlas.ranking import own_sizes
from bench.tracks.atlas.scaling import BASELINES


@dataclass(frozen=True)
class Trial:
    """One set of genes, taken along one route."""

    selector: SelectorCard
    n_genes: int | None
    random_set: int | None
    """The seed of a random set."""
    route: RouteCard
    n_seeds: int
    all_metrics: bool

    @property
    def design(self) -> str | None:
        return f"set {self.random_set}" if self.random_set else None


@dataclass(frozen=True)
class Plan:
    selectors: Sequence[SelectorCard]
    routes: Sequence[RouteCard]
    sizes: Sequence[int] = ()
    """In place of each selector's own, for those that take a number."""
    random_sets: int = 5
    baseline_seeds: int = 5
    all_metrics: bool = False

    def trials(self) -> Iterator[Trial]:
        """The baselines come first, asked for or not: nothing can be scaled without them."""
        asked = [(card.id, size) for card in self.selectors for size in self._sizes(card)]
        for route in self.routes:
            for method, size in dict.fromkeys([*BASELINES.items(), *asked]):
                for random_set in range(1, self.random_sets + 1) if method == "random" else [None]:
                    yield Trial(
                        selector_card(method),
                        size,
                        random_set,
                        route,
                        self.baseline_seeds if (method, size) in BASELINES.items() else 1,
                        self.all_metrics and (method, size) in asked,
                    )

    def _sizes(self, card: SelectorCard) -> Sequence[int | None]:
        return self.sizes if self.sizes and card.takes_n else own_sizes(card.id)
