"""The choices of a collection's tissues that have a ranking of their own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import pandas as pd

from bench.datasets.catalog import DatasetCard, dataset_cards
from bench.ranking.tiers import Ranking
from bench.results.grouping import of_datasets
from bench.tracks.embedding.ranking import ranking_of, standings, with_batches


@dataclass(frozen=True, eq=False)
class Selection:
    id: str
    name: str
    ranks: pd.DataFrame
    """Its tissues' rows of `dataset_ranks`."""
    combines: tuple[str, ...] = ()
    """The ids of the selections whose common tissues it holds."""

    @cached_property
    def datasets(self) -> set[str]:
        return set(self.ranks["dataset"])

    @cached_property
    def ranking(self) -> Ranking:
        return ranking_of(self.ranks)

    @cached_property
    def standings(self) -> pd.DataFrame:
        return standings(self.ranks)


def questions(ranks: pd.DataFrame) -> list[Selection]:
    """The tissues with batches, and those without. To integrate and to embed are two tasks."""
    has_batches = ranks["dataset"].isin(with_batches(ranks))
    both = [
        Selection("batches", "With batches", ranks[has_batches]),
        Selection("one-batch", "One batch", ranks[~has_batches]),
    ]
    return [question for question in both if question.datasets]


def presets(ranks: pd.DataFrame, questions: list[Selection]) -> Iterator[Selection]:
    """Each question and kind of tissue that keeps several but not all, and their combinations."""

    def kind(id: str, name: str, keeps: Callable[[DatasetCard], bool]) -> Selection:
        return Selection(
            id, name, of_datasets(ranks, [c.id for c in dataset_cards().values() if keeps(c)])
        )

    technical = kind(
        "technical", "Technical batches only", lambda card: card.batch_kind != "partly-biological"
    )
    human = kind("human", "Human only", lambda card: card.species == "human")
    everything = ranks["dataset"].nunique()
    choices = [
        [*(each for each in alternatives if 1 < len(each.datasets) < everything), None]
        for alternatives in (questions, [technical], [human])
    ]
    for parts in sorted((list(filter(None, own)) for own in product(*choices)), key=len)[1:]:
        if len(parts) == 1:
            yield parts[0]
        elif len(common := set.intersection(*(part.datasets for part in parts))) > 1:
            ids, name = tuple(part.id for part in parts), ", ".join(part.name for part in parts)
            yield Selection("-".join(ids), name.capitalize(), of_datasets(ranks, common), ids)
