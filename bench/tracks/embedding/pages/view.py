"""One collection's board, with the names and addresses that its pages share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bench.metrics.embedding.catalog import FAMILIES
from bench.report.community import COMMUNITY_BADGES
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Badge
from bench.report.page import records, slug
from bench.results.grouping import OWN_COLLECTION, study_of
from bench.results.load import TrackResults
from bench.tracks.embedding.board import EmbeddingBoard
from bench.tracks.embedding.pages.datasets import ScoredDataset, datasets_of
from bench.tracks.embedding.pages.methods import Method, methods_of


@dataclass(frozen=True)
class EmbeddingView:
    board: EmbeddingBoard
    results: TrackResults
    """Says which of the board's methods were contributed."""
    first: bool
    """The first collection's pages have the plain addresses."""

    @property
    def name(self) -> str:
        if self.board.collection == OWN_COLLECTION:
            return "Your own data"
        return f"{self.board.collection.replace('-', ' ').title()} collection"

    def url(self, section: str) -> str:
        return f"{section}/" if self.first else f"{section}/{slug(self.board.collection)}/"

    @cached_property
    def methods(self) -> dict[str, Method]:
        """By id, in the order of the leaderboard, the unranked last."""
        methods = methods_of(self.board.jobs, self.results)
        return {method: methods[method] for method in [*self.board.standings["method"], *methods]}

    @property
    def community_badges(self) -> list[Badge]:
        """The badges to explain under a table: both, if any of its rows was contributed."""
        shown = any(method.community for method in self.methods.values())
        return list(COMMUNITY_BADGES.values()) if shown else []

    @cached_property
    def datasets(self) -> dict[str, ScoredDataset]:
        return datasets_of(self.board)

    @property
    def n_studies(self) -> int:
        return len({study_of(dataset) for dataset in self.datasets})

    @cached_property
    def standings(self) -> dict[str, dict[str, Any]]:
        """The leaderboard's rows by method id, each with its `Method`, and None for no value."""
        return {
            row["method"]: row | {"method": self.methods[row["method"]]}
            for row in records(self.board.standings)
        }

    @property
    def leaders(self) -> list[dict[str, Any]]:
        """The standings of the methods that cover every dataset."""
        return [standing for standing in self.standings.values() if standing["position"]]

    @cached_property
    def scale(self) -> tuple[int, int]:
        """The ends of an axis that holds every aggregate rank, under any weights."""
        ranks = self.board.ranks[[*FAMILIES, "baseline_rank"]].to_numpy(float)
        return 1, int(np.ceil(np.nanmax(ranks, initial=2)))

    @property
    def layout(self) -> Layout:
        return Layout(self.methods, self.datasets)
