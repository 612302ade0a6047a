"""Which gene sets are ranked against each other along one route, and their ranks in each fit."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.ranking.means import settled
from bench.ranking.ranks import field_of, metric_ranks
from bench.ranking.repeats import FEWEST_REPEATS, Repeats
from bench.tracks.atlas.collection import ALL_CELLS
from bench.tracks.atlas.protocol import REPEAT_SHARE
from bench.tracks.atlas.ranking import WEIGHTING


@dataclass(frozen=True)
class Contest:
    """One for each board. Its datasets' own pages share it, so a rank is the same on all."""

    values: pd.DataFrame
    """By dataset, repeat and entry, a column of raw values for each metric."""
    subsets: Collection[str]
    """The datasets that an entry need not cover."""
    outside: Collection[str]
    """The entries that take no place of their own, whatever they cover."""
    contributed: Collection[str]
    """The entries that can't be repeated, since only their genes were sent."""
    own: bool

    @cached_property
    def field(self) -> pd.Index:
        """On a user's dataset, those that were left out of the repeats are left out here too."""
        fits = self.values.drop(index=list(self.subsets), level="dataset").index
        field = field_of(fits.droplevel("repeat").unique(), self.outside)
        if not self.own:
            return field
        repeated = field[field.isin(fits[~fits.isin([ALL_CELLS], "repeat")].unique("entry"))]
        shared = self._shared_repeats(fits[0][0], repeated)
        return repeated if len(shared) >= FEWEST_REPEATS else field

    @cached_property
    def finished(self) -> dict[str, list[int]]:
        """By dataset, the repeats that count: those that the whole field has finished."""
        ours = self.field.difference(list(self.contributed))
        datasets = self.values.index.unique("dataset")
        return {dataset: self._shared_repeats(dataset, ours) for dataset in datasets}

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """By dataset and entry: its rank on each metric, in each category, and in all.

        Entries are ranked within each fit, and a dataset's fits are averaged.
        """
        by_dataset = {}
        for dataset, repeats in self.finished.items():
            fits = self.values.loc[dataset].loc[[ALL_CELLS, *repeats]]
            ranks = metric_ranks(fits, field=self.field)
            by_dataset[dataset] = ranks.join(WEIGHTING.aggregate(ranks)).groupby("entry").mean()
        return settled(pd.concat(by_dataset, names=["dataset"]))

    def repeats(self, dataset: str) -> Repeats | None:
        """None where they are too few to tell a real lead from luck."""
        if len(finished := self.finished[dataset]) < FEWEST_REPEATS:
            return None
        values = self.values.loc[dataset].loc[finished]
        return Repeats(values[values.index.isin(self.field, "entry")], WEIGHTING, REPEAT_SHARE)

    def _shared_repeats(self, dataset: str, entries: pd.Index) -> list[int]:
        fits = self.values.loc[dataset].index.to_frame(index=False)
        counts = fits["repeat"][fits["entry"].isin(entries)].value_counts()
        return sorted(set(counts.index[counts == counts.get(ALL_CELLS)]) - {ALL_CELLS})


def identical(genes: pd.DataFrame) -> dict[str, str]:
    """For each entry that chose the same genes as an earlier one on every dataset, that one."""
    first: dict[frozenset, str] = {}
    twins = {}
    for entry, own in genes.groupby("entry", sort=False):
        choices = frozenset(zip(own["dataset"], map(frozenset, own["genes"]), strict=True))
        if (earlier := first.setdefault(choices, entry)) != entry:
            twins[entry] = earlier
    return twins
