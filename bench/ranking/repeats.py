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

_LEAST_ERROR = 10.0**-DECIMALS
"""Scores are rounded, so no difference is known more closely than this."""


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
    """By repeat and entry, a column of raw values for each metric. Higher is better, and their
    scales must be alike, such as 0 to 1. A missing value or row is a failure, and ranks last."""
    families: Families
    share: float
    """Of the data, in each subsample: `Subsamples.share`."""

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
        margin = _margin(by_repeat.to_numpy(), self.share)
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

        A lead is the difference in the weighted mean of the raw values. Ranks won't do for this:
        they make a hair's breadth look as large as a gulf. The intervals hold for all pairs at
        once. A verdict is `better`, `worse`, `unclear` or `too few`.
        """
        scores = self._cube @ self.weights.to_numpy()
        means = scores.mean(axis=0)
        pairs = pd.MultiIndex.from_product([self._entries] * 2, names=["entry", "rival"])
        leads = pd.Series((means[:, None] - means).ravel(), pairs, name="lead")
        table = self._judged(leads, least_real_leads(scores, self.share).ravel())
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

        Each has 95% bounds of its own, which explain a lead and don't test it. Where either entry
        failed, there is only the verdict.
        """
        at, other = self._entries.get_loc(entry), self._entries.get_loc(rival)
        gaps = self._cube[:, at] - self._cube[:, other]
        means = pd.Series(gaps.mean(axis=0), self._values.columns, name="difference")
        table = self._judged(means, np.maximum(_margin(gaps, self.share), _LEAST_ERROR))
        table.iloc[self._failed[at] | self._failed[other], :-1] = np.nan
        return table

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
    def _cube(self) -> np.ndarray:
        """Repeats × entries × metrics.

        One failure scores 0 in every repeat. As one low value among the rest it would widen the
        spread, and so turn a defeat into a tie.
        """
        values = np.nan_to_num(self._shaped(self._values.round(DECIMALS)))
        return np.where(self._failed, values.min(axis=(0, 1), initial=0), values)

    @cached_property
    def _failed(self) -> np.ndarray:
        """Entries × metrics: whether it ever lacks a value that another entry has."""
        missing = self._shaped(self._values.isna())
        return (missing & ~missing.all(axis=1, keepdims=True)).any(axis=0)

    def _shaped(self, table: pd.DataFrame) -> np.ndarray:
        return table.to_numpy().reshape(self._count, len(self._entries), -1)


def least_real_leads(scores: np.ndarray, share: float) -> np.ndarray:
    """From repeats × entries to entries × rivals: what a lead must exceed.

    This is Tukey's test with repeats as blocks. Pooling all pairs' errors makes up for few
    repeats, but a pair that is noisier than the rest keeps its own.
    """
    errors = _error(scores[:, :, None] - scores[:, None], share)
    count = max(scores.shape[1], 2)
    pooled = np.sqrt((errors**2).sum() / (count * (count - 1)))
    return _threshold(count, _freedom(scores)) * np.maximum(errors, max(pooled, _LEAST_ERROR))


def _margin(by_repeat: np.ndarray, share: float) -> np.ndarray:
    """Half the width of Student's interval around each mean over the first axis."""
    return stats.t.ppf((1 + CONFIDENCE) / 2, len(by_repeat) - 1) * _error(by_repeat, share)


def _error(by_repeat: np.ndarray, share: float) -> np.ndarray:
    """The standard error for the whole data, from the spread along the first axis.

    Subsamples overlap, so more of them bring no new data. Halves vary as much as whole datasets
    would, larger shares less, and smaller ones more: that is the first term, as in the delete-d
    jackknife. The second adds the luck of which subsamples were drawn.
    """
    spread = by_repeat.std(axis=0, ddof=min(1, len(by_repeat) - 1))
    return spread * np.sqrt(share / (1 - share) + 1 / len(by_repeat))


def _freedom(scores: np.ndarray) -> int:
    """The pooled error's degrees of freedom, from repeats × entries.

    There are (repeats − 1)(entries − 1) if all entries are equally noisy, and as few as
    repeats − 1 if one of them has all the noise. Greenhouse and Geisser's correction says where
    between the two they lie.
    """
    noise = scores - scores.mean(axis=0)
    noise -= noise.mean(axis=1, keepdims=True)
    variances = np.linalg.svd(noise, compute_uv=False) ** 2
    directions = variances.sum() ** 2 / (variances**2).sum() if variances[0] > 1e-20 else 1
    return int(round(directions * (len(scores) - 1), 6))


@cache
def _threshold(entries: int, freedom: int) -> float:
    """The standard errors that the widest gap among equal entries exceeds 1 time in 20.

    Tukey's studentised range, which for two entries is Student's t.
    """
    return stats.studentized_range.ppf(CONFIDENCE, entries, freedom) / np.sqrt(2)
