"""The stored tables of datasets that are compared together, and their scores at every size."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from bench.datasets.catalog import Split, dataset_cards
from bench.metrics.atlas.catalog import SCORED
from bench.results.grouping import OWN_COLLECTION, collection_of, of_datasets
from bench.tracks.atlas.protocol import BENCHMARK_SEED
from bench.tracks.atlas.ranking import OVERALL, score_entries
from bench.tracks.atlas.scaling import (
    FIELD,
    NARROW_RANGE,
    baseline_means,
    baseline_ranges,
    is_baseline,
    raw_values,
    scale,
)

# The simulation and the subsets serve this track alone, and are ranked with the starter datasets.
_JOINED = {"atlas-starter": "starter"}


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
    scores: pd.DataFrame
    jobs: pd.DataFrame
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
        """`category_scores`, and `without_narrow`: the overall score without narrow ranges."""
        table = keyed(score_entries(self.scaled))
        wide = keyed(score_entries(self.scaled[self.scaled["width"] >= NARROW_RANGE]))
        keys = [*FIELD, "entry"]
        others = wide.set_index(keys)[OVERALL].reindex(pd.MultiIndex.from_frame(table[keys]))
        known = pd.Series(others.to_numpy(float), table.index).where(table[OVERALL].notna())
        return table.assign(without_narrow=known)

    @cached_property
    def seed_spreads(self) -> dict[tuple[str, str], float]:
        """By dataset and route: how far the seed alone moves an overall score.

        Each baseline has a spread, its best seed's score less its worst's. This is their median.
        """
        runs = self._scored[is_baseline(self._scored)]
        # Entries are told apart by `n_genes`, so the seed goes there to be scored by itself.
        as_entries = runs.assign(n_genes=runs["seed"], seed=BENCHMARK_SEED)
        table = score_entries(scale(raw_values(as_entries), self.ranges))
        by_seed = table.groupby([*FIELD, "method"])[OVERALL]
        spreads = (by_seed.max() - by_seed.min())[by_seed.count() > 1]
        return spreads.groupby(FIELD).median().to_dict()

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


def atlas_collections(tables: Mapping[str, pd.DataFrame]) -> list[ScaledCollection]:
    """The published collections that have results, then one for each of a user's datasets."""
    tables = {name: keyed(tables[name]) for name in ("scores", "jobs", "labels", "genes")} | {
        "composition": tables["composition"]
    }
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
            **{key: of_datasets(rows, members[own, name]) for key, rows in tables.items()},
        )
        for own, name in sorted(members, key=lambda key: (key != (False, "starter"), key))
    ]


def _fields(table: pd.DataFrame) -> set[tuple[str, str]]:
    return set(zip(table["dataset"], table["route"], strict=True))
