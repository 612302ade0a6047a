"""Some datasets' results along one route, ranked: all that the terminal and the site show."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import pandas as pd

from bench.datasets.catalog import dataset_cards
from bench.metrics.atlas.catalog import CATEGORIES, SCORED
from bench.ranking.families import AGGREGATE
from bench.ranking.leads import real_leads, verdicts
from bench.ranking.means import settled
from bench.ranking.repeats import Repeats
from bench.ranking.tiers import Ranking
from bench.results.grouping import study_of
from bench.tracks.atlas.collection import ScaledCollection, entry_id
from bench.tracks.atlas.contest import Contest, identical
from bench.tracks.atlas.protocol import BENCHMARK_SEED
from bench.tracks.atlas.ranking import OVERALL, SCORES, at_own_size
from bench.tracks.atlas.scaling import BASELINES, is_baseline

STANDARD = entry_id("scanpy-cell-ranger-batch", BASELINES["scanpy-cell-ranger-batch"])
"""The one baseline that is a selector in common use. Leads are measured from it."""

RANKS = {AGGREGATE: AGGREGATE} | {category: f"{category}_rank" for category in CATEGORIES}
"""Their columns in the standings, where a category's own name holds the paper's score."""

_KEYS = ["dataset", "entry"]


@dataclass(frozen=True)
class RouteBoard:
    collection: ScaledCollection
    route: str
    datasets: tuple[str, ...]
    subsets: tuple[str, ...] = ()
    """Parts of those datasets. They are scored, but left out of means: their cells would count
    twice."""
    part_of: "RouteBoard | None" = None

    def only(self, *datasets: str) -> "RouteBoard":
        return replace(self, datasets=datasets, subsets=(), part_of=self.part_of or self)

    def within(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of these datasets and this route."""
        return table[table["dataset"].isin(self.datasets) & (table["route"] == self.route)]

    def ranked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of these datasets and this route that belong to one of the `entries`."""
        rows = self.within(table)
        return rows[rows["entry"].isin(self.entries.index)]

    @cached_property
    def cell_counts(self) -> dict[str, int]:
        """By dataset, in its reference and query together."""
        cells = self.collection.composition.groupby("dataset")["cells"].sum()
        return {dataset: cells.get(dataset, 0) for dataset in self.datasets}

    @cached_property
    def entries(self) -> pd.DataFrame:
        """The `method` and `n_genes` of each entry that was run, with or without success.

        A published board lists a selector at its usual number of genes only. A user's board lists
        it once for each number that was run.
        """
        jobs = self.within(self.collection.jobs).drop_duplicates("entry")
        jobs = jobs if self.collection.own else at_own_size(jobs)
        return jobs.set_index("entry")[["method", "n_genes", "method_type"]]

    @cached_property
    def table(self) -> pd.DataFrame:
        """By dataset and entry, the paper's `SCORES` of those that have an overall one."""
        return self.ranked(self.collection.categories).dropna(subset=OVERALL)

    @cached_property
    def twins(self) -> dict[str, str]:
        """The entries that are counted as another, whose genes they always chose too."""
        if self.part_of:
            return self.part_of.twins
        genes = self.ranked(self.collection.genes)
        genes = genes[~genes["method"].isin(["random", *self.collection.contributed])]
        later = genes.assign(other=genes["entry"] != STANDARD, plain=~is_baseline(genes))
        return identical(later.sort_values(["other", "plain", "method", "n_genes"]))

    @cached_property
    def contest(self) -> Contest:
        if self.part_of:
            return self.part_of.contest
        collection, methods = self.collection, self.entries["method"]
        values = replace(self, datasets=self.datasets + self.subsets).within(collection.values)
        values = values[values["entry"].isin(methods.index.difference(list(self.twins)))]
        return Contest(
            values.set_index(["dataset", "repeat", "entry"])[list(SCORED)].sort_index(),
            self.subsets,
            outside=methods.index[methods.isin(collection.unverified)],
            contributed=methods.index[methods.isin(collection.contributed)],
            own=collection.own,
        )

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """The contest's on these datasets, with how many places each entry leads `STANDARD` by."""
        ranks = self.contest.ranks.reset_index()
        ranks = ranks[ranks["dataset"].isin(self.datasets)].dropna(subset=AGGREGATE)
        is_standard = ranks["entry"] == STANDARD
        theirs = ranks["dataset"].map(ranks[is_standard].set_index("dataset")[AGGREGATE])
        return ranks.assign(lead=settled(theirs.astype(float) - ranks[AGGREGATE]).mask(is_standard))

    @cached_property
    def _leads(self) -> pd.DataFrame:
        return verdicts(self.ranks.set_index(_KEYS)["lead"], group_of=study_of)

    @cached_property
    def ranking(self) -> Ranking:
        return replace(self.ranking_by(AGGREGATE), leads=real_leads(self._leads, STANDARD))

    def ranking_by(self, column: str) -> Ranking:
        return Ranking(self.ranks.set_index(_KEYS)[column].dropna(), self.contest.field, study_of)

    @property
    def n_repeats(self) -> dict[str, int]:
        """By dataset, how many count."""
        return {dataset: len(self.contest.finished[dataset]) for dataset in self.datasets}

    @property
    def is_one_fit(self) -> bool:
        """If so, its order would not repeat, and no page shows a position."""
        return list(self.n_repeats.values()) == [0]

    @cached_property
    def repeats(self) -> Repeats | None:
        """What judges the leads on a board of one dataset. On others, the datasets do."""
        return self.contest.repeats(self.datasets[0]) if len(self.datasets) == 1 else None

    @cached_property
    def standings(self) -> pd.DataFrame:
        """By entry, best first: its place, its `RANKS`, its lead, and the paper's `SCORES`.

        A twin has the place and ranks of the entry that it is the `same_as`.
        """
        places = self.ranking.standings.drop(columns="mean").rename(columns={"units": "datasets"})
        places = places.join(settled(self.ranks.groupby("entry")[list(RANKS)].mean()))
        places = places.join(self._leads)
        if self.repeats:
            ranks = places[AGGREGATE][self.repeats.values.index.unique("entry")]
            judged = self.repeats.standings_under(ranks)
            tiers = (2 - judged["tied_with_best"]).astype("Int64")
            places = places.assign(low=judged["low"], high=judged["high"], tier=tiers)
        entries = self.entries.index
        places = places.reindex([self.twins.get(each, each) for each in entries]).set_axis(entries)
        table = self.entries.join(places.rename(columns=RANKS)).assign(
            genes=self.ranked(self.collection.genes).groupby("entry")["size"].mean(),
            datasets=places["datasets"].fillna(0).astype(int),
            same_as=pd.Series(self.twins, dtype=object),
            **self.table.groupby("entry")[SCORES].mean(),
        )
        order = ["position", AGGREGATE, "is_twin", "entry"]
        return table.loc[table.assign(is_twin=table["same_as"].notna()).sort_values(order).index]

    @cached_property
    def distinct(self) -> pd.DataFrame:
        """The standings without twins."""
        return self.standings[self.standings["same_as"].isna()]

    @cached_property
    def placed(self) -> pd.DataFrame:
        return self.distinct.dropna(subset="position")

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """The `status` and `reason` of each entry on each dataset where it lacks a value."""
        scores = self.ranked(self.collection.scores)
        scores = scores[(scores["seed"] == BENCHMARK_SEED) & scores["metric"].isin(SCORED)]
        defined = scores["value"].groupby([scores["dataset"], scores["metric"]]).transform("count")
        gaps = dict.fromkeys(product(self.distinct.index, self.datasets), ("not run", ""))
        for (entry, dataset), rows in scores[defined > 0].groupby(["entry", "dataset"]):
            lacking = rows[rows["status"] != "ok"].sort_values("status")
            if lacking.empty or entry in self.twins:
                gaps.pop((entry, dataset), None)
                continue
            first = lacking.iloc[0]
            which = f"{first['metric']}: " * (len(lacking) < len(rows))
            gaps[entry, dataset] = first["status"], which + first["note"]
        rows = [(*where, *why) for where, why in gaps.items()]
        return pd.DataFrame(rows, columns=["entry", "dataset", "status", "reason"])

    @cached_property
    def counting(self) -> pd.DataFrame:
        """The metrics in each dataset's scaled scores: their range, and the entries' extremes."""
        rows = self.ranked(self.collection.scaled).dropna(subset="scaled")
        groups = rows.groupby(["dataset", "metric", "lower", "upper", "width"])["scaled"]
        return groups.agg(lowest="min", highest="max").reset_index()

    @cached_property
    def lacking_baselines(self) -> pd.DataFrame:
        """The `dataset, method, metric` wherever a baseline has no value to help set the range."""
        means = self.within(self.collection.baselines)
        return means[means["value"].isna()].merge(self.counting[["dataset", "metric"]])

    def dropped(self, dataset: str) -> dict[str, str]:
        """The scored metrics that are left out of a dataset's scaled scores, with the reasons."""
        alone = self.only(dataset)
        counts = set(self.counting["metric"][self.counting["dataset"] == dataset])
        values = alone.within(self.collection.ranges).set_index("metric")["lower"].dropna()
        scores = alone.within(self.collection.scores)
        notes = scores[is_baseline(scores) & (scores["status"] != "ok")].groupby("metric")["note"]
        reasons = notes.first().to_dict() | {
            metric: f"The baselines all score {value:.3g}, which leaves no range to scale by."
            for metric, value in values.items()
        }
        return {
            metric: reasons.get(metric, "Not run.") for metric in SCORED if metric not in counts
        }

    @cached_property
    def fewest_seeds(self) -> int:
        """The fewest integration seeds behind any baseline's mean."""
        scores = self.within(self.collection.scores)
        seeds = scores[is_baseline(scores)].groupby(["dataset", "method"])["seed"].nunique()
        return int(seeds.min())


def route_boards(collection: ScaledCollection) -> list[RouteBoard]:
    """A board for each route that has scores, the route with the most datasets first."""
    boards = []
    for route, rows in collection.categories.dropna(subset=OVERALL).groupby("route"):
        scored = sorted(set(rows["dataset"]))
        subsets = [each for each in scored if parent_of(each) in scored]
        whole = [each for each in scored if each not in subsets]
        boards.append(RouteBoard(collection, route, tuple(whole), tuple(subsets)))
    return sorted(boards, key=lambda board: (len(board.datasets), board.route), reverse=True)


def parent_of(dataset: str) -> str | None:
    card = dataset_cards().get(dataset)
    return card.subset_of if card else None
