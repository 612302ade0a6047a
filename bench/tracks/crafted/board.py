"""Each dataset's board: its separations, and the paper's ranking by MultiK and DiProPerm."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from bench.datasets.designs import DESIGNS, REGIONS
from bench.errors import BenchError
from bench.metrics.crafted.catalog import METRICS
from bench.ranking.families import AGGREGATE, Families
from bench.ranking.means import mean_standings, settled
from bench.ranking.ranks import field_of, metric_ranks
from bench.ranking.tiers import Ranking
from bench.report.headline import Headline, headline
from bench.report.wording import counted
from bench.tracks.crafted.advice import ON_YOURS
from bench.tracks.crafted.plans import Base, published_plans
from bench.tracks.crafted.protocol import UNCRAFTED
from bench.tracks.crafted.separation import OVERALL, Separations
from bench.tracks.crafted.validity import check_base

_SETTINGS = {"base": "the base", "subsamples": "the number of subsamples"}
_STILL_HOLDS = " Separation counts no clusters, so what it says still holds."
_KEYS = ["design", "method"]
_WEIGHTING = Families({"k_error": "k_rank", "Z": "z_rank"}, {"k_rank": 1, "z_rank": 1})


@dataclass(frozen=True)
class CraftedBoard:
    """One dataset's stored tables, and what follows from them."""

    dataset: str
    scores: pd.DataFrame
    jobs: pd.DataFrame
    candidates: pd.DataFrame
    genes: pd.DataFrame
    host_genes: pd.DataFrame
    maps: pd.DataFrame
    composition: pd.DataFrame
    repeats: pd.DataFrame

    @cached_property
    def separations(self) -> Separations:
        return Separations.of({"jobs": self.jobs, "repeats": self.repeats})

    @property
    def base(self) -> Base | None:
        return Base(**self.settings["base"]) if "base" in self.settings else None

    @property
    def is_published(self) -> bool:
        """Whether its base is one of ours."""
        plan = published_plans().get(self.dataset)
        return plan is not None and plan.base == self.base

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row per job of the paper's view: `design, method, method_type, status, note`, and a
        column per metric. `k_error` is the distance of `k_low` from `k_true`.
        """
        wide = self.scores.pivot(index="job", columns="metric", values="value")
        jobs = self.jobs[self.jobs["route"].isna()][
            ["job", "design", "method", "method_type", "status", "note"]
        ]
        values = jobs.join(wide.reindex(columns=list(METRICS)), on="job")
        return values.assign(k_error=(values["k_low"] - values["k_true"]).abs())

    @property
    def invalid(self) -> bool:
        """Whether every selector miscounts the cell types even before anything is crafted."""
        return check_base(self.values).invalid

    @property
    def caveat(self) -> str:
        """What the uncrafted base says against the ranking, if anything."""
        caveat = check_base(self.values).caveat if self.invalid or len(self.ranks) else ""
        return caveat + _STILL_HOLDS * (self.invalid and bool(self.separations.contests))

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Empty where the test is invalid."""
        # A selector that miscounts the base could find the crafted number of clusters by accident.
        wrong = self.values[(self.values["design"] == UNCRAFTED) & (self.values["k_error"] > 0)]
        miscounts = self.values["method"].isin(wrong["method"])
        values = self.values.assign(k_error=self.values["k_error"].mask(miscounts))
        return design_ranks(values[:0] if self.invalid else values)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """`crafted_standings`, with the mean of each kind of rank and of each region's ranks."""
        by_kind = self.ranks.groupby("method")[["k_rank", "z_rank"]].mean()
        by_region = self.ranks.groupby(["method", "region"])[AGGREGATE].mean().unstack()
        means = settled(by_kind.join(by_region.reindex(columns=list(REGIONS))).astype(float))
        tiers = self.ranking(self.designs).standings["tier"]
        return crafted_standings(self.ranks).join(means, on="method").join(tiers, on="method")

    @property
    def exported(self) -> pd.DataFrame:
        """`standings` for a file, then the separations and any `caveat`.

        An invalid test leaves the first of these empty.
        """
        table = self.standings[self.standings["method_type"] != "control"]
        table = table.drop(columns=["would_be", "tier"])
        if self.invalid or self.separations.contests:
            selectors = self.jobs[["method", "method_type"]].drop_duplicates()
            others = selectors[~selectors["method"].isin(table["method"])]
            table = pd.concat([table.astype({"designs": "Int64"}), others], ignore_index=True)
        if self.separations.contests:
            table = table.join(self.separations.table, on="method")
            table = table.sort_values(["position", f"{OVERALL.id}_position"], kind="stable")
        return table.assign(caveat=self.caveat) if self.caveat else table

    def ranking(self, designs: Collection[str]) -> Ranking:
        """Over some designs. Those of one recipe nest their genes, and so count as one."""
        ranks = self.ranks[self.ranks["design"].isin(designs)].set_index(_KEYS)[AGGREGATE]
        return Ranking(ranks, _field(self.ranks), lambda design: DESIGNS[design].recipe.name)

    def headline(self, designs: Collection[str]) -> Headline:
        names = dict(zip(self.jobs["method"], self.jobs["method_name"], strict=True))
        words = {"command": ON_YOURS, "entry": "selector", "unit": "design"}
        return headline(self.ranking(designs), names.__getitem__, **words)

    @property
    def designs(self) -> list[str]:
        """Those in which any selector has a value, in their usual order."""
        scored = set(self.values["design"][self.values["status"] == "ok"])
        return [design for design in DESIGNS if design in scored]

    @property
    def skips(self) -> list[str]:
        """Says how many designs each measure tried that the host can't supply, and why."""
        tried = {"Separation": self.separations.jobs, "MultiK": self.values}
        reasons = {measure: _unsupplied(jobs) for measure, jobs in tried.items()}
        return [
            f"{measure} skipped {counted(len(own), 'design')}. {' '.join(own.unique())}"
            for measure, own in reasons.items()
            if len(own)
        ]

    @property
    def zero_fractions(self) -> pd.Series:
        """By selector, the mean fraction of zeros in the host of the genes it picks uncrafted."""
        zeros = self.host_genes.set_index("gene")["host_zero_fraction"]
        picked = self.genes[self.genes["job"].isin(self.jobs["job"])].set_index("method")["genes"]
        return picked.map(lambda genes: zeros.reindex(genes, fill_value=1.0).mean()).astype(float)

    @cached_property
    def settings(self) -> dict:
        """`base` and `subsamples`, where any job used them."""
        return {key: values[0] for key, values in _settings(self.jobs["parameters"]).items()}


