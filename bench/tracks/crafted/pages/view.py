"""One dataset's board, with the names and addresses that its pages share."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Row
from bench.report.page import selector_url, slug
from bench.report.wording import dataset_name
from bench.results.schema import UserFile
from bench.tracks.crafted.advice import Advice
from bench.tracks.crafted.board import CraftedBoard
from bench.tracks.crafted.plans import published_plans

URL = "crafted-results/"


@dataclass(frozen=True)
class CraftedView:
    board: CraftedBoard
    source: UserFile | None = None

    @property
    def name(self) -> str:
        return dataset_name(self.board.dataset)

    @property
    def url(self) -> str:
        return f"{URL}{slug(self.board.dataset)}/"

    @cached_property
    def advice(self) -> Advice | None:
        separations = self.board.separations
        return Advice(separations, self.source) if separations.contests else None

    @property
    def reason(self) -> str:
        """Why the base was chosen, if it is the published one."""
        return published_plans()[self.board.dataset].reason if self.board.is_published else ""

    @property
    def sizes(self) -> dict[str, int]:
        """The base's cells by type, the largest first."""
        cells = self.board.composition.groupby("label")["cells"].sum()
        return cells.sort_values(ascending=False, kind="stable").to_dict()

    @cached_property
    def selectors(self) -> dict[str, Row]:
        """Those of the paper's view by id, in its order, the unranked last."""
        jobs = self.board.jobs[self.board.jobs["route"].isna()].drop_duplicates("method")
        rows = {}
        for job in jobs.itertuples():
            url, ranked = selector_url(job.method), job.method_type != "control"
            rows[job.method] = Row(
                job.method, job.method_name, url, job.method_type, ranked, in_field=ranked
            )
        others = sorted(rows, key=lambda each: not rows[each].ranked)
        return {each: rows[each] for each in [*self.board.standings["method"], *others]}

    @property
    def tallies(self) -> dict[str, tuple[int, int]]:
        """How often the ranked selectors find the true k, and beat the Z of random genes."""
        values = self.board.values
        ranked = values[values["method_type"] != "control"].merge(
            self.board.ranks[["design", "method"]]
        )
        chance = values[values["method"] == "random"].dropna(subset="Z")
        paired = ranked.merge(chance[["design", "Z"]], on="design", suffixes=("", "_random"))
        return {
            "true_k": ((ranked["k_error"] == 0).sum(), len(ranked)),
            "beat_random": ((paired["Z"] > paired["Z_random"]).sum(), len(paired)),
        }

    def layout(self, designs: list[str]) -> Layout:
        return Layout(self.selectors, designs, ("method", "design"))

    def gaps(self, metric: str) -> pd.DataFrame:
        """The rows of `scores` in which a metric has no value."""
        scores = self.board.scores[self.board.scores["route"].isna()]
        return scores[(scores["metric"] == metric) & (scores["status"] != "ok")]
