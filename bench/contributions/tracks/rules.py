"""What a contribution to each track must hold. Reading this imports no scientific stack."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bench.cards import Card
from bench.datasets.catalog import DatasetCard
from bench.embedders.catalog import method_cards
from bench.embedders.routes.catalog import route_cards
from bench.metrics.atlas import catalog as atlas_metrics
from bench.metrics.cards import Metric
from bench.metrics.embedding.catalog import METRICS
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas import protocol as atlas
from bench.tracks.embedding import protocol as embedding


@dataclass(frozen=True)
class Rules:
    track: str
    protocol: int
    types: tuple[str, str]
    second_type_sees: str
    """What sets the two apart: a field of the card's `saw`."""
    built_in: Callable[[], Mapping[str, Card]]
    fingerprint: Callable[[DatasetCard], str | None]
    """None if the dataset takes no contributions."""
    pinned: str
    """What a dataset's card needs for that."""
    metrics: Mapping[str, Metric]
    seeds: tuple[int, ...]
    routes: tuple[str, ...]
    """The default first, if the track has any."""
    is_undefined: Callable[[Metric, DatasetCard], bool | None]
    """None where the card can't tell."""
    wide_tolerances: Mapping[str, float]
    """For scores from another machine."""
    entry: str
    """`module:name` of its kind of `Entry`."""
    lists_genes: bool = False
    """Whether the contribution holds what was scored, so that nothing need be downloaded."""


EMBEDDING = Rules(
    track=embedding.TRACK,
    protocol=embedding.PROTOCOL_VERSION,
    types=("zero-shot", "integration"),
    second_type_sees="batches",
    built_in=method_cards,
    fingerprint=lambda dataset: dataset.fingerprint,
    pinned="a fingerprint",
    metrics=METRICS,
    seeds=embedding.SEEDS,
    routes=(),
    is_undefined=lambda metric, dataset: metric.family == "batch" and dataset.batches == 1,
    # Another machine may break a near-tie between neighbours the other way. That can flip a vote
    # or a test, and sends Leiden down another path, as another seed would.
    wide_tolerances={"kBET": 0.02, "Acc@kNN": 0.02}
    | {metric.id: 0.1 for metric in METRICS.values() if metric.family == "clustering"},
    entry="bench.tracks.embedding.submission:Embedding",
)

ATLAS = Rules(
    track=atlas.TRACK,
    protocol=atlas.PROTOCOL_VERSION,
    types=("unsupervised", "supervised"),
    second_type_sees="labels",
    built_in=selector_cards,
    fingerprint=lambda dataset: (
        atlas.split_fingerprint(dataset.fingerprint, dataset.split)
        if dataset.fingerprint and dataset.split
        else None
    ),
    pinned="a fingerprint and a split",
    metrics={metric: atlas_metrics.METRICS[metric] for metric in atlas_metrics.SCORED},
    seeds=(atlas.BENCHMARK_SEED,),
    routes=tuple(dict.fromkeys(["symphony", *route_cards()])),
    # A false claim gains nothing: it leaves the row without an overall score.
    is_undefined=lambda metric, dataset: None,
    # The route is trained again, and rounding can send it where another seed would.
    wide_tolerances=dict.fromkeys(atlas_metrics.SCORED, 0.3),
    entry="bench.tracks.atlas.submission:GeneList",
    lists_genes=True,
)

RULES = {rules.track: rules for rules in (EMBEDDING, ATLAS)}
