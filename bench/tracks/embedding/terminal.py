"""The embedding track's boards, in the terminal."""

from dataclasses import replace
from typing import Any

import pandas as pd

from bench.report.wording import counted, standing
from bench.results.load import TrackResults
from bench.terminal.output import NO_VALUE, interval, number, say, show_table
from bench.tracks.embedding.board import EmbeddingBoard, boards
from bench.tracks.embedding.comparison.tables import show_scores, show_verdict, verdict_text
from bench.tracks.embedding.selections import Selection

_VERDICTS = {
    "better": "better than",
    "worse": "worse than",
    "unclear": "no clear gap to",
    "too few": "too few studies to compare with",
}
_NONE = dict.fromkeys(["position", "tier", "would_be"], 0)


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    tables = []
    for board in boards(results.tables, results.unverified):
        _show_verdicts(board)
        datasets = board.jobs["dataset"].unique()
        if len(datasets) == 1 and not board.verdicts:
            names = {method: results.marked(method, name) for method, name in board.names.items()}
            show_scores(replace(board.verdict(datasets[0]), names=names))
        if len(board.verdicts) != 1:
            show_board(board, results)
        # The columns with which `--out` was released.
        table = board.standings.drop(columns=["would_be", "tier"])
        badges = results.badges_of(table["method"])
        tables.append(table.assign(collection=board.collection, badges=badges))
    return tables


def _show_verdicts(board: EmbeddingBoard) -> None:
    for dataset, verdict in board.verdicts.items():
        say(f"Dataset: {dataset}")
        if len(board.verdicts) == 1:
            show_verdict(verdict)
        else:
            for line in verdict_text(verdict, verdict.notes).splitlines():
                say(line)
        if advice := board.for_a_verdict(dataset):
            say(advice)
        say("")


def show_board(board: EmbeddingBoard, results: TrackResults) -> None:
    for selection in board.rankings:
        _show_standings(board, selection, results)
        for line in board.headline(selection, results).lines:
            say(line)
        say("")
    if len(board.questions) > 1:
        say("A lead over Harmony counts only the tissues with batches.")
    for method, evidence in results.flagged.items():
        if method in board.names:
            say(f"{results.marked(method, method)} takes no position. {evidence}")


def _show_standings(board: EmbeddingBoard, selection: Selection, results: TrackResults) -> None:
    count = len(selection.datasets)
    show_table(
        f"Collection: {board.collection}. {selection.name} ({counted(count, 'tissue')}). "
        "Mean aggregate rank; lower is better",
        [
            "#",
            "Method",
            "Type",
            "Rank",
            "95% interval",
            "Standing",
            "Tissues",
            "Won–tied–lost against baseline",
        ],
        (
            (
                row.position or NO_VALUE,
                row.method,
                ", ".join([row.method_type, *results.badges.get(row.method, ())]),
                number(row.mean_aggregate_rank),
                interval(row.low, row.high),
                standing(row.tier, row.would_be) or NO_VALUE,
                f"{row.tissues}/{count}",
                NO_VALUE if pd.isna(row.verdict) else _against_baseline(row),
            )
            for row in selection.standings.fillna(_NONE).itertuples()
        ),
    )


def _against_baseline(row: Any) -> str:
    record = f"{row.wins:.0f}–{row.ties:.0f}–{row.losses:.0f}"
    return f"{record}, {_VERDICTS[row.verdict]} {row.baseline}"
