"""How many genes: each selector's sizes, ranked against each other as a board ranks selectors."""

import pandas as pd

from bench.metrics.atlas.catalog import SCORED
from bench.ranking.families import AGGREGATE
from bench.ranking.ranks import metric_ranks
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import ALL_CELLS
from bench.tracks.atlas.ranking import WEIGHTING


def size_ranks(board: RouteBoard) -> pd.DataFrame:
    """Datasets × sizes: the mean aggregate rank, over the selectors run at all of those sizes."""
    sizes = board.within(board.collection.jobs)[["entry", "method", "n_genes"]].drop_duplicates()
    controls = [card.id for card in selector_cards().values() if card.control]
    twins = [] if board.collection.own else board.entries["method"][list(board.twins)]
    sizes = sizes[~sizes["method"].isin([*controls, *twins])].dropna()
    fits = board.within(board.collection.values).merge(sizes)
    means = {}
    for dataset, own in fits[fits["repeat"] == ALL_CELLS].groupby("dataset"):
        own = own[own.groupby("method")["n_genes"].transform("size") > 1]
        # A baseline is also run at its own size, which the others may lack.
        own = own[own.groupby("n_genes")["method"].transform("size") > own["method"].nunique() / 2]
        if (count := own["n_genes"].nunique()) > 1:
            own = own[own.groupby("method")["n_genes"].transform("size") == count]
            ranks = metric_ranks(own.set_index(["method", "n_genes"])[list(SCORED)])
            means[dataset] = WEIGHTING.aggregate(ranks)[AGGREGATE].groupby("n_genes").mean()
    return pd.DataFrame(means).T.dropna(how="all").rename_axis(index="dataset", columns=None)
