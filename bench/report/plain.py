"""The board, terminal table and page of a track that has none of its own.

Methods are ranked on each metric within a dataset, the ranks are averaged in the track's families,
and each collection of datasets has a board.
"""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import pandas as pd

from bench.ranking.families import AGGREGATE, Families
from bench.ranking.ranks import field_of, metric_ranks
from bench.ranking.seeds import over_seeds
from bench.ranking.tiers import Ranking
from bench.report.explorer.columns import headline_column, metric_columns
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Explorer, Row, Unit
from bench.report.explorer.payload import explorer_files
from bench.report.explorer.table import published_table
from bench.report.headline import Headline, headline
from bench.report.page import Page, TrackSite, records, slug
from bench.report.wording import dataset_name, standing
from bench.results.grouping import study_of
from bench.results.load import Tables, TrackResults, by_collection
from bench.terminal.output import NO_VALUE, interval, number, say, show_table
from bench.track import Track, tracks

_KEYS = ["dataset", "method"]


@dataclass(frozen=True)
class PlainBoard:
    track: Track
    collection: str
    tables: Tables

    @cached_property
    def values(self) -> pd.DataFrame:
        return over_seeds(self.tables["scores"], [*_KEYS, "metric"])

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """By dataset and method: a column for each metric and family, and the aggregate rank."""
        cards = self.track.metric_cards().values(), self.track.family_cards().values()
        families = Families.from_cards(*cards)
        # A method that doesn't apply to a dataset doesn't cover it. One that failed there does.
        values = self.values[self.values["status"] != "undefined"]
        wide = values.pivot(index=_KEYS, columns="metric", values="value")
        ranks = metric_ranks(wide.reindex(columns=list(families.of_metric)))
        return ranks.join(families.aggregate(ranks)).dropna(subset=AGGREGATE)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.ranks[AGGREGATE], self.field, study_of)

    @property
    def field(self) -> pd.Index:
        return field_of(self.ranks.index)

    @property
    def standings(self) -> pd.DataFrame:
        return self.ranking.standings.rename_axis("method")

    @property
    def headline(self) -> Headline:
        names = dict(self.tables["jobs"][["method", "method_name"]].to_numpy())
        command = f"bench run {self.track.name} --dataset FILE --label KEY"
        return headline(self.ranking, names.__getitem__, command=command)


def plain_boards(results: TrackResults) -> list[PlainBoard]:
    track = tracks()[results.track]
    return [PlainBoard(track, *each) for each in by_collection(results.tables).items()]


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    boards = plain_boards(results)
    for board in boards:
        show_table(
            f"Collection: {board.collection}. Mean aggregate rank; lower is better",
            ["#", "Method", "Rank", "95% interval", "Datasets", "Standing"],
            (
                (
                    row["position"] or NO_VALUE,
                    row["method"],
                    number(row["mean"]),
                    interval(row["low"] or nan, row["high"] or nan),
                    row["units"],
                    standing(row["tier"], row["would_be"]),
                )
                for row in records(board.standings.reset_index())
            ),
        )
        for line in board.headline.lines:
            say(line)
    return [board.standings.reset_index().assign(collection=board.collection) for board in boards]


def site(results: TrackResults) -> TrackSite:
    boards, home = plain_boards(results), f"{results.track}-results/"
    urls = {
        b.collection: home if b is boards[0] else f"{home}{slug(b.collection)}/" for b in boards
    }
    return TrackSite(results, [_page(board, urls) for board in boards], urls=urls)


def _page(board: PlainBoard, urls: dict[str, str]) -> Page:
    track, url, jobs = board.track, urls[board.collection], board.tables["jobs"]
    methods = {job.method: job for job in jobs.itertuples()}
    layout = Layout(dict.fromkeys([*board.standings.index, *methods]), sorted(set(jobs["dataset"])))
    ranks, standings = board.ranks.reset_index(), board.standings
    explorer = Explorer(
        name=f"cellboard-{track.name}-{slug(board.collection)}",
        unit="dataset",
        rows=[
            Row(
                key,
                methods[key].method_name,
                url,
                methods[key].method_type,
                in_field=key in board.field,
            )
            for key in layout.rows
        ],
        units=[Unit(dataset, dataset_name(dataset), url) for dataset in layout.units],
        columns=[
            headline_column(layout, "dataset", ranks, jobs),
            *metric_columns(
                layout, track.family_cards(), track.metric_cards(), board.values, ranks
            ),
        ],
        presets=[layout.preset("all", "All datasets", layout.units, standings, board.headline)],
        scale=(1, max(len(standings), 2)),
    )
    downloads = {"scores": board.tables["scores"], "standings": standings.reset_index()}
    return Page(
        url,
        track.question,
        f"The results of the {track.name} track.",
        "plain.html",
        {"table": published_table(explorer)},
        tab=track.name.capitalize() if url == next(iter(urls.values())) else "",
        files=explorer_files(url, explorer, downloads),
    )
