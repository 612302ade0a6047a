"""Where each track can rank a newcomer, and how it tells where one stands."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import pandas as pd

from bench.contributions.scores import Field
from bench.contributions.tracks.rules import ATLAS, EMBEDDING
from bench.tracks.atlas.ranking import OVERALL, at_own_size, category_scores, ranks
from bench.tracks.atlas.scaling import FIELD, baseline_ranges
from bench.tracks.embedding.board import boards

Tables = dict[str, pd.DataFrame]
Places = dict[str, dict[str, str]]
"""By heading and method."""


@dataclass(frozen=True)
class Ranking:
    open_fields: Callable[[Tables], set[Field]]
    places: Callable[[Tables, Collection[str]], Places]
    """Of all the methods that these community ones can move."""
    legend: str


def _open_tissues(published: Tables) -> set[Field]:
    tissues = set()
    for board in boards(published):
        ranked = board.ranks["dataset"].unique()
        # If no method covers every tissue, a newcomer that did would be the whole field.
        if (board.ranks["method"].value_counts() == len(ranked)).any():
            tissues |= set(map(Field, ranked))
    return tissues


def _places_in_collections(tables: Tables, community: Collection[str]) -> Places:
    return {
        f"Collection: {board.collection}": {
            row.method: f"no position ({row.mean_aggregate_rank:.2f}; tissues: {row.tissues})"
            if pd.isna(row.position)
            else f"{row.position} ({row.mean_aggregate_rank:.2f})"
            for row in board.standings.itertuples()
        }
        for board in boards(tables)
    }


def _scaled_fields(published: Tables) -> set[Field]:
    return {Field(*row) for row in baseline_ranges(published["scores"])[FIELD].to_numpy()}


def _places_in_fields(tables: Tables, community: Collection[str]) -> Places:
    """The baselines alone set the scale, so a selector moves no score but its own."""
    if not community:
        return {}
    table = at_own_size(category_scores(tables["scores"]))
    table = table.assign(position=ranks(table)[OVERALL])
    return {
        str(Field(dataset, route)): {
            row.method: "no overall score"
            if pd.isna(row.position)
            else f"{row.position:g} of {rows['position'].count()} ({row.overall:.2f})"
            for row in rows[rows["method"].isin(community)].itertuples()
        }
        for (dataset, route), rows in table.groupby(FIELD)
    }


RANKINGS = {
    EMBEDDING.track: Ranking(
        _open_tissues, _places_in_collections, "Position, and mean aggregate rank; lower is better."
    ),
    ATLAS.track: Ranking(
        _scaled_fields, _places_in_fields, "Position, and overall score; a higher score is better."
    ),
}
