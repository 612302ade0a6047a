"""One board of the atlas track, as the explorer takes it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES, METRICS, SCORED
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
Notes = dict[int, list[Note]]


def explorer_of(view: AtlasView, board: RouteBoard) -> Explorer:
    standings = board.standings
    known = board.uncertainty if len(board.datasets) > 1 else standings[[]]
    return Explorer(
        name=f"cellboard-atlas-{slug(board.collection.id)}-{slug(board.route)}",
        unit="dataset",
        rows=[view.rows[entry] for entry in standings.index],
        units=[_unit(board, dataset) for dataset in board.datasets],
        columns=[*_overall(view, board), *_by_category(board), *_coverage(board)],
        layers={"categories": "Categories", "scaled": "Scaled metrics", "raw": "Raw metrics"},
        presets=[_layout(board).preset("all", "All datasets", board.datasets, known)],
        scale=(min(0, standings[OVERALL].quantile(0.1)), max(1, standings[OVERALL].max())),
        partial="means over different datasets don't compare, so these take no position",
        failure="has no score there",
    )


def _unit(board: RouteBoard, dataset: str) -> Unit:
    narrow = board.narrow["metric"][board.narrow["dataset"] == dataset]
    warning = f"{dataset_name(dataset)} has narrow baseline ranges: {', '.join(narrow)}."
    cells = counted(board.cell_counts[dataset], "cell")
    return Unit(
        dataset, dataset_name(dataset), dataset_url(dataset), cells, warning * (len(narrow) > 0)
    )


def _layout(board: RouteBoard) -> Layout:
    return Layout(board.standings.index, board.datasets, ("entry", "dataset"))


def _matrix(board: RouteBoard, rows: pd.DataFrame, column: str) -> np.ndarray:
    return _layout(board).matrix(rows, column).round(9)


def _gaps(board: RouteBoard, *, flag_failures: bool = False) -> Notes:
    """A failure leaves the means over other datasets standing, so only the headline flags it."""
    notes = _layout(board).notes(board.gaps.rename(columns={"reason": "note"}))
    unflagged = {row: [note._replace(failed=False) for note in own] for row, own in notes.items()}
    return notes if flag_failures else unflagged


def _overall(view: AtlasView, board: RouteBoard) -> Iterator[Column]:
    column = partial(Column, group=OVERALL_GROUP, digits=2, notes=_gaps(board))
    several = len(board.datasets) > 1
    yield column(
        OVERALL,
        "Mean score",
        definition="The weighted mean of the five categories, averaged over datasets. On each "
        "metric, 0 is the worst baseline and 1 the best. Nothing is clipped.",
        values=_matrix(board, board.table, OVERALL),
        kind="headline",
        notes=_gaps(board, flag_failures=True),
        label_for_one="Score",
        remark="higher is better",
    )
    if several:
        yield column(
            "mean_rank",
            "Mean rank",
            definition="The rank by overall score within a dataset, averaged over datasets. One "
            "dataset's extreme score moves it little. 1 is best.",
            values=_matrix(board, board.ranks, OVERALL),
            better="low",
            digits=1,
            label_for_one="Rank",
            remark="1 is best",
        )
    if len(board.narrow):
        yield column(
            "without_narrow",
            "Without narrow",
            definition="The overall score without the metrics whose baselines span less than "
            f"{NARROW_RANGE}. It is a check, and sets no position.",
            values=_matrix(board, board.table, "without_narrow"),
            remark="ranges",
        )
    if several:
        leads = board.leads.assign(lead=board.leads["baseline_rank"] - board.leads[OVERALL])
        yield Column(
            "lead",
            "Lead over Cell Ranger",
            OVERALL_GROUP,
            f"Places ahead of the baseline {view.rows[STANDARD].name}, with wins–ties–losses "
            "over datasets. It is real only if the paired difference's 95% interval excludes 0.",
            _matrix(board, leads, "lead"),
            kind="lead",
            digits=1,
            remark="places ahead",
        )


def _by_category(board: RouteBoard) -> Iterator[Column]:
    gaps = _gaps(board)
    groups = {
        key: Group(key, c.name, c.description, hue, c.weight, _matrix(board, board.table, key))
        for hue, (key, c) in enumerate(CATEGORIES.items())
    }
    dropped = {dataset: board.dropped(dataset) for dataset in board.datasets}
    for key, group in groups.items():
        assert group.values is not None
        definition = f"{group.name}: the mean of its scaled metrics. {group.definition}"
        empty = np.flatnonzero(np.isnan(group.values).all(axis=0)).tolist()
        notes = _for_all(board, gaps, dict.fromkeys(empty, "It has no metric that counts here."))
        score = Column(
            key, "Score", group, definition, group.values, digits=2, layer="categories", notes=notes
        )
        yield score
        yield replace(
            score,
            id=f"{key}_rank",
            label="Rank",
            definition=f"{group.name}: the rank by its score. 1 is best.",
            values=_matrix(board, board.ranks, key),
            better="low",
            digits=1,
        )
    raw = keyed(raw_values(board.ranked(board.collection.scores)))
    for layer, rows, column in (
        ("scaled", board.ranked(board.collection.scaled), "scaled"),
        ("raw", raw, "value"),
    ):
        by_metric = dict(iter(rows.groupby("metric")))
        for metric in SCORED:
            card = METRICS[metric]
            yield Column(
                metric,
                metric,
                groups[card.family],
                f"{card.name}. {card.description} Higher is better.",
                _matrix(board, by_metric.get(metric, rows[:0]), column),
                digits=2 if layer == "scaled" else 3,
                layer=layer,
                notes=_for_all(board, gaps, _remarks(board, metric, dropped)),
                remark="narrow" * (metric in set(board.narrow["metric"])),
            )


def _remarks(board: RouteBoard, metric: str, dropped: dict[str, dict[str, str]]) -> dict[int, str]:
    """By unit, why a metric drops out there, or that its range is narrow."""
    narrow = board.narrow[board.narrow["metric"] == metric]
    remarks = {name: f"not scored. {own[metric]}" for name, own in dropped.items() if metric in own}
    for row in narrow.itertuples():
        remarks[row.dataset] = f"the baselines span only {row.width:.2g}."
    return {board.datasets.index(dataset): text for dataset, text in remarks.items()}


def _for_all(board: RouteBoard, gaps: Notes, remarks: dict[int, str]) -> Notes:
    shared = [Note(unit, text, False) for unit, text in remarks.items()]
    notes = {row: sorted(gaps.get(row, []) + shared) for row in range(len(board.standings))}
    return {row: own for row, own in notes.items() if own}


def _coverage(board: RouteBoard) -> Iterator[Column]:
    sizes = board.ranked(board.collection.genes).groupby(["entry", "dataset"])["size"].mean()
    definition = "How many genes it selected; the mean over datasets."
    yield Column(
        "genes",
        "Genes",
        _RUN,
        definition,
        _matrix(board, sizes.reset_index(), "size"),
        better="low",
        digits=0,
    )
    definition = "How many of the chosen datasets it has an overall score on."
    covered = _matrix(board, board.table.assign(covers=1), "covers")
    yield Column("coverage", "Datasets", _RUN, definition, covered, kind="coverage")
