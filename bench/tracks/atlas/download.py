"""A board's standings as `bench rank --out` and the site's download give them."""

import pandas as pd

from bench.ranking.means import mean_standings
from bench.results.grouping import study_of
from bench.tracks.atlas.board import RANKS, RouteBoard
from bench.tracks.atlas.collection import keyed
from bench.tracks.atlas.ranking import OVERALL, SCORES, score_entries, score_ranks
from bench.tracks.atlas.scaling import NARROW_RANGE

# Users' programs read these, so each keeps its place and, but for `position`, its meaning.
_RELEASED = [
    *("position", "method", "n_genes", "method_type", "genes", "datasets", *SCORES),
    *("mean_rank", "rank_sd", "without_narrow", "low", "high"),
    *("wins", "ties", "losses", "lead", "lead_low", "lead_high", "verdict"),
]


def standings_table(board: RouteBoard) -> pd.DataFrame:
    """`mean_rank`, `rank_sd`, `without_narrow`, `low` and `high` are of the paper's score."""
    places = score_ranks(board.table).groupby("entry")[OVERALL]
    scores = board.table.set_index(["dataset", "entry"])[OVERALL]
    scaled = board.ranked(board.collection.scaled)
    wide = keyed(score_entries(scaled[scaled["width"] >= NARROW_RANGE]))
    table = board.standings.rename(columns={"low": "rank_low", "high": "rank_high"}).assign(
        mean_rank=places.mean(),
        rank_sd=places.std(),
        without_narrow=wide.groupby("entry")[OVERALL].mean().astype(float),
        **mean_standings(scores, group_of=study_of)[["low", "high"]],
    )
    more = [*RANKS.values(), "rank_low", "rank_high", "tier", "would_be", "same_as"]
    return table[_RELEASED + more].astype({"n_genes": "Int64", "same_as": "string"})
