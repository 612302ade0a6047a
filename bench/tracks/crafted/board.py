"""The crafted track's ranking. Each dataset has its own, since each supplies its own designs."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from bench.datasets.designs import DESIGNS, REGIONS
from bench.errors import BenchError
from bench.metrics.crafted.catalog import METRICS
from bench.ranking.families import AGGREGATE, Families
from bench.ranking.means import mean_standings, settled
from bench.ranking.ranks import metric_ranks
from bench.tracks.crafted.validity import check_base

_SETTINGS = {"base": "the base", "subsamples": "the number of subsamples"}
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

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row per job: `design, method, method_type, status, note`, and a column per metric.

        `k_error` is the distance of `k_low` from `k_true`.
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
        return check_base(self.values).caveat if self.invalid or len(self.ranks) else ""

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Empty where the test is invalid."""
        # A selector that miscounts the base could find the crafted number of clusters by accident.
        miscounts = self.values["method"].isin(check_base(self.values).failed)
        values = self.values.assign(k_error=self.values["k_error"].mask(miscounts))
        return design_ranks(values[:0] if self.invalid else values)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """`crafted_standings`, with the mean of each kind of rank and of each region's ranks."""
        by_kind = self.ranks.groupby("method")[["k_rank", "z_rank"]].mean()
        by_region = self.ranks.groupby(["method", "region"])[AGGREGATE].mean().unstack()
        means = settled(by_kind.join(by_region.reindex(columns=list(REGIONS))).astype(float))
        return crafted_standings(self.ranks).join(means, on="method")

    @property
    def exported(self) -> pd.DataFrame:
        """`standings` for a file, with any `caveat`. An invalid test gives only names."""
        table = self.standings
        if self.invalid:
            selectors = self.jobs[["method", "method_type"]].drop_duplicates(ignore_index=True)
            table = selectors.reindex(columns=table.columns).astype({"position": "Int64"})
        return table.assign(caveat=self.caveat) if self.caveat else table

    @property
    def designs(self) -> list[str]:
        """Those in which any selector has a value, in their usual order."""
        scored = set(self.values["design"][self.values["status"] == "ok"])
        return [design for design in DESIGNS if design in scored]

    @property
    def skipped(self) -> dict[str, list[str]]:
        """The designs that were tried and that the host can't supply, by reason."""
        undefined = self.values[self.values["status"] == "undefined"]
        reasons = undefined.groupby("design")["note"].first()
        skipped: dict[str, list[str]] = {}
        for design in (each for each in DESIGNS if each in reasons and each not in self.designs):
            skipped.setdefault(reasons[design], []).append(design)
        return skipped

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

    `k_rank` is by `k_error` and `z_rank` by Z, and `aggregate_rank` is their mean. Controls are
    left out.
    """
    rows = values[values["design"].isin(DESIGNS) & (values["method_type"] != "control")]
    # A selector that doesn't apply doesn't cover a design. One that failed does, unless all did.
    rows = rows[rows["status"] != "undefined"]
    rows = rows[rows["design"].isin(rows["design"][rows["status"] == "ok"])]
    merits = rows.assign(k_error=-rows["k_error"]).set_index(_KEYS)[["k_error", "Z"]]
    return rows[[*_KEYS, "method_type"]].assign(
        region=[DESIGNS[design].region for design in rows["design"]],
        **_WEIGHTING.aggregate(metric_ranks(merits)).set_axis(rows.index),
    )


def crafted_standings(ranks: pd.DataFrame) -> pd.DataFrame:
    """A row per selector, best first, from any rows of `design_ranks`.

    `low` and `high` hold 95% of the mean ranks when the designs are resampled.
    """
    table = mean_standings(ranks.set_index(_KEYS)[AGGREGATE])
    table.insert(1, "method", table.index)
    table.insert(2, "method_type", ranks.groupby("method")["method_type"].first())
    return table.rename(columns={"units": "designs", "mean": "mean_rank"}).reset_index(drop=True)
