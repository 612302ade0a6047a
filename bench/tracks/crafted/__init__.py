"""The crafted track: which gene selectors show a signal that was planted in real counts."""

from pkgutil import resolve_name

from bench.track import Track

TRACK = Track(
    name="crafted",
    question="Which genes for a rare group?",
    summary="The same selectors, by how well they show a group of cells planted in real counts.",
    command="bench.tracks.crafted.command:crafted",
    metrics="bench.metrics.crafted.catalog:METRICS",
    terminal="bench.tracks.crafted.terminal:show_boards",
    pages="bench.tracks.crafted.pages.pages:site",
    settings="bench.tracks.crafted.board:difference_in_settings",
    runs_on=lambda card: card.id in resolve_name("bench.tracks.crafted.plans:published_plans")(),
)
