"""Stored separations, as the answers to questions: which genes show which kind of group?"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import pandas as pd

from bench.datasets.designs import DESIGNS, GROUPS, REGIONS
from bench.tracks.crafted.contest import SeparationContest
from bench.tracks.crafted.protocol import RANDOM, SEPARATION

FOUND = 0.5
"""From this separation on, a group counts as found."""


class Question(NamedTuple):
    """A group and the genes that mark it. An empty one stands for all, at equal weights."""

    group: str = ""
    region: str = ""

    @property
    def id(self) -> str:
        return "_".join(filter(None, ["separation", *self]))

    @property
    def name(self) -> str:
        group = f"a {self.group} group" if self.group else "a hidden group of cells"
        return f"{group} marked by {self.region} genes" if self.region else group

    def part_of(self, rows: pd.DataFrame) -> pd.DataFrame:
        for column, wanted in self._asdict().items():
            rows = rows[rows[column] == wanted] if wanted else rows
        return rows


OVERALL = Question()
BY_GROUP = tuple(map(Question, GROUPS))
KINDS = tuple(Question(*kind) for kind in product(GROUPS, REGIONS))


@dataclass(frozen=True)
class Separations:
    """Those of one base, or of several."""

    jobs: pd.DataFrame
    repeats: pd.DataFrame

    @classmethod
    def of(cls, tables: Mapping[str, pd.DataFrame]) -> "Separations":
        return cls(tables["jobs"][tables["jobs"]["route"] == SEPARATION], tables["repeats"])

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row for each job and repeat: its metrics, and its design's `group, region, size`.

        A failed job has found nothing, so its separation is 0. Where selectors differ in their
        number of repeats, the first ones count, which all of them have.
        """
        keys = ["dataset", "design"]
        jobs = self.jobs[self.jobs["status"] != "undefined"]
        # Random genes are a design's last job, so a design that a run left half done is left out.
        jobs = jobs.merge(jobs[(jobs["method"] == RANDOM) & (jobs["status"] == "ok")][keys])
        counts = jobs["parameters"].map(lambda text: json.loads(text)["repeats"])
        jobs["repeat"] = counts.groupby(jobs["dataset"]).transform("min").map(range)
        rows = jobs[[*keys, "method", "status", "job", "repeat"]].explode("repeat")
        wide = self.repeats.pivot(index=["job", "repeat"], columns="metric", values="value")
        wide = wide.reindex(columns=["separation", "recovery", "selected"])
        rows = rows.astype({"repeat": int}).join(wide, on=["job", "repeat"])
        designs = [DESIGNS[name] for name in rows["design"]]
        about = {
            key: [getattr(each, key) for each in designs] for key in ("group", "region", "size")
        }
        return rows.fillna({"separation": 0}).assign(**about).reset_index(drop=True)

    @cached_property
    def contests(self) -> dict[Question, SeparationContest]:
        """For the questions that have results. `OVERALL` is first."""
        asked = {each: each.part_of(self.values) for each in (OVERALL, *BY_GROUP, *KINDS)}
        return {question: self._contest(rows) for question, rows in asked.items() if len(rows)}

    @cached_property
    def standings(self) -> pd.DataFrame:
        """Those of `OVERALL`, with every selector that has any value. The highest come first, and
        a control stands among them. One that lacks results comes last."""
        contest = self.contests[OVERALL]
        table = contest.standings.reindex(self.values["method"].unique())
        table["complete"] = table.index.isin(contest.complete)
        return table.sort_values(["complete", "mean"], ascending=False, kind="stable")

    @property
    def table(self) -> pd.DataFrame:
        """By selector, for a file: each question's mean, position, tier and verdict."""
        parts = (
            contest.standings.rename(
                columns=lambda name, id=question.id: id if name == "mean" else f"{id}_{name}"
            )
            for question, contest in self.contests.items()
        )
        return pd.concat(parts, axis=1)

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.jobs["method"], self.jobs["method_name"], strict=True))

    @property
    def n_bases(self) -> int:
        return self.values["dataset"].nunique()

    @property
    def n_repeats(self) -> int:
        return self.values["repeat"].nunique()

    @property
    def failures(self) -> pd.DataFrame:
        """By selector: the number of `jobs` that failed, and the `note` of the first."""
        failed = self.jobs[self.jobs["status"] == "failed"].groupby("method")["note"]
        return failed.agg(jobs="size", note="first")

    def genes_needed(self, kind: Question, method: str) -> pd.Series:
        """By base: the fewest crafted genes with which the group is `FOUND`, if any are enough."""
        rows = kind.part_of(self.values[self.values["method"] == method])
        curves = rows.groupby(["dataset", "size"], as_index=False)["separation"].mean()
        return curves["size"].where(curves["separation"] >= FOUND).groupby(curves["dataset"]).min()

    def _contest(self, rows: pd.DataFrame) -> SeparationContest:
        """A selector takes part on the bases where it has all of the question's designs."""
        designs = rows.groupby(["dataset", "method"])["design"].transform("nunique")
        rows = rows[designs == designs.groupby(rows["dataset"]).transform("max")]
        keys = ["dataset", "repeat", "method"]
        by_kind = rows.groupby([*keys, "group", "region"])["separation"].mean()
        controls = set(self.jobs["method"][self.jobs["method_type"] == "control"])
        return SeparationContest(by_kind.groupby(keys).mean(), controls)
