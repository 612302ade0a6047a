"""What a board says, and what could mislead its reader, in sentences for the site and terminal."""

import shlex
from collections.abc import Iterator

import pandas as pd

from bench.ranking.leads import FEWEST_GROUPS
from bench.report.selectors import CONTROL, SUPERVISED
from bench.report.wording import counted, dataset_name, number, route_name
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import STANDARD, RouteBoard
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.ranking import OVERALL
from bench.tracks.atlas.scaling import NARROW_RANGE

_NAMES_IN_A_SENTENCE = 5
_MOVE = 0.1
ONE_FIT = (
    "With one dataset and one seed, the order is no recommendation: another fit can move a "
    "selector across most of the field."
)


def answer(view: AtlasView, board: RouteBoard) -> Iterator[str]:
    """Which selector to use, and how firm that is."""
    placed = board.placed
    if placed.empty:
        yield "No selector has a score on every dataset."
        return
    firsts = placed.index[placed["position"] == 1]
    several = len(board.datasets) > 1
    score = f"an overall score of {number(placed[OVERALL].iloc[0])}"
    if several:
        ranks = "; ".join(number(rank, 1) for rank in placed["mean_rank"][firsts])
        score = f"a mean score of {number(placed[OVERALL].iloc[0])} and a mean rank of {ranks}"
    verb = "is" if len(firsts) == 1 else "are"
    yield f"{_names(view, firsts)} {verb} first of {len(placed)}, with {score}."
    usable = [e for e in placed.index if not {CONTROL, SUPERVISED} & set(view.rows[e].badges)]
    if usable and usable[0] not in firsts:
        yield (
            "The best selector that is no control and needs no labels is "
            f"{_names(view, usable[:1])}, with {number(placed.at[usable[0], OVERALL])}."
        )
    yield from _over_datasets(view, board) if several else _on_one_dataset(view, board)
    others = _best(placed["without_narrow"])
    if len(others) and not firsts.isin(others).any():
        yield f"Without the metrics of narrow range, the first is {_names(view, others)}."


def _over_datasets(view: AtlasView, board: RouteBoard) -> Iterator[str]:
    ranks = board.placed["mean_rank"]
    if ranks.iloc[0] > ranks.min():
        best = _names(view, _best(-ranks))
        yield f"By mean rank the first is {best}, with {number(ranks.min(), 1)}."
    verdicts = board.uncertainty["verdict"][ranks.index]
    standard = view.rows[STANDARD].name
    if (verdicts == "better").any():
        yield (
            f"A real lead over {standard}: {_names(view, ranks.index[verdicts == 'better'])}. "
            f"Each of the {verdicts.count()} leads is tested alone, so a few may pass by chance."
        )
    elif verdicts.isin(["worse", "unclear"]).any():
        yield f"Nothing has a real lead over {standard}."
    elif (verdicts == "too few").any():
        yield f"With under {FEWEST_GROUPS} studies, no lead can be called real."


def _on_one_dataset(view: AtlasView, board: RouteBoard) -> Iterator[str]:
    placed = board.placed
    spread = board.collection.seed_spreads.get((board.datasets[0], board.route))
    if spread is not None:
        close = (placed[OVERALL].max() - placed[OVERALL] <= spread).sum() - 1
        yield (
            f"The integration's seed alone moves a baseline's score by {number(spread)}, and "
            f"{counted(close, 'other is', 'others are') if close else 'no other is'} that close "
            "to the first."
        )
    else:
        yield ONE_FIT
    yield from _best_size(view, board)


def _best_size(view: AtlasView, board: RouteBoard) -> Iterator[str]:
    sized = board.placed.dropna(subset="n_genes")
    sized = sized.loc[[each for each in sized.index if CONTROL not in view.rows[each].badges]]
    by_size = sized.pivot(index="method", columns="n_genes", values=OVERALL)
    by_size = by_size[by_size.count(axis=1) > 1]
    # A baseline is also run at its own size, which the others may lack.
    by_size = by_size.loc[:, by_size.count() > len(by_size) / 2].dropna()
    if len(by_size) and len(by_size.columns) > 1:
        # Wins are counted, because one extreme score would decide a mean.
        wins = by_size.round(9).rank(axis=1, method="min", ascending=False).eq(1).sum()
        counts = (f"{size:,.0f} genes for {count}" for size, count in wins.items())
        yield (
            f"Of the {counted(len(by_size), 'selector')} run at every size, the best size is "
            f"{', '.join(counts)}."
        )


def select_command(view: AtlasView, board: RouteBoard) -> str | None:
    """Gets the genes of the best entry that is no control, for a user's own dataset."""
    for best in board.placed.itertuples() if view.collection.own else ():
        card = selector_cards().get(best.method)
        if card and not card.control:
            options = ["--method", card.id] + ["-n", f"{best.n_genes:.0f}"] * pd.notna(best.n_genes)
            options += ["--batch", "KEY"] * ("batches" in card.sees)
            options += ["--label", "KEY"] * ("labels" in card.sees)
            return f"bench select FILE {shlex.join(options)} --out genes.csv"
    return None


def cautions(board: RouteBoard) -> Iterator[str]:
    if len(narrow := board.narrow):
        extremes = narrow[["lowest", "highest"]].abs().max(axis=1)
        worst = narrow.loc[extremes.idxmax()]
        where = f" on {dataset_name(worst['dataset'])}" if len(board.datasets) > 1 else ""
        moved = ((board.standings[OVERALL] - board.standings["without_narrow"]).abs() > _MOVE).sum()
        yield (
            f"{len(narrow)} of the {len(board.counting)} baseline ranges "
            f"{'is' if len(narrow) == 1 else 'are'} under {NARROW_RANGE} wide, and scaling is "
            f"unclipped. The baselines span {worst['width']:.2g} of {worst['metric']}{where}, so "
            f"its scaled values run from {number(worst['lowest'], 1)} to "
            f"{number(worst['highest'], 1)}. Narrow ranges move "
            f"{counted(moved, 'overall score') if moved else 'no overall score'} by over {_MOVE}."
        )
    for (dataset, method), rows in board.lacking_baselines.groupby(["dataset", "method"]):
        yield (
            f"On {dataset_name(dataset)}, the baseline {method} lacks "
            f"{counted(len(rows), 'metric')}, so the other baselines set those ranges."
        )
    if board.fewest_seeds == 1:
        yield f"{route_name(board.route)}'s baseline ranges rest on one integration seed."


def unscaled(view: AtlasView) -> Iterator[str]:
    for dataset, route in view.collection.unscaled:
        yield (
            f"{dataset_name(dataset)} has no scores along {route_name(route)}: they need a range "
            "between the four baselines. Run the same command again, with --retry-failed if any "
            "of those failed."
        )


def _best(merits: pd.Series) -> pd.Index:
    return merits.index[merits.round(9) == merits.round(9).max()]


def _names(view: AtlasView, entries: pd.Index | list[str]) -> str:
    names = []
    for row in (view.rows[entry] for entry in entries):
        marks = ", ".join(badge.name for badge in row.badges if badge.name != "baseline")
        names.append(f"{row.name} [{marks}]" if marks else row.name)
    more = len(names) - _NAMES_IN_A_SENTENCE
    return "; ".join(names[:_NAMES_IN_A_SENTENCE]) + f" and {more} more" * (more > 0)
