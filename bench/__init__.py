"""Cellboard: a benchmark and leaderboard for single-cell RNA-seq methods."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bench.datasets.load import load_dataset
    from bench.tracks.embedding.api import embed
    from bench.tracks.embedding.comparison.compare import compare
    from bench.tracks.embedding.pages.notebook import plot
    from bench.tracks.embedding.ranking import rank
    from bench.tracks.embedding.scib_table import scib_scores
    from bench.tracks.embedding.scoring import score
    from bench.tracks.selection import select_genes

__all__ = [
    "compare",
    "embed",
    "load_dataset",
    "plot",
    "rank",
    "scib_scores",
    "score",
    "select_genes",
]

# Imported on first use, so that the command line and the site start without the scientific stack.
_MODULES = {
    "compare": "bench.tracks.embedding.comparison.compare",
    "embed": "bench.tracks.embedding.api",
    "load_dataset": "bench.datasets.load",
    "plot": "bench.tracks.embedding.pages.notebook",
    "rank": "bench.tracks.embedding.ranking",
    "scib_scores": "bench.tracks.embedding.scib_table",
    "score": "bench.tracks.embedding.scoring",
    "select_genes": "bench.tracks.selection",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
