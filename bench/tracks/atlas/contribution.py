"""What a contributed gene selector must hold."""

from bench.contributions.rules import Rules
from bench.embedders.routes.catalog import route_cards
from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas import protocol

RULES = Rules(
    track=protocol.TRACK,
    protocol=protocol.PROTOCOL_VERSION,
    types=("unsupervised", "supervised"),
    second_type_sees="labels",
    # A built-in selector has its family there.
    method_type=lambda kind, saw_labels: kind if kind == "supervised" else "community",
    built_in=selector_cards,
    fingerprint=lambda dataset: (
        protocol.split_fingerprint(dataset.fingerprint, dataset.split)
        if dataset.fingerprint and dataset.split
        else None
    ),
    pinned="a fingerprint and a split",
    metrics={metric: METRICS[metric] for metric in SCORED},
    seeds=(protocol.BENCHMARK_SEED,),
    routes=tuple(dict.fromkeys(["symphony", *route_cards()])),
    # A false claim gains nothing: the row ranks last on that metric.
    is_undefined=lambda metric, dataset: None,
    # The route is trained again, and rounding can send it where another seed would.
    wide_tolerances=dict.fromkeys(SCORED, 0.3),
    entry="bench.tracks.atlas.submission:GeneList",
    placing="bench.tracks.atlas.placing:PLACING",
    lists_genes=True,
)
