"""The atlas track's boards, in the terminal."""

from typing import Any

import pandas as pd

from bench.errors import BenchError
from bench.metrics.atlas.catalog import CATEGORIES
from bench.report.wording import route_name
from bench.results.load import TrackResults
from bench.terminal.output import number, say, show_table, warn
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.advice import answer, cautions, select_command, unscaled
from bench.tracks.atlas.pages.view import AtlasView, atlas_views

_SHOWN_BY_CATEGORY = 10
_HEADINGS = {"classification": "Class."}


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    views = atlas_views(results)
    waiting = [sentence for view in views for sentence in unscaled(view)]
    boards = [(view, board) for view in views for board in view.boards]
    if waiting and not boards:
        raise BenchError(" ".join(waiting))
    for sentence in waiting:
        warn(sentence)
    for view, board in boards:
        _show_standings(view, board)
        _show_categories(board)
        _explain(view, board)
    return [_for_a_file(view, board) for view, board in boards]


def _for_a_file(view: AtlasView, board: RouteBoard) -> pd.DataFrame:
    table = board.standings.join(board.uncertainty).astype({"n_genes": "Int64"})
    table.insert(0, "collection", view.collection.id)
    table.insert(1, "route", board.route)
    return table.assign(badges=[" ".join(_badges(view, entry)) for entry in table.index])


def _badges(view: AtlasView, entry: str) -> list[str]:
    return [badge.name for badge in view.rows[entry].badges]


def _show_standings(view: AtlasView, board: RouteBoard) -> None:
    several, narrow = len(board.datasets) > 1, len(board.narrow) > 0

    def cells(row: Any) -> list[object]:
        marks = _badges(view, row.Index)
        if 0 < row.datasets < len(board.datasets):
            marks.append(f"on {row.datasets} of {len(board.datasets)} datasets")
        return [
            number(row.position, 0),
            f"{row.method} ({', '.join(marks)})" if marks else row.method,
            _genes(row),
            number(row.overall),
            *[number(row.mean_rank, 1)] * several,
            *[number(row.without_narrow)] * narrow,
        ]

    checks = ["Mean\nrank"] * several + ["Without\nnarrow"] * narrow
    show_table(
        f"{view.name}, along {route_name(board.route)}. A higher score is better",
        ["#", "Selector", "Genes", "Overall\nscore", *checks],
        map(cells, board.standings.astype({"position": float}).itertuples()),
    )


def _show_categories(board: RouteBoard) -> None:
    if len(leaders := board.placed.head(_SHOWN_BY_CATEGORY)):
        show_table(
            f"The first {len(leaders)} by category. --out writes them all",
            ["Selector", "Genes", *(_HEADINGS.get(key, key.capitalize()) for key in CATEGORIES)],
            (
                (row.method, _genes(row), *(number(getattr(row, key)) for key in CATEGORIES))
                for row in leaders.itertuples()
            ),
        )


def _genes(row: Any) -> str:
    """How many it selected, over how many it was asked for if those are more."""
    if pd.isna(row.n_genes):
        return f"{number(row.genes, 0)}*"
    return f"{row.genes:.0f}/" * bool(row.genes < row.n_genes) + f"{row.n_genes:.0f}"


def _explain(view: AtlasView, board: RouteBoard) -> None:
    say(f"* Its own number of genes{', as a mean over datasets' * (len(board.datasets) > 1)}.")
    if not view.collection.own:
        say(f"Datasets: {', '.join(board.datasets)}.")
    if board.subsets:
        say(f"In no mean, being subsets of those: {', '.join(board.subsets)}.")
    if others := board.within(view.collection.jobs)["entry"].nunique() - len(board.entries):
        say(f"Selectors stand here at their own size. For {others} at other sizes, run: bench site")
    for gap in board.gaps[board.gaps["status"] != "not run"].itertuples():
        say(f"{view.rows[gap.entry].name} on {gap.dataset}: {gap.status}. {gap.reason}")
    for dataset in board.datasets:
        if dropped := board.dropped(dataset):
            say(f"Not scored on {dataset}, for want of a value or a range: {', '.join(dropped)}.")
    for sentence in [*cautions(board), "", *answer(view, board)]:
        say(sentence)
    if command := select_command(view, board):
        say(f"For the best selector's genes, run: {command}")
    say("")
