"""One question's verdicts: who is tied for best, and who beats random genes."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.ranking.families import Families
from bench.ranking.leads import verdicts
from bench.ranking.means import positions, settled
from bench.ranking.ranks import covering
from bench.ranking.repeats import FEWEST_REPEATS, Repeats
from bench.ranking.tiers import Ranking
from bench.tracks.crafted.protocol import RANDOM

_ONE_METRIC = Families({"separation": "all"}, {"all": 1})
SHARED = 0.0
"""The share of the data that `Repeats` is told the repeats have in common.

They overlap in their cells, but most of their spread is the luck of each crafting, which is new
every time and so averages out. benchmarks/crafted_verdicts.py tests the leads on other cells.
"""


@dataclass(frozen=True)
class SeparationContest:
    """Selectors in the order of their mean separation, which is the area under their curves
    against the number of crafted genes. So it is highest for one that finds the weakest signals.

    On one base, the repeats are samples of the same cells and `Repeats` judges them. Over several,
    each crafting of each base is a unit of a `Ranking`.
    """

    values: pd.Series
    """By dataset, repeat and selector."""
    controls: Collection[str]

    @cached_property
    def standings(self) -> pd.DataFrame:
        """By selector, best first: `mean, position, tier, against_random`.

        A control has no position, and nor has a selector that lacks a base. With too few repeats,
        nobody has a tier. `against_random` is `better`, `worse`, `unclear` or `too few`.
        """
        tiers: pd.Series | float = float("nan")
        if self.n_bases > 1:
            tiers = Ranking(self._by_unit, self.placed, highest_first=True).standings["tier"]
            by_unit = self._by_unit.unstack()
            leads = verdicts(by_unit.sub(by_unit[RANDOM], axis=0).stack())
        elif self.has_verdicts:
            tiers = self._tiers_over_repeats()
            leads = self._repeats([*self.placed, RANDOM]).leads.xs(RANDOM, level="rival")
        else:
            leads = pd.DataFrame({"verdict": "too few"}, self.placed)
        table = self._means.assign(tier=tiers, against_random=leads["verdict"].reindex(self.placed))
        return table.astype({"tier": "Int64"})

    @property
    def placed(self) -> list[str]:
        return list(self._means.index[self._means["position"].notna()])

    @property
    def complete(self) -> pd.Index:
        """Those that have every base, controls included."""
        return covering(self._by_unit.index)

    @property
    def has_verdicts(self) -> bool:
        return len(self._by_unit.index.unique(0)) >= FEWEST_REPEATS and bool(self.placed)

    @property
    def best(self) -> list[str]:
        """The top tier, or without tiers those that come first."""
        places = self.standings["tier" if self.has_verdicts else "position"]
        return list(places.index[places.eq(1).fillna(False)])

    @property
    def beat_random(self) -> list[str]:
        return list(self.standings.index[self.standings["against_random"] == "better"])

    @property
    def n_bases(self) -> int:
        return len(self.values.index.unique("dataset"))

    @cached_property
    def agreement(self) -> float | None:
        """Between two halves of the bases, or of a single base's repeats."""
        unit = "dataset" if self.n_bases > 1 else "repeat"
        means = self.values.groupby([unit, "method"]).mean()
        return Ranking(means, self.placed, highest_first=True).agreement

    @cached_property
    def _by_unit(self) -> pd.Series:
        rows = self.values.rename("value").reset_index()
        units = rows["dataset"] + "/" + rows["repeat"].astype(str)
        return rows.set_index([units, "method"])["value"]

    @cached_property
    def _means(self) -> pd.DataFrame:
        means = settled(self.values.groupby("method").mean())
        field = means.index.isin(self.complete) & ~means.index.isin(self.controls)
        table = pd.DataFrame({"mean": means})
        table["position"] = positions(means.where(field), highest_first=True)
        return table.sort_values("position", kind="stable")

    def _repeats(self, methods: list[str]) -> Repeats:
        values = self._by_unit[self._by_unit.index.isin(methods, level="method")]
        return Repeats(values.to_frame("separation"), _ONE_METRIC, SHARED)

    def _tiers_over_repeats(self) -> pd.Series:
        """Each tier is those that are tied with the best of the rest."""
        repeats, rest = self._repeats(self.placed), -self._means["mean"][self.placed]
        tiers = pd.Series(0, self.placed, "Int64")
        while len(rest):
            tiers[rest.index] += 1
            rest = rest[~repeats.unbeaten(rest)]
        return tiers
