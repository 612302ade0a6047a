"""Where a contributed gene selector can be ranked, and where each selector stands."""

from typing import Any

import pandas as pd

from bench.contributions.placing import Places, Placing
from bench.contributions.scores import Field
from bench.results.load import TrackResults
from bench.tracks.atlas.board import RouteBoard, route_boards
from bench.tracks.atlas.collection import atlas_collections
from bench.tracks.atlas.scaling import FIELD, baseline_ranges


def _scaled_fields(published: TrackResults) -> set[Field]:
    return {Field(*row) for row in baseline_ranges(published.tables["scores"])[FIELD].to_numpy()}


def _places(results: TrackResults) -> Places:
    boards = [
        board.only(dataset)
        for collection in atlas_collections(results)
        for board in route_boards(collection)
        for dataset in board.datasets + board.subsets
    ]
    return {str(Field(board.datasets[0], board.route)): _on_one_dataset(board) for board in boards}


def _on_one_dataset(board: RouteBoard) -> dict[str, str]:
    rows = board.standings[board.standings["datasets"] > 0]
    names = rows["method"].mask(rows["method"].duplicated(keep=False), rows.index.to_series())
    return {names[row.Index]: _place(row, board) for row in rows.itertuples()}


def _place(row: Any, board: RouteBoard) -> str:
    if pd.isna(row.position):
        return f"no position; would be {row.would_be} ({row.aggregate_rank:.2f})"
    return f"{row.position} of {len(board.placed)} ({row.aggregate_rank:.2f})"


PLACING = Placing(_scaled_fields, _places, "Position, and aggregate rank; 1 is best.")
