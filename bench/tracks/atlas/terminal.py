"""The atlas track's boards, in the terminal."""

from typing import Any

import pandas as pd

from bench.errors import BenchError
from bench.metrics.atlas.catalog import CATEGORIES, SCORED
from bench.report.wording import route_name
from bench.results.load import TrackResults
from bench.terminal.output import NO_VALUE, number, say, show_table, warn
from bench.tracks.atlas.board import RANKS, RouteBoard
from bench.tracks.atlas.download import standings_table
from bench.tracks.atlas.pages.advice import answer, command, unscaled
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
        _advise(view, board)
        _show_standings(view, board)
        _show_categories(board)
        _explain(view, board)
    for method, evidence in results.flagged.items():
        say(f"{method} is flagged. {evidence}")
    return [_for_a_file(view, board) for view, board in boards]


def _for_a_file(view: AtlasView, board: RouteBoard) -> pd.DataFrame:
    table = standings_table(board)
    table.insert(0, "collection", view.collection.id)
    table.insert(1, "route", board.route)
    badges = [" ".join(_badges(view, entry)) for entry in table.index]
    table.insert(table.columns.get_loc("verdict") + 1, "badges", badges)
    return table


def _badges(view: AtlasView, entry: str) -> list[str]:
    return [badge.name for badge in view.rows[entry].badges]


def _advise(view: AtlasView, board: RouteBoard) -> None:
    say(f"{view.name}, along {route_name(board.route)}\n")
    for sentence in answer(view, board).sentences:
        say(sentence)
    if step := command(view, board):
        say(": ".join(step))
    say("")


def _show_standings(view: AtlasView, board: RouteBoard) -> None:
    def cells(row: Any) -> list[object]:
        marks = [badge for badge in _badges(view, row.Index) if badge != "baseline"]
        if 0 < row.datasets < len(board.datasets):
            marks.append(f"on {row.datasets} of {len(board.datasets)} datasets")
        if pd.notna(row.would_be) and not board.is_one_fit:
            marks.append(f"would be no. {row.would_be}")
        return [
            number(row.position, 0),
            f"{row.method} ({', '.join(marks)})" if marks else row.method,
            _genes(row),
            number(row.aggregate_rank, 1),
            NO_VALUE if pd.isna(row.tier) else "yes" if row.tier == 1 else "no",
            number(row.overall),
        ]

    table = pd.DataFrame(
        map(cells, board.distinct.astype({"position": float}).itertuples()),
        columns=["#", "Selector", "Genes", "Mean\nrank", "Tied for\nbest", "Scaled\nscore"],
    )
    if board.is_one_fit:
        del table["#"]
    if board.distinct["tier"].isna().all():
        del table["Tied for\nbest"]
    show_table("A mean rank of 1 is best", list(table), table.to_numpy().tolist())


def _show_categories(board: RouteBoard) -> None:
    if len(leaders := board.placed.head(_SHOWN_BY_CATEGORY)):
        show_table(
            "What they trade: mean rank by category. --out writes all rows",
            ["Selector", "Genes", *(_HEADINGS.get(key, key.capitalize()) for key in CATEGORIES)],
            (
                (row.method, _genes(row), *(number(getattr(row, RANKS[k]), 1) for k in CATEGORIES))
                for row in leaders.itertuples()
            ),
        )


def _genes(row: Any) -> str:
    """How many it selected, over how many it was asked for if those are more."""
    if pd.isna(row.n_genes):
        return f"{number(row.genes, 0)}*"
    return f"{row.genes:.0f}/" * bool(row.genes < row.n_genes) + f"{row.n_genes:.0f}"


def _explain(view: AtlasView, board: RouteBoard) -> None:
    say("The scaled score is the paper's. Higher is better, and it sets no position.")
    say(f"* Its own number of genes{', as a mean over datasets' * (len(board.datasets) > 1)}.")
    if not view.collection.own:
        say(f"Datasets: {', '.join(board.datasets)}.")
    if board.subsets:
        say(f"In no mean, being subsets of those: {', '.join(board.subsets)}.")
    if others := board.within(view.collection.jobs)["entry"].nunique() - len(board.entries):
        say(f"Selectors stand here at their own size. For {others} at other sizes, run: bench site")
    for gap in board.gaps[board.gaps["status"] != "not run"].itertuples():
        say(f"{view.rows[gap.entry].name} on {gap.dataset}: {gap.status}. {gap.reason}")
    for twin, first in board.twins.items():
        names = f"{view.rows[first].name} and {view.rows[twin].name}"
        say(f"{names} chose the same genes, so they count once.")
    for dataset, ranks in board.ranks.groupby("dataset"):
        if lacking := [metric for metric in SCORED if ranks[metric].isna().all()]:
            say(f"No selector has these metrics on {dataset}: {', '.join(lacking)}.")
    say("")
