"""What a board says, in sentences for the site and the terminal."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.ranking.families import AGGREGATE
from bench.ranking.repeats import FEWEST_REPEATS, Repeats
from bench.ranking.tiers import Ranking
from bench.ranking.words import best_sentence, listed
from bench.report.headline import headline
from bench.report.selectors import CONTROL, SUPERVISED
from bench.report.wording import counted, dataset_name, number, route_name
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RANKS, RouteBoard
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.protocol import REPEAT_SHARE
from bench.tracks.atlas.sizes import size_ranks

ON_YOUR_DATA = (
    "bench run atlas --dataset my.h5ad --label cell_type --batch donor --query-batch donor7"
)
_IN_WORDS = {
    "batch": "mixing batches",
    "bio": "keeping biology",
    "mapping": "mapping the query",
    "classification": "transferring labels",
    "unseen": "finding unseen cell types",
}
_MOST_NAMED = 8
_READING_OPTIONS = ("--cells", "--layer", "--rows")


class Answer(NamedTuple):
    gist: str
    """Which selector to use, and with how many genes."""
    verdict: list[str]
    """Who ties for best, and how firm that is."""
    details: list[str]

    @property
    def sentences(self) -> list[str]:
        return list(filter(None, [self.gist, *self.verdict, *self.details]))


def answer(view: AtlasView, board: RouteBoard) -> Answer:
    if board.placed.empty:
        return Answer("No selector has a score on every dataset.", [], [])
    if len(board.datasets) > 1:
        return _over_datasets(view, board)
    if board.repeats:
        return _over_repeats(view, board, board.repeats)
    return Answer("No selector can be called best here.", list(_why_undecided(board)), [])


def recommended(view: AtlasView, board: RouteBoard) -> str | None:
    """The first entry that was run here from code, is no control, and doesn't see the labels."""
    if len(board.datasets) == 1 and not board.repeats:
        return None
    ours = board.placed.index[~board.placed["method"].isin(board.collection.contributed)]
    return next((e for e in ours if not {CONTROL, SUPERVISED} & set(view.rows[e].badges)), None)


def command(view: AtlasView, board: RouteBoard) -> tuple[str, str] | None:
    """What to run next, and what for."""
    if not view.collection.own:
        unsure = len(board.datasets) > 1 and not board.ranking.reliable
        return ("To find out on yours", ON_YOUR_DATA) if unsure else None
    entry, source = recommended(view, board), view.collection.source
    if not entry or not source:
        return None
    job = view.collection.jobs[view.collection.jobs["entry"] == entry].iloc[0]
    card = selector_cards().get(job["method"])
    used = ["--batch"] if not card or "batches" in card.sees else []
    words = [source.path, "--method", json.loads(job["parameters"]).get("named", job["method"])]
    words += ["-n", f"{job['n_genes']:.0f}"] * pd.notna(job["n_genes"])
    words += source.arguments(*used, *_READING_OPTIONS)
    return "To get the genes", f"bench select {shlex.join(words)} --out genes.csv"


def trade(board: RouteBoard, entry: str) -> str:
    """The categories in which it is among the best quarter of the field, and among the worst."""
    columns = {RANKS[key]: words for key, words in _IN_WORDS.items()}
    field = board.placed[list(columns)].rename(columns=columns)
    own = board.standings.loc[entry, list(columns)].rename(columns).astype(float)
    sides = {"strong": own < field.quantile(0.25), "weak": own > field.quantile(0.75)}
    said = [f"{side} at {listed(own.index[is_in])}" for side, is_in in sides.items() if is_in.any()]
    return ", but ".join(said) or "middling at everything"


def _over_datasets(view: AtlasView, board: RouteBoard) -> Answer:
    said = headline(
        board.ranking,
        partial(view.marked, board),
        command=ON_YOUR_DATA,
        contributed=list(board.contest.contributed),
        entry="selector",
    )
    gist, why = _pick(view, board, sure=board.ranking.reliable)
    return Answer(
        gist, [said.answer, said.reliability], [why, _random_too(board), _best_size(board)]
    )


