"""The crafted track's boards, in the terminal."""

from typing import Any

import pandas as pd

from bench.datasets.designs import DESIGNS, REGIONS
from bench.results.load import TrackResults
from bench.results.store import Store
from bench.terminal.output import NO_VALUE, interval, number, say, show_table
from bench.tracks.crafted.advice import ON_YOURS, Advice
from bench.tracks.crafted.board import (
    CraftedBoard,
    crafted_boards,
    published_separations,
)
from bench.tracks.crafted.separation import KINDS, OVERALL, Question

_AGAINST_RANDOM = {"better": "better", "worse": "worse", "unclear": "no clear gap"}


def show_boards(results: TrackResults) -> list[pd.DataFrame]:
    """The answers come first, and the paper's view after them all."""
    boards = crafted_boards(results.tables)
    sources = Store(results.folder, results.track).sources()
    for board in boards:
        if board.separations.contests and not board.is_published:
            _show_separations(board.dataset, Advice(board.separations, sources.get(board.dataset)))
    if published := published_separations(boards):
        _show_separations(", ".join(published.values["dataset"].unique()), Advice(published))
        say(f"To find out on yours: {ON_YOURS}\n")
    return list(map(show_board, boards))


def show_board(board: CraftedBoard) -> pd.DataFrame:
    """The paper's view. Returns the rows for `--out`."""
    if len(board.standings):
        _show_standings(board)
    show_remarks(board)
    uncrafted = board.values[~board.values["design"].isin(DESIGNS)]
    if len(uncrafted):
        _show_uncrafted(board.dataset, uncrafted)
    return board.exported.assign(dataset=board.dataset, subsamples=board.settings.get("subsamples"))


def show_remarks(board: CraftedBoard) -> None:
    for remark in filter(None, [*board.skips, board.caveat]):
        say(f"{board.dataset}: {remark}")


def _show_separations(title: str, advice: Advice) -> None:
    say("\n".join([f"Which genes for {title}?", *advice.answers, advice.reliability()]))
    if selection := advice.selection:
        say("\n  ".join(selection))
    say("\n".join([advice.evidence, *advice.failures, ""]))

    contests = advice.separations.contests
    kinds = [kind for kind in KINDS if kind in contests]

    def value(question: Question, method: str) -> str:
        contest = contests[question]
        mark = "*" * (contest.has_verdicts and method in contest.best)
        return number(contest.standings["mean"].get(method, float("nan"))) + mark

    show_table(
        "Mean separation: 0 is chance, and 1 a group wholly apart. * is tied for best",
        ["#", "Selector", "All", "Against random", *(", ".join(k).capitalize() for k in kinds)],
        (
            (
                number(row.position, 0),
                row.Index + " (lacks some results)" * (not row.complete),
                value(OVERALL, row.Index),
                _AGAINST_RANDOM.get(row.against_random, NO_VALUE),
                *(value(kind, row.Index) for kind in kinds),
            )
            for row in advice.separations.standings.astype({"position": float}).itertuples()
        ),
    )


def _show_standings(board: CraftedBoard) -> None:
    designs = board.ranks["design"].nunique()
    say(f"{board.dataset}, in the paper's view: {board.headline(board.designs)}")
    show_table(
        f"MultiK ({board.settings['subsamples']} subsamples) and DiProPerm. Mean rank; lower is "
        "better",
        ["#", "Selector", "Rank", "95% interval", "Tier", *map(str.capitalize, REGIONS), "Designs"],
        (
            (
                number(row.position, 0),
                row.method,
                number(row.mean_rank),
                interval(row.low, row.high),
                number(row.tier, 0),
                *(number(getattr(row, region)) for region in REGIONS),
                f"{row.designs}/{designs}",
            )
            for row in board.standings.astype({"position": float, "tier": float}).itertuples()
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
