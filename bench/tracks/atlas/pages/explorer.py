"""One board of the atlas track, as the explorer takes it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES, METRICS, SCORED
from bench.ranking.families import AGGREGATE
from bench.report.explorer.columns import OVERALL_GROUP
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Column, Explorer, Group, Note, Unit
from bench.report.page import slug
from bench.report.wording import counted, dataset_name
from bench.tracks.atlas.board import STANDARD, RouteBoard
from bench.tracks.atlas.collection import keyed
from bench.tracks.atlas.pages.view import AtlasView, dataset_url
from bench.tracks.atlas.ranking import OVERALL
from bench.tracks.atlas.scaling import NARROW_RANGE, raw_values

_RUN = Group("run", "Coverage")
_NARROW = (
    f" Narrow: on some dataset the baselines span under {NARROW_RANGE}, so scaling magnifies small "
    "differences."
)
Notes = dict[int, list[Note]]


def explorer_of(view: AtlasView, board: RouteBoard) -> Explorer:
    standings = board.distinct
    ends = np.append(board.ranks[AGGREGATE], standings[["low", "high"]].dropna())
    return Explorer(
        name=f"cellboard-atlas-{slug(board.collection.id)}-{slug(board.route)}",
        unit="dataset",
        rows=[
            replace(view.rows[e], name=view.name_on(board, e), in_field=e in board.contest.field)
            for e in standings.index
        ],
        units=[_unit(board, dataset) for dataset in board.datasets],
        columns=[*_overall(view, board), *_by_category(board), *_coverage(board)],
        layers={"categories": "Category ranks", "scaled": "Scaled metrics", "raw": "Raw metrics"},
        presets=[_layout(board).preset("all", "All datasets", board.datasets, standings)],
        scale=(np.floor(ends.min()) - 1, np.ceil(ends.max()) + 1),
        failure="has no position, or ranks last on that metric",
    )


def _unit(board: RouteBoard, dataset: str) -> Unit:
    about, repeats = counted(board.cell_counts[dataset], "cell"), board.n_repeats[dataset]
    about += f", {counted(repeats, 'repeat')}" * bool(repeats)
    return Unit(dataset, dataset_name(dataset), dataset_url(dataset), about, one_fit=not repeats)


def _layout(board: RouteBoard) -> Layout:
    return Layout(board.distinct.index, board.datasets, ("entry", "dataset"))


def _matrix(board: RouteBoard, rows: pd.DataFrame, column: str) -> np.ndarray:
    return _layout(board).matrix(rows, column).round(9)


def _gaps(board: RouteBoard, *, flag_failures: bool = False) -> Notes:
    """A failure leaves the means over other datasets standing, so only the headline flags it."""
    notes = _layout(board).notes(board.gaps.rename(columns={"reason": "note"}))
    unflagged = {row: [note._replace(failed=False) for note in own] for row, own in notes.items()}
    return notes if flag_failures else unflagged


def _overall(view: AtlasView, board: RouteBoard) -> Iterator[Column]:
    yield Column(
        AGGREGATE,
        "Mean rank",
        OVERALL_GROUP,
        "Selectors are ranked on each metric, and the ranks are averaged within categories. This "
        "is the categories' weighted mean, over all repeats and datasets. 1 is best.",
        _matrix(board, board.ranks, AGGREGATE),
        kind="headline",
        better="low",
        digits=1,
        notes=_gaps(board, flag_failures=True),
        remark="1 is best",
    )
    if len(board.datasets) > 1:
        yield Column(
            "lead",
            "Lead over Cell Ranger",
            OVERALL_GROUP,
            f"Places ahead of the baseline {view.rows[STANDARD].name}, with wins–ties–losses "
            "over datasets. It is real only if the paired difference's 95% interval excludes 0. "
            "Each lead is tested alone, so a few may pass by chance.",
            _matrix(board, board.ranks, "lead"),
            kind="lead",
            digits=1,
            remark="places ahead",
        )
    yield Column(
        OVERALL,
        "Scaled score",
        OVERALL_GROUP,
        "The paper's overall score: on each metric, 0 is the worst baseline and 1 the best. "
        "Nothing is clipped, so one metric can decide it. It sets no position.",
        _matrix(board, board.table, OVERALL),
        digits=2,
        notes=_gaps(board),
        remark="the paper's",
    )


def _by_category(board: RouteBoard) -> Iterator[Column]:
    gaps = _gaps(board)
    groups = {
        key: Group(key, c.name, c.description, hue, c.weight, _matrix(board, board.ranks, key))
        for hue, (key, c) in enumerate(CATEGORIES.items())
    }
    for key, group in groups.items():
        assert group.values is not None
        empty = np.flatnonzero(np.isnan(group.values).all(axis=0)).tolist()
        yield Column(
            f"{key}_rank",
            "Rank",
            group,
            f"{group.name}: the mean of its metrics' ranks. 1 is best. {group.definition}",
            group.values,
            better="low",
            digits=1,
            layer="categories",
            notes=_for_all(board, gaps, dict.fromkeys(empty, "It has no metric that counts here.")),
        )
    yield from _by_metric(board, groups)


def _by_metric(board: RouteBoard, groups: dict[str, Group]) -> Iterator[Column]:
    """Scaled values, each category's led by its score, and then raw values."""
    gaps, dropped = _gaps(board), list(map(board.dropped, board.datasets))
    narrow = set(board.counting["metric"][board.counting["width"] < NARROW_RANGE])
    scaled = board.ranked(board.collection.scaled)
    raw = keyed(raw_values(board.ranked(board.collection.scores)))

    def column(metric: str, rows: pd.DataFrame, name: str, **options: Any) -> Column:
        card, values = METRICS[metric], _matrix(board, rows[rows["metric"] == metric], name)
        about = f"{card.name}. {card.description} Higher is better."
        about += _NARROW if options.get("remark") else ""
        notes = _for_all(board, gaps, _why_dropped(metric, dropped))
        return Column(metric, metric, groups[card.family], about, values, notes=notes, **options)

    for key, group in groups.items():
        about = f"{group.name}: the mean of its scaled metrics."
        values = _matrix(board, board.table, key)
        yield Column(key, "Score", group, about, values, digits=2, layer="scaled", notes=gaps)
        for metric in (each for each in SCORED if METRICS[each].family == key):
            remark = "narrow" * (metric in narrow)
            yield column(metric, scaled, "scaled", digits=2, layer="scaled", remark=remark)
    yield from (column(metric, raw, "value", layer="raw") for metric in SCORED)


def _why_dropped(metric: str, dropped: list[dict[str, str]]) -> dict[int, str]:
    return {unit: f"not scaled. {own[metric]}" for unit, own in enumerate(dropped) if metric in own}


def _for_all(board: RouteBoard, gaps: Notes, remarks: dict[int, str]) -> Notes:
    shared = [Note(unit, text, False) for unit, text in remarks.items()]
    notes = {row: sorted(gaps.get(row, []) + shared) for row in range(len(board.distinct))}
    return {row: own for row, own in notes.items() if own}


def _coverage(board: RouteBoard) -> Iterator[Column]:
    sizes = board.ranked(board.collection.genes).groupby(["entry", "dataset"])["size"].mean()
    definition = "How many genes it selected; the mean over datasets."
    genes = _matrix(board, sizes.reset_index(), "size")
    yield Column("genes", "Genes", _RUN, definition, genes, better="low", digits=0)
    definition = "How many of the chosen datasets it is ranked on."
    covered = _matrix(board, board.ranks.assign(covers=1), "covers")
    yield Column("coverage", "Datasets", _RUN, definition, covered, kind="coverage")
