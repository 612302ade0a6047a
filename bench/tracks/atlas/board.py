"""Some datasets' results along one route, ranked: all that the terminal and the site show."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from bench.datasets.catalog import dataset_cards
from bench.metrics.atlas.catalog import SCORED
from bench.ranking.leads import verdicts
from bench.ranking.means import mean_standings, positions
from bench.results.grouping import study_of
from bench.tracks.atlas.collection import ScaledCollection, entry_id
from bench.tracks.atlas.protocol import BENCHMARK_SEED
from bench.tracks.atlas.ranking import OVERALL, SCORES, at_own_size, ranks
from bench.tracks.atlas.scaling import BASELINES, NARROW_RANGE, is_baseline

STANDARD = entry_id("scanpy-cell-ranger-batch", BASELINES["scanpy-cell-ranger-batch"])
"""The one baseline that is a selector in common use. Leads are measured from it."""

_KEYS = ["dataset", "entry"]


@dataclass(frozen=True)
class RouteBoard:
    collection: ScaledCollection
    route: str
    datasets: tuple[str, ...]
    subsets: tuple[str, ...] = ()
    """Parts of those datasets. They are scored, but left out of means: their cells would count
    twice."""

    def only(self, *datasets: str) -> "RouteBoard":
        return replace(self, datasets=datasets, subsets=())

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
        """By dataset and entry, the `SCORES` of those that have an overall one."""
        return self.ranked(self.collection.categories).dropna(subset=OVERALL)

    @cached_property
    def ranks(self) -> pd.DataFrame:
        return ranks(self.table)

    @cached_property
    def standings(self) -> pd.DataFrame:
        """By entry, best first. Only those that cover every dataset have a `position`."""
        scores, places = self.table.groupby("entry"), self.ranks.groupby("entry")[OVERALL]
        table = self.entries.assign(
            genes=self.ranked(self.collection.genes).groupby("entry")["size"].mean(),
            datasets=scores.size().reindex(self.entries.index, fill_value=0),
            **scores[SCORES].mean(),
            mean_rank=places.mean(),
            rank_sd=places.std(),
            without_narrow=scores["without_narrow"].mean(),
        )
        complete = table[OVERALL].where(table["datasets"] == len(self.datasets))
        table.insert(0, "position", positions(complete, highest_first=True))
        return table.sort_values(["position", OVERALL, "entry"], ascending=[True, False, True])

    @cached_property
    def placed(self) -> pd.DataFrame:
        return self.standings.dropna(subset="position")

    @cached_property
    def leads(self) -> pd.DataFrame:
        """`ranks`, with the overall rank of `STANDARD` on the same dataset as `baseline_rank`."""
        is_standard = self.ranks["entry"] == STANDARD
        theirs = self.ranks["dataset"].map(self.ranks[is_standard].set_index("dataset")[OVERALL])
        return self.ranks.assign(baseline_rank=theirs.astype(float).mask(is_standard))

    @cached_property
    def uncertainty(self) -> pd.DataFrame:
        """In the order of `standings`: the overall score's interval, and the lead in places."""
        scores = mean_standings(self.table.set_index(_KEYS)[OVERALL], group_of=study_of)
        places = self.leads.set_index(_KEYS)
        leads = verdicts(places["baseline_rank"] - places[OVERALL], group_of=study_of)
        return scores[["low", "high"]].join(leads).reindex(self.standings.index)

    @cached_property
    def gaps(self) -> pd.DataFrame:
        """The `status` and `reason` of each entry on each dataset where it has no overall score."""
        counting = self.counting.groupby("dataset").size()
        scores = self.ranked(self.collection.scores)
        lacking = scores[(scores["seed"] == BENCHMARK_SEED) & (scores["status"] != "ok")]
        lacking = lacking.merge(self.counting[["dataset", "metric"]]).sort_values("status")
        reasons = {}
        for (entry, dataset), rows in lacking.groupby(["entry", "dataset"]):
            first = rows.iloc[0]
            which = "" if rows["metric"].nunique() == counting[dataset] else f"{first['metric']}: "
            reasons[entry, dataset] = first["status"], which + first["note"]
        scored = set(zip(self.table["entry"], self.table["dataset"], strict=True))
        return pd.DataFrame(
            [
                (entry, dataset, *reasons.get((entry, dataset), ("not run", "")))
                for entry in self.standings.index
                for dataset in self.datasets
                if (entry, dataset) not in scored
            ],
            columns=["entry", "dataset", "status", "reason"],
        )

    @cached_property
    def counting(self) -> pd.DataFrame:
        """The metrics that count on each dataset: their range, and the entries' scaled extremes."""
        rows = self.ranked(self.collection.scaled).dropna(subset="scaled")
        groups = rows.groupby(["dataset", "metric", "lower", "upper", "width"])["scaled"]
        return groups.agg(lowest="min", highest="max").reset_index()

    @cached_property
    def narrow(self) -> pd.DataFrame:
        return self.counting[self.counting["width"] < NARROW_RANGE]

    @cached_property
    def lacking_baselines(self) -> pd.DataFrame:
        """The `dataset, method, metric` wherever a baseline has no value to help set the range."""
        means = self.within(self.collection.baselines)
        return means[means["value"].isna()].merge(self.counting[["dataset", "metric"]])

    def dropped(self, dataset: str) -> dict[str, str]:
        """The scored metrics that are left out of every score on a dataset, with the reasons."""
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
