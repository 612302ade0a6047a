"""The embedding track: zero-shot and integration methods, on thirteen metrics."""

from bench.track import Track

TRACK = Track(
    name="embedding",
    question="Which embedding?",
    summary="Zero-shot and integration methods, by how well they keep cell types apart and mix "
    "batches.",
    command="bench.tracks.embedding.command:embedding",
    metrics="bench.metrics.embedding.catalog:METRICS",
    families="bench.metrics.embedding.catalog:FAMILIES",
    terminal="bench.tracks.embedding.terminal:show_boards",
    pages="bench.tracks.embedding.pages.pages:site",
    contribution="bench.tracks.embedding.contribution:RULES",
)
