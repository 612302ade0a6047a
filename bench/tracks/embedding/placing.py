"""Where a contributed embedding can be ranked, and where it stands."""

import pandas as pd

from bench.contributions.placing import Places, Placing
from bench.contributions.scores import Field
from bench.results.load import TrackResults
from bench.terminal.output import say
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.terminal import show_board


def _open_datasets(published: TrackResults) -> set[Field]:
    datasets = set()
    for board in boards(published.tables):
        # If no method covers every dataset, a newcomer that did would be the whole field.
        if board.standings["position"].notna().any():
            datasets |= set(map(Field, board.ranks["dataset"].unique()))
    return datasets


def _places(results: TrackResults) -> Places:
    return {
        f"Collection: {board.collection}": {
            row.method: f"no position ({row.mean_aggregate_rank:.2f}; tissues: {row.tissues})"
            if pd.isna(row.position)
            else f"{row.position} ({row.mean_aggregate_rank:.2f})"
            for row in board.standings.itertuples()
        }
        for board in boards(results.tables)
    }


def _show(results: TrackResults, method: str) -> None:
    for board in boards(results.tables):
        if method in set(board.jobs["method"]):
            show_board(board, results.badges)
    if results.cards[method].saw.labels:
        say(f"{method} saw the labels, so the site shows it without a rank.")


PLACING = Placing(
    _open_datasets, _places, "Position, and mean aggregate rank; lower is better.", _show
)
