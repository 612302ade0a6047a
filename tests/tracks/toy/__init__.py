"""A toy track: which statistic of a cell's counts differs most between cell types?"""

from bench.track import Track

TRACK = Track(
    name="toy",
    question="Which statistic tells cell types apart?",
    summary="A cell's counts in all, or its genes detected.",
    command="bench.tracks.toy.command:toy",
    metrics="bench.tracks.toy.metrics:METRICS",
    families="bench.tracks.toy.metrics:FAMILIES",
)
