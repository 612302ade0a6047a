"""One collection's embedding results, ranked: all that the terminal and the site show."""

from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from bench.results.load import by_collection
from bench.tracks.embedding.ranking import dataset_ranks, mean_over_seeds, standings


@dataclass(frozen=True)
class EmbeddingBoard:
    """The stored tables of one collection, and what follows from them."""

    collection: str
    scores: pd.DataFrame
    jobs: pd.DataFrame
    labels: pd.DataFrame
    maps: pd.DataFrame
    composition: pd.DataFrame

    @cached_property
    def values(self) -> pd.DataFrame:
        """Raw values, averaged over seeds, of ranked and unranked methods alike."""
        return mean_over_seeds(self.scores.merge(self.jobs[["job", "method_type"]], on="job"))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return dataset_ranks(self.values)

    @cached_property
    def standings(self) -> pd.DataFrame:
        return standings(self.ranks)


def boards(tables: dict[str, pd.DataFrame]) -> list[EmbeddingBoard]:
    """A board for each collection that has results, the starter collection first."""
    names, parts = [field.name for field in fields(EmbeddingBoard)[1:]], by_collection(tables)
    return [EmbeddingBoard(key, *(own[name] for name in names)) for key, own in parts.items()]
