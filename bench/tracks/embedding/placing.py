"""Where a contributed embedding can be ranked, and where it stands."""

from typing import Any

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
    places: Places = {}
    for board in boards(results.tables, results.unverified):
        saw_labels = board.jobs["method"][board.jobs["method_type"] == "sees-labels"]
        for selection in board.rankings:
            places[f"Collection: {board.collection}, {selection.name.lower()}"] = {
                **{row.method: _place(row) for row in selection.standings.itertuples()},
                **{m: "not ranked: saw the labels" for m in saw_labels if m in results.badges},
            }
    return places


def _place(row: Any) -> str:
    rank = f"{row.mean_aggregate_rank:.2f}"
    if pd.notna(row.position):
        return f"{row.position} ({rank})"
    would_be = "" if pd.isna(row.would_be) else f"; would be {row.would_be}"
    return f"no position{would_be} ({rank}; tissues: {row.tissues})"


def _show(results: TrackResults, method: str) -> None:
    jobs = results.tables["jobs"]
    for board in boards(results.tables, results.unverified):
        if method in board.names:
            show_board(board, results)
    if "sees-labels" in set(jobs["method_type"][jobs["method"] == method]):
        say(f"{method} saw the labels, so the site shows it without a rank.")
    elif method in results.unverified and method not in results.flagged:
        say(f"{method} takes no position until maintainers have rescored it.")


PLACING = Placing(
    _open_datasets, _places, "Position, and mean aggregate rank; lower is better.", _show
)
