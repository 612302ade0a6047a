"""One collection's embedding results, ranked: all that the terminal and the site show."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import pandas as pd

from bench.ranking.words import listed
from bench.report.headline import Headline, headline
from bench.results.grouping import OWN_COLLECTION, of_datasets
from bench.results.load import Tables, TrackResults, by_collection
from bench.tracks.embedding.comparison.verdict import RANKED, Verdict
from bench.tracks.embedding.ranking import dataset_ranks, mean_over_seeds, with_batches
from bench.tracks.embedding.selections import Selection, presets, questions

ON_YOUR_DATA = "bench run embedding --dataset FILE --label KEY"

_TABLES = ("scores", "repeats", "jobs", "labels", "maps", "composition")


@dataclass(frozen=True)
class EmbeddingBoard:
    """The stored tables of one collection, and what follows from them."""

    collection: str
    scores: pd.DataFrame
    repeats: pd.DataFrame
    jobs: pd.DataFrame
    labels: pd.DataFrame
    maps: pd.DataFrame
    composition: pd.DataFrame
    unverified: Collection[str] = ()

    def only(self, dataset: str) -> Self:
        tables: dict = {name: of_datasets(getattr(self, name), [dataset]) for name in _TABLES}
        return replace(self, **tables)

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.jobs["method"], self.jobs["method_name"], strict=True))

    @cached_property
    def values(self) -> pd.DataFrame:
        """Raw values, averaged over seeds, of ranked and unranked methods alike."""
        return mean_over_seeds(self.scores.merge(self.jobs[["job", "method_type"]], on="job"))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return dataset_ranks(self.values, self.unverified)

    @cached_property
    def field(self) -> set[str]:
        return set(self.ranks["method"][self.ranks["in_field"]])

    @cached_property
    def overall(self) -> Selection:
        return Selection("all", "All tissues", self.ranks)

    @property
    def standings(self) -> pd.DataFrame:
        return self.overall.standings

    @cached_property
    def questions(self) -> list[Selection]:
        return questions(self.ranks)

    @property
    def rankings(self) -> list[Selection]:
        """The questions, and the mean over all tissues where that is another ranking."""
        return self.questions + [self.overall] * (len(self.questions) > 1)

    @cached_property
    def presets(self) -> list[Selection]:
        return list(presets(self.ranks, self.questions))

    @cached_property
    def verdicts(self) -> dict[str, Verdict]:
        """By dataset, for a user's own."""
        own = sorted(set(self.jobs["dataset"])) if self.collection == OWN_COLLECTION else []
        return {dataset: self.verdict(dataset) for dataset in own}

    def verdict(self, dataset: str) -> Verdict:
        values, repeats = (of_datasets(table, [dataset]) for table in (self.values, self.repeats))
        return Verdict(values, repeats, names=self.names)

    def for_a_verdict(self, dataset: str) -> str:
        """What to do, if a user's dataset has no verdict for want of repeats."""
        roles = self.verdicts[dataset].roles
        ranked = set(roles.index[roles == RANKED])
        lacking = ranked - set(of_datasets(self.repeats, [dataset])["method"])
        if len(ranked) < 2 or not lacking:
            return ""
        return (
            f"There is no verdict yet, as {listed(sorted(lacking))} had no repeats. To add them, "
            "run the same bench run command, without --repeats 0. It reuses the cached embeddings."
        )

    def headline(self, selection: Selection, results: TrackResults) -> Headline:
        command = ON_YOUR_DATA + " --batch KEY" * bool(with_batches(selection.ranks))
        return headline(
            selection.ranking,
            lambda method: results.marked(method, self.names[method]),
            command="" if self.collection == OWN_COLLECTION else command,
            contributed=set(results.badges),
            unit="tissue",
        )


def boards(tables: Tables, unverified: Collection[str] = ()) -> list[EmbeddingBoard]:
    """A board for each collection that has results, the starter collection first."""
    return [
        EmbeddingBoard(collection, **{name: own[name] for name in _TABLES}, unverified=unverified)
        for collection, own in by_collection(tables).items()
    ]