def crafted_boards(tables: Mapping[str, pd.DataFrame]) -> list[CraftedBoard]:
    """A board for each dataset with results, those with the most designs first."""
    tables = {field.name: tables[field.name] for field in fields(CraftedBoard)[1:]}
    boards = []
    for dataset, jobs in tables["jobs"].groupby("dataset"):
        if difference := difference_in_settings(jobs["parameters"]):
            raise BenchError(
                f"The results of {dataset!r} differ in {difference}, so they can't be ranked "
                f"together. Move crafted/{dataset} out of the results folder, and run it again."
            )
        own = {name: table[table["dataset"] == dataset] for name, table in tables.items()}
        boards.append(CraftedBoard(dataset, **own))
    return sorted(boards, key=lambda board: -len(board.designs))


def published_separations(boards: Iterable[CraftedBoard]) -> Separations | None:
    """Those of our own bases together, if any has some. A user's base is never pooled."""
    ours = [board for board in boards if board.is_published and board.separations.contests]
    jobs, repeats = [each.separations.jobs for each in ours], [each.repeats for each in ours]
    return Separations(pd.concat(jobs), pd.concat(repeats)) if ours else None


def _unsupplied(jobs: pd.DataFrame) -> pd.Series:
    """The reason, for each design in which every job is undefined."""
    tried = jobs["design"][jobs["status"] != "undefined"]
    jobs = jobs[jobs["design"].isin(DESIGNS) & ~jobs["design"].isin(tried)]
    return jobs.groupby("design")["note"].last()


def difference_in_settings(parameters: Iterable[str]) -> str | None:
    """What keeps jobs with these JSON parameters from being compared, if anything."""
    for key, values in _settings(parameters).items():
        if len(values) > 1:
            both = (json.dumps(value, ensure_ascii=False) for value in values)
            return f"{_SETTINGS[key]} ({' and '.join(both)})"
    return None


def _settings(parameters: Iterable[str]) -> dict[str, list]:
    """The distinct values of each setting that any job has."""
    found: dict[str, list] = {}
    for job in map(json.loads, parameters):
        for key in _SETTINGS:
            if key in job and job[key] not in found.setdefault(key, []):
                found[key].append(job[key])
    return found


def design_ranks(values: pd.DataFrame) -> pd.DataFrame:
    """Selectors' ranks within each design, from `CraftedBoard.values`; 1 is best.

    `k_rank` is by `k_error` and `z_rank` by Z, and `aggregate_rank` is their mean. A control
    falls between the selectors, and displaces none.
    """
    rows = values[values["design"].isin(DESIGNS)]
    # A selector that doesn't apply doesn't cover a design. One that failed does, unless all did.
    rows = rows[rows["status"] != "undefined"]
    scored = rows[(rows["status"] == "ok") & (rows["method_type"] != "control")]
    rows = rows[rows["design"].isin(scored["design"])]
    merits = rows.assign(k_error=-rows["k_error"]).set_index(_KEYS)[["k_error", "Z"]]
    return rows[[*_KEYS, "method_type"]].assign(
        region=[DESIGNS[design].region for design in rows["design"]],
        **_WEIGHTING.aggregate(metric_ranks(merits, field=_field(rows))).set_axis(rows.index),
    )


def crafted_standings(ranks: pd.DataFrame) -> pd.DataFrame:
    """A row per selector, best first, from any rows of `design_ranks`.

    `low` and `high` hold 95% of the mean ranks when the designs are resampled.
    """
    table = mean_standings(ranks.set_index(_KEYS)[AGGREGATE], field=_field(ranks))
    table.insert(1, "method", table.index)
    table.insert(2, "method_type", ranks.groupby("method")["method_type"].first())
    return table.rename(columns={"units": "designs", "mean": "mean_rank"}).reset_index(drop=True)


def _field(rows: pd.DataFrame) -> pd.Index:
    controls = rows["method"][rows["method_type"] == "control"]
    return field_of(rows.set_index(_KEYS).index, set(controls))
