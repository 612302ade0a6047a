"""The atlas track: gene selectors, judged by integration and query mapping."""

from bench.track import Track

TRACK = Track(
    name="atlas",
    question="Which genes for an atlas?",
    summary='<a href="selector/">Gene selectors</a>, by how well a reference integrates and a '
    "query maps onto it.",
    command="bench.tracks.atlas.command:atlas",
    metrics="bench.metrics.atlas.catalog:METRICS",
    families="bench.metrics.atlas.catalog:CATEGORIES",
    terminal="bench.tracks.atlas.terminal:show_boards",
    pages="bench.tracks.atlas.pages.pages:site",
    contribution="bench.tracks.atlas.contribution:RULES",
    runs_on=lambda card: bool(card.split),
)
