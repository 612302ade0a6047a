"""Some datasets' results along one route, ranked: all that the terminal and the site show."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from bench.datasets.catalog import dataset_cards
from bench.metrics.atlas.catalog import SCORED
from bench.ranking import standings as resampled
from bench.tracks.atlas.collection import AtlasCollection, entry_id, keyed
from bench.tracks.atlas.protocol import BENCHMARK_SEED
from bench.tracks.atlas.ranking import OVERALL, SCORES, at_own_size, ranks, standings
from bench.tracks.atlas.scaling import BASELINES, NARROW_RANGE, is_baseline

STANDARD = entry_id("scanpy-cell-ranger-batch", BASELINES["scanpy-cell-ranger-batch"])
"""The one baseline that is a selector in common use. Leads are measured from it."""

_LEAD = ["wins", "ties", "losses", "lead", "lead_low", "lead_high", "verdict"]


@dataclass(frozen=True)
class AtlasBoard:
    collection: AtlasCollection
    route: str
    datasets: tuple[str, ...]
    subsets: tuple[str, ...] = ()
    """Scored too, but in no mean: their cells are already counted with their parent's."""

    def only(self, *datasets: str) -> "AtlasBoard":
        return replace(self, datasets=datasets, subsets=())

    def within(self, table: pd.DataFrame) -> pd.DataFrame:
        """The rows of these datasets and this route."""
        return table[table["dataset"].isin(self.datasets) & (table["route"] == self.route)]

    def ranked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Of those, the rows of the board's entries. On a user's dataset, every size is one."""
        rows = self.within(table)
        return rows[rows["entry"].isin(self.entries.index)]

    @cached_property
    def cell_counts(self) -> dict[str, int]:
        """By dataset, in its reference and query together."""
        cells = self.collection.composition.groupby("dataset")["cells"].sum()
        return {dataset: cells.get(dataset, 0) for dataset in self.datasets}

    @cached_property
    def entries(self) -> pd.DataFrame:
        """The `method` and `n_genes` of each entry that was run, with or without success."""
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
        means = keyed(standings(self.table)).set_index("entry")
        table = self.entries.assign(
            genes=self.ranked(self.collection.genes).groupby("entry")["size"].mean(),
            datasets=means["datasets"].reindex(self.entries.index, fill_value=0),
            **means[[*SCORES, "mean_rank", "rank_sd"]],
            without_narrow=self.table.groupby("entry")["without_narrow"].mean(),
        )
        complete = table[OVERALL].round(9).where(table["datasets"] == len(self.datasets))
        table.insert(0, "position", complete.rank(method="min", ascending=False).astype("Int64"))
        return table.sort_values(["position", OVERALL, "entry"], ascending=[True, False, True])

    @cached_property
    def placed(self) -> pd.DataFrame:
        return self.standings.dropna(subset="position")

    @cached_property
    def leads(self) -> pd.DataFrame:
        """By dataset and entry, its overall rank as `aggregate_rank`, and that of `STANDARD`."""
        rows = self.ranks.assign(aggregate_rank=self.ranks[OVERALL], baseline=STANDARD)
        is_standard = rows["entry"] == STANDARD
        theirs = rows["dataset"].map(rows[is_standard].set_index("dataset")[OVERALL])
        return rows.assign(baseline_rank=theirs.astype(float).mask(is_standard))

    @cached_property
    def uncertainty(self) -> pd.DataFrame:
        """In the order of `standings`: the overall score's interval, and the lead in places."""
        rows = self.leads.assign(method=self.leads["entry"], method_type="")
        scores = rows.assign(aggregate_rank=self.table[OVERALL], baseline_rank=float("nan"))
        of_scores, of_ranks = (resampled.standings(r).set_index("method") for r in (scores, rows))
        return of_scores[["low", "high"]].join(of_ranks[_LEAD]).reindex(self.standings.index)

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
        """The `dataset, method, metric` of each baseline that has no part in a range."""
        means = self.within(self.collection.baselines)
        return means[means["value"].isna()].merge(self.counting[["dataset", "metric"]])

    def dropped(self, dataset: str) -> dict[str, str]:
        """Why each scored metric that counts for nobody on a dataset doesn't."""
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


def atlas_boards(collection: AtlasCollection) -> list[AtlasBoard]:
    """One for each route that has scores, from that with the most datasets."""
    boards = []
    for route, rows in collection.categories.dropna(subset=OVERALL).groupby("route"):
        scored = sorted(set(rows["dataset"]))
        subsets = [each for each in scored if parent_of(each) in scored]
        whole = [each for each in scored if each not in subsets]
        boards.append(AtlasBoard(collection, route, tuple(whole), tuple(subsets)))
    return sorted(boards, key=lambda board: (len(board.datasets), board.route), reverse=True)


def parent_of(dataset: str) -> str | None:
    card = dataset_cards().get(dataset)
    return card.subset_of if card else None
