"""A board over several units: its standings, who is tied with the best, and how well it repeats."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bench.ranking.leads import FEWEST_GROUPS
from bench.ranking.means import (
    GroupOf,
    groups_of,
    independent_groups,
    mean_standings,
    resampled_means,
    settled,
)

RISK = 0.05
"""How often one of its rivals may seem to lead an entry that is as good as any."""
RELIABLE = 0.7
"""Where halves agree less than this, the order on one unit says little of the next."""
SPLITS = 1000


@dataclass(frozen=True)
class Ranking:
    """
    >>> index = pd.MultiIndex.from_product([list("tuvwxy"), ["a", "b", "c"]])
    >>> ranking = Ranking(pd.Series([1, 2, 3] * 4 + [2, 1, 3] * 2, index))
    >>> ranking.standings["tier"].to_dict(), ranking.best
    ({'a': 1, 'b': 1, 'c': 2}, ['a', 'b'])
    """

    values: pd.Series
    """By unit and entry: as a rule, the aggregate rank."""
    field: Collection[Hashable] | None = None
    """The `field_of` the whole board, if these are only some of its units or any are unverified."""
    group_of: GroupOf = str
    highest_first: bool = False
    leads: Collection[tuple[Hashable, Hashable]] = ()
    """The board's `real_leads` over baselines. No tier holds both entries of such a pair."""

    def without(self, entries: Collection[Hashable]) -> Self:
        return replace(self, values=self.values[~self.values.index.isin(entries, level=1)])

    @cached_property
    def standings(self) -> pd.DataFrame:
        """`mean_standings` with a `tier`, from 1. Too few groups give no entry one."""
        tiers = self._tiers() if self.has_tiers else {}
        return self._means.assign(tier=pd.Series(tiers, dtype="Int64"))

    @property
    def placed(self) -> list:
        """The entries that have a position, best first."""
        return list(self._means.index[self._means["position"].notna()])

    @property
    def best(self) -> list:
        """The top tier, best first. Without tiers, nobody can be told from the best."""
        behind = self.standings["tier"].fillna(1) > 1
        return [entry for entry in self.placed if not behind[entry]]

    @property
    def n_units(self) -> int:
        return len(self.values.index.unique(0))

    @cached_property
    def n_groups(self) -> int:
        return independent_groups(self.values, self.group_of)

    @property
    def has_tiers(self) -> bool:
        return self.n_groups >= FEWEST_GROUPS and bool(self.placed)

    @cached_property
    def agreement(self) -> float | None:
        """Spearman's correlation of the orders in two halves of the groups: the mean over splits.

        A half in which all entries tie has no order to agree with, and counts as 0.
        """
        if self.n_groups < 2 or len(self.placed) < 2:
            return None
        groups, table = groups_of(self._table, self.group_of), self._table.to_numpy()
        lots = np.random.default_rng(0).random((SPLITS, self.n_groups)).argsort(axis=1)
        in_first = (lots < self.n_groups // 2)[:, groups]
        orders = [
            settled(pd.DataFrame(half @ table)).rank(axis=1).to_numpy() - (table.shape[1] + 1) / 2
            for half in (in_first, ~in_first)
        ]
        first, second = (own / np.linalg.norm(own, axis=1)[:, None].clip(1e-9) for own in orders)
        return settled(float((first * second).sum(axis=1).mean()))

    @property
    def reliable(self) -> bool:
        return self.has_tiers and (self.agreement or 0) >= RELIABLE

    @cached_property
    def _means(self) -> pd.DataFrame:
        return mean_standings(
            self.values, field=self.field, group_of=self.group_of, highest_first=self.highest_first
        )

    @cached_property
    def _table(self) -> pd.DataFrame:
        """Units × placed entries. Lower is better."""
        return self.values.unstack()[self.placed].astype(float) * (-1 if self.highest_first else 1)

    def _tiers(self) -> dict[Hashable, int]:
        """A tier holds those that none of the rest has a real lead over. It then leaves the rest.

        A lead is real if it is large beside the spread of that pair's difference over resampled
        groups, by Student's t. Each entry faces many rivals, so they share the risk.
        """
        count, means = self.n_groups, self._table.mean().to_numpy()
        resampled = resampled_means(self._table.to_numpy(), groups_of(self._table, self.group_of))
        moments = np.atleast_2d(np.cov(resampled.T)) * count / (count - 1)
        errors = np.sqrt(abs(moments.diagonal() + moments.diagonal()[:, None] - 2 * moments))
        threshold = stdtrit(count - 1, 1 - RISK / max(len(means) - 1, 2))
        beats = settled(pd.DataFrame(means - means[:, None] - threshold * errors)).to_numpy() > 0
        placed = self.placed
        for pair in (pair for pair in self.leads if set(pair) <= set(placed)):
            winner, loser = map(placed.index, pair)
            # A lead that counts other units may run against the order, which then stands.
            beats[winner, loser] |= means[winner] < means[loser]
        tiers = np.zeros(len(means), int)
        while (rest := tiers == 0).any():
            tiers[rest & ~beats[rest].any(axis=0)] = tiers.max() + 1
        return dict(zip(placed, tiers.tolist(), strict=True))
