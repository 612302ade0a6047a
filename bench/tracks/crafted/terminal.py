"""The crafted track's boards, in the terminal."""

from typing import Any

import pandas as pd

from bench.datasets.designs import DESIGNS, REGIONS
from bench.results.load import TrackResults
from bench.terminal.output import NO_VALUE, interval, number, say, show_table
from bench.tracks.crafted.board import CraftedBoard, crafted_boards


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    return list(map(show_board, crafted_boards(results.tables)))


def show_board(board: CraftedBoard) -> pd.DataFrame:
    """Returns the rows for `--out`."""
    if len(board.standings):
        _show_standings(board)
    show_remarks(board)
    uncrafted = board.values[~board.values["design"].isin(DESIGNS)]
    if len(uncrafted):
        _show_uncrafted(board.dataset, uncrafted)
    return board.exported.assign(dataset=board.dataset, subsamples=board.settings.get("subsamples"))


def show_remarks(board: CraftedBoard) -> None:
    for reason, designs in board.skipped.items():
        say(f"{board.dataset}: skipped {', '.join(designs)}. {reason}")
    if board.caveat:
        say(f"{board.dataset}: {board.caveat}")


def _show_standings(board: CraftedBoard) -> None:
    designs = board.ranks["design"].nunique()
    show_table(
        f"{board.dataset}, {board.settings['subsamples']} subsamples. Mean rank; lower is better",
        ["#", "Selector", "Rank", "95% interval", *map(str.capitalize, REGIONS), "Designs"],
        (
            (
                number(row.position, 0),
                row.method,
                number(row.mean_rank),
                interval(row.low, row.high),
                *(number(getattr(row, region)) for region in REGIONS),
                f"{row.designs}/{designs}",
            )
            for row in board.standings.astype({"position": float}).itertuples()
        ),
    )


def _show_uncrafted(dataset: str, values: pd.DataFrame) -> None:
    texts = list(map(_measured, values.itertuples()))
    table = values.assign(text=texts).pivot(index="method", columns="design", values="text")
    show_table(
        f"{dataset}, with nothing crafted",
        ["Selector", *table.columns],
        table.fillna(NO_VALUE).itertuples(),
    )


def _measured(row: Any) -> str:
    if row.status != "ok":
        return row.status
    if pd.isna(row.k_true):
        return f"Z = {number(row.Z, 1)}"
    return f"k: low {row.k_low:.0f}, high {row.k_high:.0f}, true {row.k_true:.0f}"
