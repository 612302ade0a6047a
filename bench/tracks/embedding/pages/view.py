"""One collection's board, with the names and addresses that its pages share."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from bench.metrics.embedding.catalog import FAMILIES
from bench.report.community import COMMUNITY_BADGES
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Badge
from bench.report.headline import Headline
from bench.report.page import records, slug
from bench.results.grouping import OWN_COLLECTION, study_of
from bench.results.load import TrackResults
from bench.tracks.embedding.board import EmbeddingBoard
from bench.tracks.embedding.comparison.tables import standing_text
from bench.tracks.embedding.pages.datasets import ScoredDataset, datasets_of
from bench.tracks.embedding.pages.methods import Method, methods_of
from bench.tracks.embedding.selections import Selection


class ShownRanking(NamedTuple):
    """One of a board's `rankings`."""

    selection: Selection
    headline: Headline
    standings: dict[str, dict[str, Any]]
    """Its rows by method id, each with its `Method`, and None for no value."""

    @property
    def placed(self) -> list[dict[str, Any]]:
        return [standing for standing in self.standings.values() if standing["position"]]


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
        methods = methods_of(self.board.jobs, self.results, self.board.field)
        return {method: methods[method] for method in [*self.board.standings["method"], *methods]}

    @property
    def community_badges(self) -> list[Badge]:
        """Those that its rows have, to explain under a table."""
        shown = {badge for method in self.methods.values() for badge in method.badges}
        return [badge for badge in COMMUNITY_BADGES.values() if badge in shown]

    @property
    def flagged(self) -> list[Method]:
        return [method for method in self.methods.values() if method.id in self.results.flagged]

    @cached_property
    def datasets(self) -> dict[str, ScoredDataset]:
        return datasets_of(self.board)

    @property
    def n_studies(self) -> int:
        return len({study_of(dataset) for dataset in self.datasets})

    @cached_property
    def rankings(self) -> list[ShownRanking]:
        return list(map(self._shown, self.board.rankings))

    @property
    def questions(self) -> list[ShownRanking]:
        return self.rankings[: len(self.board.questions)]

    @property
    def standings(self) -> dict[str, dict[str, Any]]:
        """Over all tissues."""
        return self.rankings[-1].standings if self.rankings else {}

    def verdict_rows(self, dataset: str) -> list[dict[str, Any]]:
        """The standings on one of a user's datasets, each with its `Method` and a `text`."""
        verdict = self.board.verdicts[dataset]
        texts = [standing_text(verdict, row) for row in verdict.standings.itertuples()]
        rows = records(verdict.standings.assign(text=texts))
        return [row | {"method": self.methods[row["method"]]} for row in rows]

    def _shown(self, selection: Selection) -> ShownRanking:
        rows = {
            row["method"]: row | {"method": self.methods[row["method"]]}
            for row in records(selection.standings)
        }
        return ShownRanking(selection, self.board.headline(selection, self.results), rows)

    @cached_property
    def scale(self) -> tuple[int, int]:
        """The ends of an axis that holds every aggregate rank, under any weights."""
        ranks = self.board.ranks[list(FAMILIES)].to_numpy(float)
        return 1, int(np.ceil(np.nanmax(ranks, initial=2)))

    @property
    def layout(self) -> Layout:
        return Layout(self.methods, self.datasets)
