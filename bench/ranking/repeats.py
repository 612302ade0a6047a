"""Standings and verdicts from one comparison, repeated on subsamples of the same data.

A verdict says whether a lead would hold on other data of the same size, drawn in the same way.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy import stats

from bench.ranking.families import AGGREGATE, Families
from bench.ranking.means import positions, settled, shares_won
from bench.ranking.ranks import DECIMALS, metric_ranks

CONFIDENCE = 0.95
FEWEST_REPEATS = 5
"""Fewer say too little about their own spread, so no lead is called."""

_OUTRIGHT = 1e6
_BEYOND_DOUBT = 0.999
_DECISIVE_LEAD = 0.15
"""A share of the weight: more than one metric has, where there are a dozen."""


@dataclass(frozen=True)
class Repeats:
    """What repeats say of their entries. All must have been scored on the same subsamples.

    >>> index = pd.MultiIndex.from_product([range(5), ["a", "b", "c"]])
    >>> values = [0.9, 0.8, 0.1, 0.8, 0.9, 0.2, 0.9, 0.7, 0.1, 0.7, 0.8, 0.1, 0.9, 0.8, 0.1]
    >>> repeats = Repeats(pd.DataFrame({"m": values}, index), Families({"m": "f"}, {"f": 1}), 0.5)
    >>> repeats.standings[["aggregate_rank", "share_won", "tied_with_best"]]
       aggregate_rank  share_won  tied_with_best
    a             1.4        0.6            True
    b             1.6        0.4            True
    c             3.0        0.0           False
    """

    values: pd.DataFrame
    """By repeat and entry, a column of raw values for each metric. Higher is better, and a missing
    value or row ranks last. Ranks won't do: they make a tiny difference look like a large one."""
    families: Families
    share: float
    """Of the data, in each subsample: `Subsamples.share`."""
    resolution: float | pd.Series = 10.0**-DECIMALS
    """No difference is known more closely than this. A series gives it by metric."""

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """By repeat and entry: the rank in each family, and the aggregate rank."""
        return self.families.aggregate(metric_ranks(self._values))

    @cached_property
    def standings(self) -> pd.DataFrame:
        """`standings_under` each entry's mean aggregate rank over the repeats."""
        return self.standings_under(settled(self.ranks[AGGREGATE].unstack().mean()))

    def standings_under(self, ranks: pd.Series) -> pd.DataFrame:
        """By entry, best first: `position`, and `ranks` as `aggregate_rank` from `low` to `high`.

        `ranks` may be the whole data's. `share_won` is the share of repeats in which the entry
        came first, and `tied_with_best` is `unbeaten`.

        The interval is one of 95%, stretched to reach the repeats' own mean. Entries that tie
        could as well share their places, so theirs also reach the mean of their ranks.
        """
        ranks = ranks.sort_values(kind="stable")
        by_repeat = self.ranks[AGGREGATE].unstack()[ranks.index]
        margin = _threshold(2, self._count) * self._error(by_repeat.to_numpy())
        tied = self.unbeaten(ranks)
        shared = ranks.mask(tied, ranks[tied].mean())
        reach = pd.concat([ranks - margin, ranks + margin, by_repeat.mean(), shared], axis=1)
        reach = settled(reach).clip(1, max(len(ranks), ranks.max()))
        return pd.DataFrame({"position": positions(ranks), AGGREGATE: ranks}).assign(
            low=reach.min(axis=1),
            high=reach.max(axis=1),
            share_won=shares_won(by_repeat),
            tied_with_best=tied,
        )

    @cached_property
    def leads(self) -> pd.DataFrame:
        """By entry and rival: the `lead`, from `lead_low` to `lead_high`, and the `verdict`.

        Each metric votes: 1 if the entry is clearly ahead, −1 if it is clearly behind, and in
        between in proportion to the evidence. The lead is the votes' weighted mean, so it is 1
        for a clear win on every metric. The intervals hold for all pairs at once. A verdict is
        `better`, `worse`, `unclear` or `too few`.

        Noisy metrics on which two entries are level keep the interval wide, and could hide a win
        on all the others, however large. So a lead that is `_decisive` is real too.
        """
        differences, margins = self._differences, self._margins
        # One divisor serves all of a metric's repeats, so their spread survives in the votes.
        full_vote = np.fmax(np.abs(differences.mean(axis=0)), np.fmax(margins, self._least_error))
        weights = self.weights.to_numpy() / full_vote
        votes = (differences * weights).sum(axis=-1)
        least_error = np.linalg.norm(self._least_error * weights, axis=-1)
        lead, margin = votes.mean(axis=0).ravel(), self._margin(votes, least_error).ravel()
        pairs = pd.MultiIndex.from_product([self._entries] * 2, names=["entry", "rival"])
        table = self._judged(pd.Series(lead, pairs, name="lead"), margin)
        decisive = self._decisive(votes.mean(axis=0)) & (self._count >= FEWEST_REPEATS)
        table.loc[decisive.ravel(), "verdict"] = "better"
        table.loc[decisive.T.ravel(), "verdict"] = "worse"
        table = table.assign(**table[["lead_low", "lead_high"]].clip(-1, 1))
        return table[~np.eye(len(self._entries), dtype=bool).ravel()]

    @cached_property
    def weights(self) -> pd.Series:
        """Each metric's share of the aggregate rank."""
        alone = pd.DataFrame(np.eye(self._values.shape[1]), columns=self._values.columns)
        return self.families.weighted(self.families.means(alone)).set_axis(alone.columns)

    def unbeaten(self, ranks: pd.Series) -> pd.Series:
        """For each entry of `ranks`: whether it is tied with the best.

        They are the fewest from the top such that every other entry loses to one of them. So
        no entry is called beaten while one placed below it is not.
        """
        wins = self.leads.index[self.leads["verdict"] == "better"]
        for last in np.unique(ranks):
            top = ranks <= last
            beaten = [rival for entry, rival in wins if top.get(entry, False)]
            if ranks.index[~top].isin(beaten).all():
                break
        return top.rename(None)

    def differences(self, entry: Hashable, rival: Hashable) -> pd.DataFrame:
        """What a lead is made of. By metric: the mean raw `difference`, its bounds and `verdict`.

        The bounds allow for the number of entries, but not for the number of metrics. Where
        either entry failed, there is only the verdict.
        """
        at, other = self._entries.get_loc(entry), self._entries.get_loc(rival)
        means = self._differences[:, at, other].mean(axis=0)
        means = pd.Series(means, self._values.columns, name="difference")
        table = self._judged(means, self._margins[at, other])
        table.iloc[self._failed[at] | self._failed[other], :-1] = np.nan
        return table

    def _decisive(self, lead: np.ndarray) -> np.ndarray:
        """Entries × rivals: whether the lead is large, and would be from undoubted wins alone.

        Clear losses count against those wins. The bar for a win is so high that equal entries
        all but never reach it.
        """
        pairs = max(len(self._entries) * (len(self._entries) - 1), 1)
        bar = stats.t.isf((1 - _BEYOND_DOUBT) / pairs, self._count - 1)
        means, errors = self._differences.mean(axis=0), self._error(self._differences)
        wins, losses = means > bar * np.fmax(errors, self._least_error), means < -self._margins
        return np.fmin((1.0 * wins - losses) @ self.weights.to_numpy(), lead) > _DECISIVE_LEAD

    def _judged(self, means: pd.Series, margins: np.ndarray) -> pd.DataFrame:
        low, high = settled(means - margins), settled(means + margins)
        verdict = np.select([low > 0, high < 0], ["better", "worse"], "unclear")
        return pd.DataFrame(
            {
                means.name: settled(means),
                f"{means.name}_low": low,
                f"{means.name}_high": high,
                "verdict": verdict if self._count >= FEWEST_REPEATS else "too few",
            }
        )

    def _margin(self, by_repeat: np.ndarray, least_error: np.ndarray) -> np.ndarray:
        """Half the width of the intervals around the means over the first axis."""
        error = np.maximum(self._error(by_repeat), least_error)
        return _threshold(len(self._entries), self._count) * error

    def _error(self, by_repeat: np.ndarray) -> np.ndarray:
        """The standard error for the whole data, from the spread along the first axis.

        Subsamples overlap, so more of them bring no new data. Halves vary as much as whole
        datasets would, larger shares less, and smaller ones more: that is the first term, as in
        the delete-d jackknife. The second adds the luck of which subsamples were drawn.
        """
        spread = by_repeat.std(axis=0, ddof=min(1, self._count - 1))
        return spread * np.sqrt(self.share / (1 - self.share) + 1 / self._count)

    @cached_property
    def _values(self) -> pd.DataFrame:
        """With every entry in every repeat, and only the metrics that count."""
        scored = self.values.loc[:, self.values.columns.isin(self.families.of_metric)]
        every = pd.MultiIndex.from_product([self.values.index.unique(0), self._entries])
        return scored.dropna(axis="columns", how="all").reindex(every).astype(float)

    @property
    def _count(self) -> int:
        return len(self.values.index.unique(0))

    @cached_property
    def _entries(self) -> pd.Index:
        return self.values.index.unique(1).sort_values()

    @cached_property
    def _least_error(self) -> np.ndarray:
        """By metric: the median pair's standard error, or the resolution if that is larger.

        Among many pairs and few repeats, some pair's spread is small by luck alone.
        """
        resolution = pd.Series(self.resolution, self._values.columns).fillna(10.0**-DECIMALS)
        errors = self._error(self._differences)[np.triu_indices(len(self._entries), 1)]
        return np.maximum(resolution.to_numpy(), np.median(errors, axis=0) if len(errors) else 0)

    @cached_property
    def _cube(self) -> np.ndarray:
        """Repeats × entries × metrics."""
        return self._values.round(DECIMALS).to_numpy().reshape(self._count, len(self._entries), -1)

    @cached_property
    def _failed(self) -> np.ndarray:
        """Entries × metrics: whether it ever lacks a value that another entry has."""
        missing = np.isnan(self._cube)
        return (missing & ~missing.all(axis=1, keepdims=True)).any(axis=0)

    @cached_property
    def _differences(self) -> np.ndarray:
        """Repeats × entries × rivals × metrics.

        One failure loses the metric outright. As one low value among the rest it would widen the
        spread, and so turn a defeat into a tie.
        """
        cube, failed = np.nan_to_num(self._cube), self._failed.astype(float)
        by_failure = _OUTRIGHT * (failed[None] - failed[:, None])
        either = self._failed[None] | self._failed[:, None]
        return np.where(either, by_failure, cube[:, :, None] - cube[:, None])

    @cached_property
    def _margins(self) -> np.ndarray:
        return self._margin(self._differences, self._least_error)


@cache
def _threshold(entries: int, repeats: int) -> float:
    """The standard errors that the widest gap among equal entries exceeds 1 time in 20.

    Tukey's studentised range, which for two entries is Student's t.
    """
    return stats.studentized_range.ppf(CONFIDENCE, max(entries, 2), repeats - 1) / np.sqrt(2)
