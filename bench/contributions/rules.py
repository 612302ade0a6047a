"""What a contribution to a track must hold. Reading this imports no scientific stack."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pkgutil import resolve_name

from bench.cards import Card
from bench.datasets.catalog import DatasetCard
from bench.metrics.cards import Metric
from bench.track import tracks


@dataclass(frozen=True)
class Rules:
    track: str
    protocol: int
    types: tuple[str, str]
    second_type_sees: str
    """What the second type is given and the first is not: a field of the card's `saw`."""
    method_type: Callable[[str, bool | None], str]
    """The type in the jobs table, from that on the card and whether the method saw the labels."""
    built_in: Callable[[], Mapping[str, Card]]
    fingerprint: Callable[[DatasetCard], str | None]
    """None if the dataset takes no contributions."""
    pinned: str
    """What a dataset's card must hold to take contributions, in words."""
    metrics: Mapping[str, Metric]
    seeds: tuple[int, ...]
    routes: tuple[str, ...]
    """The track's routes, if it has any. The first is the default."""
    is_undefined: Callable[[Metric, DatasetCard], bool | None]
    """Whether a metric has no value on a dataset. None if the dataset's card can't tell."""
    wide_tolerances: Mapping[str, float]
    """By metric, how far a score from another machine may differ."""
    entry: str
    """`module:name` of its kind of `Entry`."""
    placing: str
    """`module:name` of its `Placing`."""
    lists_genes: bool = False
    """Whether the contribution holds what was scored, so that nothing need be downloaded."""
    audits_labels: bool = False
    """Whether its entries have an `audit`."""
    label_controls: tuple[str, ...] = ()
    """The built-in methods that are given the labels, though their type doesn't say so."""
    contradictions: Callable[[Mapping[str, float]], Iterable[str]] = lambda values: ()
    """Why one seed's values, by metric, can't occur together."""

    @property
    def label_type(self) -> str:
        """In the jobs table, the type of a method that saw the labels."""
        return self.method_type(self.types[1], True)


def rules_by_track() -> dict[str, Rules]:
    """Of the tracks that take contributions."""
    return {t.name: resolve_name(t.contribution) for t in tracks().values() if t.contribution}
