"""The embedding track's boards, in the terminal."""

from typing import Any

import pandas as pd

from bench.results.load import TrackResults
from bench.terminal.output import NO_VALUE, interval, number, show_table
from bench.tracks.embedding.board import EmbeddingBoard, boards

_VERDICTS = {
    "better": "better than",
    "worse": "worse than",
    "unclear": "no clear gap to",
    "too few": "too few studies to compare with",
}


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    tables = []
    for board in boards(results.tables):
        show_board(board, results.badges)
        badges = results.badges_of(board.standings["method"])
        tables.append(board.standings.assign(collection=board.collection, badges=badges))
    return tables


def show_board(board: EmbeddingBoard, badges: dict[str, tuple[str, ...]]) -> None:
    datasets = board.ranks["dataset"].nunique()
    show_table(
        f"Collection: {board.collection}. Mean aggregate rank; lower is better",
        [
            "#",
            "Method",
            "Type",
            "Rank",
            "95% interval",
            "Tissues",
            "Won–tied–lost against baseline",
        ],
        (
            (
                number(row.position, 0),
                row.method,
                ", ".join([row.method_type, *badges.get(row.method, ())]),
                number(row.mean_aggregate_rank),
                interval(row.low, row.high),
                f"{row.tissues}/{datasets}",
                NO_VALUE if pd.isna(row.verdict) else _against_baseline(row),
            )
            for row in board.standings.astype({"position": float}).itertuples()
        ),
    )


def _against_baseline(row: Any) -> str:
    record = f"{row.wins:.0f}–{row.ties:.0f}–{row.losses:.0f}"
    return f"{record}, {_VERDICTS[row.verdict]} {row.baseline}"