def _over_repeats(view: AtlasView, board: RouteBoard, repeats: Repeats) -> Answer:
    placed, [count] = board.placed, board.n_repeats.values()
    tied = [view.marked(board, entry) for entry in placed.index[placed["tier"].isin([1])]]
    if behind := placed["tier"].isin([2]).sum():
        verdict = [
            best_sentence(tied, _MOST_NAMED),
            f"{counted(behind, 'other is', 'others are')} clearly behind.",
        ]
    else:
        verdict = [
            f"All {len(tied)} selectors are tied for best: none has a real lead.",
            f"More repeats can show a smaller lead: run again with --repeats {2 * count}."
            * (count == FEWEST_REPEATS),
        ]
    gist, why = _pick(view, board, sure=behind > 0)
    details = [why, _random_too(board), *_behind_by_category(view, board, repeats)]
    if view.collection.own:
        details.append(_other_sizes(view, board))
        if left := (board.distinct["position"].isna() & (board.distinct["datasets"] > 0)).sum():
            verdict.append(f"This leaves out {counted(left, 'selector')} with no repeats.")
    agreement = number(Ranking(repeats.ranks[AGGREGATE]).agreement)
    details += [
        f"The verdict rests on {count} repeats, each on {REPEAT_SHARE:.0%} of the cells. The "
        f"orders in two halves of them, which share most cells, have a correlation of {agreement}.",
        "The verdict covers other cells of these samples, with this query and "
        f"{route_name(board.route)}. It does not cover other donors.",
    ]
    return Answer(gist, verdict, details)


def _behind_by_category(view: AtlasView, board: RouteBoard, repeats: Repeats) -> Iterator[str]:
    """Selectors that tie overall may still differ in what they trade."""
    judged = board.standings.loc[repeats.values.index.unique("entry")]
    for category, words in _IN_WORDS.items():
        values = repeats.values[[each for each in SCORED if METRICS[each].family == category]]
        if values.isna().all(axis=None):
            continue
        ranks = judged[RANKS[category]].sort_values()
        tied = replace(repeats, values=values).unbeaten(ranks)
        if behind := [view.marked(board, entry) for entry in ranks.index[~tied]]:
            yield f"Clearly behind at {words}: {listed(behind)}."


def _why_undecided(board: RouteBoard) -> Iterator[str]:
    [count] = board.n_repeats.values()
    if count:
        yield (
            f"It takes {FEWEST_REPEATS} repeats to tell a real lead from luck, and the selectors "
            f"have {count} in common."
        )
    else:
        yield "With no repeats, another fit could move a selector across most of the field."
    if board.collection.own:
        yield (
            f"For a verdict, give the same bench run atlas command again, with --repeats "
            f"{FEWEST_REPEATS}. It keeps these results, and adds the repeats."
        )


def _pick(view: AtlasView, board: RouteBoard, *, sure: bool) -> tuple[str, str]:
    """Which selector and how many genes, and why."""
    if not (entry := recommended(view, board)):
        return "Only controls and selectors that need cell types have a position.", ""
    row = board.standings.loc[entry]
    name = view.heading("method", row["method"]).name.replace(", ", " ")
    size = f"{row['n_genes']:,.0f} genes"
    if pd.isna(row["n_genes"]):
        size = f"the number of genes that it chooses (about {row['genes']:,.0f})"
    why = f"{name} has the best mean rank"
    if row["position"] > 1:
        why += ", apart from controls, contributed lists and selectors that need cell types"
    if pd.notna(row["tier"]) and row["tier"] > 1:
        why += ", though it is clearly behind the best"
    verb = "Use" if sure else "As a first try, use"
    return f"{verb} {name}, and {size}.", f"{why}. It is {trade(board, entry)}."


def _best_size(board: RouteBoard) -> str:
    ranks = size_ranks(board)
    if len(ranks) < 2 or (shared := ranks.dropna(axis="columns").mean()).empty:
        return ""
    each = ranks.idxmin(axis="columns")
    span = f", but one dataset's best was anywhere from {each.min():,.0f} to {each.max():,.0f}"
    return (
        f"Over the {len(ranks)} datasets on which several sizes were tried, "
        f"{shared.idxmin():,.0f} genes ranked best{span * (each.nunique() > 1)}."
    )


def _random_too(board: RouteBoard) -> str:
    tied = board.placed[board.placed["tier"].isin([1])]
    if not len(random := tied.index[tied["method"] == "random"]):
        return ""
    return f"Even random genes are tied for best: they are {trade(board, random[0])}."


def _other_sizes(view: AtlasView, board: RouteBoard) -> str:
    if not (entry := recommended(view, board)) or pd.isna(board.entries.at[entry, "n_genes"]):
        return ""
    rows = board.standings.dropna(subset=["tier", "n_genes"]).sort_values("n_genes")
    rows = rows[rows["method"] == board.entries.at[entry, "method"]].drop(index=entry)
    if rows.empty:
        return "The advised selector was tried at one size. For more, add -n 500 -n 2000 -n 5000."
    return " ".join(
        f"With {listed(f'{size:,.0f}' for size in own['n_genes'])} genes, the same selector is "
        f"{'tied for best too' if tier == 1 else 'clearly behind'}."
        for tier, own in rows.groupby("tier")
    )


def cautions(board: RouteBoard) -> Iterator[str]:
    """What could mislead a reader of the paper's scaled scores."""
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
