"""What a contributed embedding must hold."""

from collections.abc import Iterator, Mapping

from bench.contributions.rules import Rules
from bench.embedders.catalog import method_cards
from bench.metrics.embedding.catalog import METRICS
from bench.tracks.embedding import protocol

# Enough for values that were rounded to two decimals.
_ROUNDING = 0.011


def _contradictions(values: Mapping[str, float]) -> Iterator[str]:
    """The five cluster metrics describe one clustering, which ties them to each other."""
    if not values.keys() >= {"ARI", "NMI", "HOM", "COM", "FMI"}:
        return
    homogeneity, completeness = values["HOM"], values["COM"]
    harmonic_mean = 2 * homogeneity * completeness / (homogeneity + completeness or 1)
    if abs(values["NMI"] - harmonic_mean) > _ROUNDING:
        yield "NMI is always the harmonic mean of HOM and COM"
    if values["ARI"] > values["FMI"] + _ROUNDING:
        yield "ARI is never above FMI"
    agreements = [values["ARI"], values["NMI"], values["FMI"]]
    if max(agreements) >= 1 and min(agreements) < 0.9:
        yield "if one of ARI, NMI and FMI is 1, the clusters are the cell types, and all three are"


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
    audits_labels=True,
    label_controls=("control-shuffled",),
    contradictions=_contradictions,
)
