"""The stored tables of datasets that are compared together, and their scores at every size."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.datasets.catalog import Split, dataset_cards
from bench.metrics.atlas.catalog import SCORED
from bench.results.grouping import OWN_COLLECTION, collection_of, of_datasets
from bench.results.load import TrackResults
from bench.results.schema import UserFile
from bench.results.store import Store
from bench.tracks.atlas.ranking import OVERALL, score_entries
from bench.tracks.atlas.scaling import (
    FIELD,
    baseline_means,
    baseline_ranges,
    raw_values,
    scale,
)

# The simulation and the subsets serve this track alone, and are ranked with the starter datasets.
_JOINED = {"atlas-starter": "starter"}

ALL_CELLS = 0


def entry_id(method: str, n_genes: float | None) -> str:
    """
    >>> entry_id("mean", 500.0), entry_id("all", None)
    ('mean@500', 'all')
    """
    return method if pd.isna(n_genes) else f"{method}@{n_genes:.0f}"


def keyed(table: pd.DataFrame) -> pd.DataFrame:
    """Adds `entry`: one name for a selector and the number of genes asked of it."""
    ids = map(entry_id, table["method"].tolist(), table["n_genes"].tolist())
    return table.assign(entry=pd.Series(ids, table.index, object))


@dataclass(frozen=True)
class ScaledCollection:
    id: str
    own: bool
    """Whether it is one dataset of a user's, which has no card. Its id is then the dataset's."""
    source: UserFile | None
    """That dataset's file, if the results record it."""
    contributed: Collection[str]
    unverified: Collection[str]
    """The methods that the community sent, and those of them that take no position."""
    scores: pd.DataFrame
    repeats: pd.DataFrame
    jobs: pd.DataFrame
    """Without the repeats' jobs."""
    labels: pd.DataFrame
    genes: pd.DataFrame
    """With each list's `size`."""
    composition: pd.DataFrame

    @cached_property
    def ranges(self) -> pd.DataFrame:
        """`baseline_ranges` of the scored metrics, with their `width`."""
        ranges = baseline_ranges(self._scored)
        return ranges.assign(width=ranges["upper"] - ranges["lower"])

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """`baseline_means` of the scored metrics."""
        return baseline_means(self._scored)

    @cached_property
    def scaled(self) -> pd.DataFrame:
        """The raw `value` and the `scaled` one, of the metrics that count."""
        return keyed(scale(raw_values(self._scored), self.ranges))

    @cached_property
    def categories(self) -> pd.DataFrame:
        """`category_scores`."""
        return keyed(score_entries(self.scaled))

    @cached_property
    def values(self) -> pd.DataFrame:
        """A row for each fit, and a column of raw values for each scored metric.

        The fit on all the cells has the `repeat` `ALL_CELLS`, and no row if it gave no value.
        """
        keys = [*FIELD, "repeat", "entry"]
        whole = keyed(raw_values(self._scored)).assign(repeat=ALL_CELLS).dropna(subset="value")
        repeats = self.repeats.merge(whole[[*FIELD, "entry"]].drop_duplicates())
        rows = pd.concat(each[[*keys, "metric", "value"]] for each in (whole, repeats) if len(each))
        wide = rows.pivot(index=keys, columns="metric", values="value")
        return wide.reindex(columns=list(SCORED)).reset_index()

    @cached_property
    def unscaled(self) -> list[tuple[str, str]]:
        """The datasets and routes that have jobs, but no overall score."""
        done = self.categories.dropna(subset=OVERALL)
        return sorted(_fields(self.jobs) - _fields(done))

    def split(self, dataset: str) -> Split:
        """The split that the jobs used, with the card's reason if the card has the same split."""
        stored = json.loads(self.jobs["parameters"][self.jobs["dataset"] == dataset].iloc[0])
        split = Split(**{key: stored[key] for key in ("query_batches", "unseen_labels")})
        declared = None if self.own else dataset_cards()[dataset].split
        return (
            declared if declared and declared.model_copy(update={"reason": ""}) == split else split
        )

    def cells(self, dataset: str) -> pd.DataFrame:
        """The prepared dataset's composition, with each row's `part`: reference or query."""
        rows = self.composition[self.composition["dataset"] == dataset]
        in_query = rows["batch"].isin(self.split(dataset).query_batches)
        return rows.assign(part=in_query.map({False: "reference", True: "query"}))

    @cached_property
    def gene_counts(self) -> pd.Series:
        """By dataset, the genes that its reference detects."""
        return self.genes[self.genes["method"] == "all"].groupby("dataset")["size"].max()

    @cached_property
    def _scored(self) -> pd.DataFrame:
        return self.scores[self.scores["metric"].isin(SCORED)]


def atlas_collections(results: TrackResults) -> list[ScaledCollection]:
    """The published collections that have results, then one for each of a user's datasets."""
    of_entries = ("scores", "repeats", "jobs", "labels", "genes")
    tables = {name: keyed(results.tables[name]) for name in of_entries}
    tables["composition"] = results.tables["composition"]
    tables["jobs"], tables["repeats"] = _apart(tables["jobs"], tables["repeats"])
    sources = Store(results.folder, results.track).sources()
    tables["genes"] = tables["genes"].assign(size=tables["genes"]["genes"].map(len))
    members: dict[tuple[bool, str], list[str]] = {}
    for dataset in tables["jobs"]["dataset"].unique():
        name = collection_of(dataset)
        key = (True, dataset) if name == OWN_COLLECTION else (False, _JOINED.get(name, name))
        members.setdefault(key, []).append(dataset)
    return [
        ScaledCollection(
            name,
            own,
            sources.get(name) if own else None,
            set(results.badges),
            results.unverified,
            **{key: of_datasets(rows, members[own, name]) for key, rows in tables.items()},
        )
        for own, name in sorted(members, key=lambda key: (key != (False, "starter"), key))
    ]


def _apart(jobs: pd.DataFrame, repeats: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The jobs on all the cells, and the repeats that were made by the same code as those.

    The first release's jobs record no `code`. A run that adds repeats has found them current.
    """
    coded = jobs.assign(code=[json.loads(each).get("code", "") for each in jobs["parameters"]])
    is_repeat = jobs["job"].isin(repeats["job"])
    pairs = coded[is_repeat].merge(coded[~is_repeat], on=[*FIELD, "entry"], suffixes=("", "_now"))
    stale = pairs["job"][(pairs["code_now"] != "") & (pairs["code"] != pairs["code_now"])]
    return jobs[~is_repeat], repeats[~repeats["job"].isin(stale)]


def _fields(table: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(table["dataset"], table["route"], strict=True))
