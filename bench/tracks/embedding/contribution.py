"""What a contributed embedding must hold."""

from bench.contributions.rules import Rules
from bench.embedders.catalog import method_cards
from bench.metrics.embedding.catalog import METRICS
from bench.tracks.embedding import protocol

RULES = Rules(
    track=protocol.TRACK,
    protocol=protocol.PROTOCOL_VERSION,
    types=("zero-shot", "integration"),
    second_type_sees="batches",
    method_type=lambda kind, saw_labels: "sees-labels" if saw_labels else kind,
    built_in=method_cards,
    fingerprint=lambda dataset: dataset.fingerprint,
    pinned="a fingerprint",
    metrics=METRICS,
    seeds=protocol.SEEDS,
    routes=(),
    is_undefined=lambda metric, dataset: metric.family == "batch" and dataset.batches == 1,
    # Another machine may break a near-tie between neighbours the other way. That can flip a vote
    # or a test, and sends Leiden down another path, as another seed would.
    wide_tolerances={"kBET": 0.02, "Acc@kNN": 0.02}
    | {metric.id: 0.1 for metric in METRICS.values() if metric.family == "clustering"},
    entry="bench.tracks.embedding.submission:SubmittedEmbedding",
    placing="bench.tracks.embedding.placing:PLACING",
)
