"""`bench rank`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.cli.options import RESULTS, OutTable, Results, Track
from bench.cli.output import NO_VALUE, number, show_table, write_table
from bench.errors import BenchError

if TYPE_CHECKING:
    from bench.results.board import Board

_VERDICTS = {
    "better": "better than",
    "worse": "worse than",
    "unclear": "no clear gap to",
    "too few": "too few studies to compare with",
}


def rank(
    track: Annotated[Track, typer.Option()] = Track.embedding,
    results: Results = RESULTS,
    out: OutTable = None,
) -> None:
    """Print the leaderboard of each collection in a results folder."""
    import pandas as pd

    from bench.results.board import boards, read_tables

    found = boards(read_tables(results))
    if not found:
        raise BenchError(f"{results} holds no {track} results. Make some with: bench run {track}")
    for board in found:
        show_board(board)
    if out:
        tables = [board.standings.assign(collection=board.collection) for board in found]
        write_table(pd.concat(tables), out)


def show_board(board: Board) -> None:
    import pandas as pd

    tissues = board.ranks["dataset"].nunique()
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
                NO_VALUE if pd.isna(row.position) else row.position,
                row.method,
                row.method_type,
                number(row.mean_aggregate_rank),
                NO_VALUE if pd.isna(row.low) else f"{row.low:.2f} to {row.high:.2f}",
                f"{row.tissues}/{tissues}",
                NO_VALUE if pd.isna(row.verdict) else _against_baseline(row),
            )
            for row in board.standings.itertuples()
        ),
    )


def _against_baseline(row: Any) -> str:
    record = f"{row.wins:.0f}–{row.ties:.0f}–{row.losses:.0f}"
    return f"{record}, {_VERDICTS[row.verdict]} {row.baseline}"
