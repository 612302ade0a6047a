"""One dataset's standings and what they come to, from its scores and their repeats."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral

import pandas as pd

from bench.embedders.catalog import UNRANKED_TYPES
from bench.errors import BenchError
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.ranking.families import AGGREGATE, Families
from bench.ranking.means import positions
from bench.ranking.ranks import metric_ranks
from bench.ranking.repeats import FEWEST_REPEATS, Repeats
from bench.ranking.seeds import over_seeds
from bench.ranking.words import best_sentence, listed
from bench.tracks.embedding.comparison.reasons import trade_off, who_beats_whom
from bench.tracks.embedding.ranking import SCORED, WEIGHTING

REPEATS = 20
CAP = 2000
"""The most cells in a half, so that the verdict stays cheap on an atlas."""
REPEAT_COLUMNS = ["repeat", "share", "metric", "value", "status", "note"]
SAMPLE = "sample"
"""Stands among a repeat's metrics. Its value is a checksum of the cells that were drawn, so that
stored repeats are never paired with ones that were drawn another way."""

RANKED, SAW_LABELS, FAILED, CONTROL = "ranked", "saw the labels", "failed", "control"
_ROLES = [RANKED, SAW_LABELS, FAILED, "does not apply", CONTROL]
_NOT_PAIRED = (
    "The stored halves were not all drawn in the same way. For a verdict, run the methods again "
    "with a new --results folder."
)


def check_repeats(repeats: int) -> None:
    if not isinstance(repeats, Integral) or (repeats and repeats < FEWEST_REPEATS):
        raise BenchError(
            f"A lead can't be tested on {repeats!r} repeats. Ask for {FEWEST_REPEATS} or more, or "
            "for 0 to test none."
        )


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The whole data sets the order, and the repeats say which leads in it are real."""

    scores: pd.DataFrame
    """Of the whole data: `method, metric, value, status, note, method_type`, for any seeds."""
    repeats: pd.DataFrame
    """`method` and `REPEAT_COLUMNS`. A repeat counts if all ranked methods have it."""
    weighting: Families = WEIGHTING
    names: Mapping[str, str] = field(default_factory=dict)
    """What readers call a method, if not by its id."""
    suspects: Collection[str] = ()
    """The ranked methods that seem to have seen the labels."""

    def name(self, method: str) -> str:
        return self.names.get(method, method)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """A row for each method but the controls: the ranked ones, best first, then the others."""
        columns = ["position", AGGREGATE, "low", "high", "tied_with_best", "share_won"]
        ranks = self._ranks[AGGREGATE]
        if self._judge:
            table = self._judge.standings_under(ranks)
        else:
            table = pd.DataFrame({"position": positions(ranks), AGGREGATE: ranks})
            table["tied_with_best"] = (table["position"] == 1).where(table["position"] == 1)
        roles = self.roles[self.roles != CONTROL]
        table = table.reindex(index=roles.index, columns=columns).join(self._ranks[list(FAMILIES)])
        tied = table["tied_with_best"].astype("boolean").mask(roles != RANKED, False)
        table = table.assign(tied_with_best=tied, status=roles)
        return table.rename_axis("method").reset_index()

    @cached_property
    def roles(self) -> pd.Series:
        """By method, in the order to show them: `ranked`, or why it is not."""
        order = self._roles.map(_ROLES.index).to_frame("role").join(self._ranks[AGGREGATE])
        return self._roles[order.sort_values(["role", AGGREGATE], kind="stable").index]

    @cached_property
    def values(self) -> pd.DataFrame:
        """Methods × metrics: the whole data's scores, in the order of `roles`."""
        return self._wide("value").loc[self.roles.index].astype(float)

    @cached_property
    def failed(self) -> pd.DataFrame:
        """Like `values`: whether the score could not be computed."""
        return self._wide("status").loc[self.roles.index] == "failed"

    @property
    def tested(self) -> bool:
        """Whether there are repeats to judge the leads by."""
        return self._judge is not None

    @cached_property
    def best(self) -> list[str]:
        """The methods that are tied for best. Without repeats, those that rank first."""
        return self.standings["method"][self.standings["tied_with_best"].fillna(False)].tolist()

    @cached_property
    def sentence(self) -> str:
        """The verdict in plain words."""
        best, ranked = [self.name(method) for method in self.best], self._ranks.index
        if len(ranked) < 2:
            who = f"Only {best[0]} is" if best else "No method is"
            return f"{who} ranked, so there is nothing to compare."
        if not self._judge:
            first = f"{listed(best)} {'ranks' if len(best) == 1 else 'rank'} first"
            why = f" {_NOT_PAIRED}" * (not self._paired)
            return f"{first}. No lead was tested on halves of the cells, so it may be chance.{why}"
        traded = trade_off(self.best, self._judge, self.values, self.name)
        if beaten := [method for method in ranked if method not in self.best]:
            leads = who_beats_whom(self.best, beaten, self._judge, self.values, self.name)
            return f"{best_sentence(best)} {leads} {traded}".strip()
        everyone = best_sentence(best) if len(best) < 5 else f"All {len(best)} are tied for best."
        return f"{everyone} {traded or 'On these cells, none is clearly ahead of the rest.'}"

    @cached_property
    def covers(self) -> str:
        """What the verdict rests on, and how far it holds. Empty if there are no repeats."""
        if not self._judge:
            return ""
        values, share = self._judge.values, self._judge.share
        count, are_halves = len(values.index.unique(0)), share > 0.45
        parts = "halves" if are_halves else "subsets"
        size = "" if are_halves else f", each with {100 * share:.2g}%"
        text = (
            f"Leads were tested on {count} random {parts}{size} of the cells. "
            "The verdict covers other cells of these samples: not other donors, or another "
            "training run."
        )
        scored = self.values.loc[self._ranks.index, SCORED].dropna(axis="columns", how="all")
        if lost := [metric for metric in scored if values[metric].isna().all()]:
            text += f" The {parts} had too few cells for {listed(lost)}."
        return " ".join([text, *self._samples["note"].fillna("")[:1]]).strip()

    @cached_property
    def notes(self) -> list[str]:
        """Why scores are missing, and the remarks on the others, each said once."""
        scores = self.scores[self.scores["method"].map(self._roles) != CONTROL]
        # A score's own note is joined with the method's, but an error is kept whole.
        parts = scores["note"].fillna("").astype(object)
        parts = parts.where(scores["status"] == "failed", parts.str.split("; "))
        scores, notes = scores.assign(note=parts).explode("note"), []
        for note, rows in scores[scores["note"] != ""].groupby("note", sort=False):
            methods, metrics = rows["method"].unique(), rows["metric"].unique()
            everyone = set(methods) == set(
                self._roles.index[self._roles.isin([RANKED, SAW_LABELS])]
            )
            about = [", ".join(metrics)] * (len(metrics) < len(METRICS))
            about += [listed(map(self.name, methods))] * (not everyone)
            failed = " failed" * bool((rows["status"] == "failed").all())
            notes.append(f"{' of '.join(about) or 'All metrics'}{failed}: {note}")
        return notes

    @cached_property
    def _means(self) -> pd.DataFrame:
        return over_seeds(self.scores, ["method", "metric"])

    def _wide(self, column: str) -> pd.DataFrame:
        table = self._means.pivot(index="method", columns="metric", values=column)
        return table.reindex(index=self.scores["method"].unique(), columns=list(METRICS))

    @cached_property
    def _roles(self) -> pd.Series:
        statuses = self._wide("status")
        types = self.scores.groupby("method")["method_type"].first()[statuses.index]
        roles = pd.Series(RANKED, statuses.index, dtype=object)
        roles[types.isin(UNRANKED_TYPES)] = SAW_LABELS
        roles[(statuses != "ok").all(axis=1)] = FAILED
        roles[(statuses == "undefined").all(axis=1)] = "does not apply"
        roles[types == CONTROL] = CONTROL
        return roles

    @cached_property
    def _ranks(self) -> pd.DataFrame:
        """By ranked method, best first: the whole data's family ranks and aggregate rank."""
        values = self._wide("value").loc[self._roles == RANKED, SCORED]
        ranks = metric_ranks(pd.concat({"whole": values})).droplevel(0)
        ranks = self.weighting.aggregate(ranks)
        if ranks[AGGREGATE].isna().any():
            raise BenchError("Every family of metrics that these cells have has a weight of 0.")
        return ranks.sort_values(AGGREGATE, kind="stable")

    @cached_property
    def _samples(self) -> pd.DataFrame:
        rows = self.repeats.reindex(columns=["method", *REPEAT_COLUMNS])
        return rows[rows["method"].isin(self._ranks.index) & (rows["metric"] == SAMPLE)]

    @property
    def _paired(self) -> bool:
        return (self._samples.groupby("repeat")["value"].nunique() <= 1).all()

    @cached_property
    def _judge(self) -> Repeats | None:
        ranked = self._ranks.index
        rows = self.repeats[self.repeats["method"].isin(ranked)]
        rows = rows[rows.groupby("repeat")["method"].transform("nunique") == len(ranked)]
        if len(ranked) < 2 or rows["repeat"].nunique() < FEWEST_REPEATS:
            return None
        weighed = rows["metric"].map(self.weighting.of_metric).map(self.weighting.weights) > 0
        if not self._paired or rows["value"][weighed].isna().all():
            return None
        values = rows.pivot(index=["repeat", "method"], columns="metric", values="value")
        return Repeats(values.reindex(columns=SCORED), self.weighting, rows["share"].iloc[0])
