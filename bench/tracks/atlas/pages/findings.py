"""What Zappia et al. 2025 found in their data, and whether it holds in a board of ours."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES
from bench.ranking.means import settled
from bench.report.wording import Evidence, counted, dataset_name, number, signed
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.analyses.routes import less_scvi, paired
from bench.tracks.atlas.pages.analyses.sizes import ALL_GENES, z_scores
from bench.tracks.atlas.pages.view import SCORE_NAMES, AtlasView
from bench.tracks.atlas.ranking import OVERALL, at_own_size, score_ranks

FEWEST_OF_THE_PAPERS = 15
"""The paper ranks 30 gene sets. With under half of them, we don't test its claims about places."""

_NOT_THE_PAPERS = {"hippo", "gof-pp", "gof-qq", "gof-wdist-mean", "gof-wdist-med"}
_UNINFORMED = ["random@500", "random@2000", "scsegindex@200"]
_MIXING = ["batch", "mapping"]
_PEAK = (500, 5000)

Test = Callable[[AtlasView, RouteBoard], Evidence | None]


def compare(view: AtlasView) -> list[tuple[str, list[Evidence | None]]]:
    """Each finding, and each route's evidence: None where it lacks the runs."""
    return [(claim, [test(view, board) for board in view.boards]) for claim, test in FINDINGS]


def _papers(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["method"].isin(selector_cards().keys() - _NOT_THE_PAPERS)]


def _papers_field(board: RouteBoard) -> pd.DataFrame:
    """The scores of the paper's entries that cover every dataset.

    None if they are too few, or on one dataset: a score is of one fit, so places would be luck.
    """
    theirs = at_own_size(_papers(board.standings.dropna(subset="position")))
    is_enough = len(theirs) >= FEWEST_OF_THE_PAPERS and len(board.datasets) > 1
    return board.table[board.table["entry"].isin(theirs.index) & is_enough]


def _is_first(entry: str, by_rank: bool, view: AtlasView, board: RouteBoard) -> Evidence | None:
    field = _papers_field(board)
    if entry not in set(field["entry"]):
        return None
    means = settled((score_ranks(field) if by_rank else field).groupby("entry")[OVERALL].mean())
    place = means.rank(method="min", ascending=by_rank)
    text = f"It is number {place[entry]:.0f} of {len(place)}, with {number(means[entry])}."
    if place[entry] > 1:
        first = place.idxmin()
        text += f" The first is {view.rows[first].name}, with {number(means[first])}."
    return Evidence([place[entry] == 1], text)


def _uninformed(view: AtlasView, board: RouteBoard) -> Evidence | None:
    field = _papers_field(board)
    if not (entries := [each for each in _UNINFORMED if each in set(field["entry"])]):
        return None
    places = (
        score_ranks(field).groupby("entry")[list(CATEGORIES)].mean().loc[entries].dropna(axis=1)
    )
    size = field["entry"].nunique()
    ahead = np.sign((size + 1) / 2 - places)
    holds = (ahead == np.where(places.columns.isin(_MIXING), 1, -1)).stack()
    means = (f"{SCORE_NAMES[key]} {number(place, 1)}" for key, place in places.mean().items())
    text = f"Their mean rank among {size}: {'; '.join(means)}."
    if not holds.all():
        misses = (
            f"{view.rows[entry].name} in {SCORE_NAMES[key]}, {number(places.at[entry, key], 1)}"
            for entry, key in holds.index[~holds]
        )
        text += f" In the other half, {(~holds).sum()} of {len(holds)}: {'; '.join(misses)}."
    return Evidence(holds.tolist(), text)


def _peak(_: AtlasView, board: RouteBoard) -> Evidence | None:
    z = _papers(z_scores(board)).dropna(subset=OVERALL)
    # Only a dataset that was run at sizes on both sides of the claimed peak can test it.
    sizes = z["n_genes"].where(z["n_genes"] != ALL_GENES).groupby(z["dataset"])
    z = z[(sizes.transform("min") < _PEAK[0]) & (sizes.transform("max") >= _PEAK[1])]
    if z.empty:
        return None
    # By dataset, since only some have enough genes for the largest sizes.
    peaks = z.groupby(["dataset", "n_genes"])[OVERALL].mean().unstack().idxmax(axis=1)
    each = (
        f"{dataset_name(dataset)} at {'all' if size == ALL_GENES else number(size, 0)}"
        for dataset, size in peaks.items()
    )
    text = f"The selectors' mean z-score peaks, in genes: {'; '.join(each)}."
    return Evidence(peaks.between(*_PEAK).tolist(), text)


def _symphony_trails(view: AtlasView, board: RouteBoard) -> Evidence | None:
    scvi = next((each for each in view.boards if each.route == "scvi"), None)
    if board.route != "symphony" or not scvi or (table := paired(scvi, board.route)).empty:
        return None
    pairs = less_scvi(_papers(table))
    gains = pairs[[OVERALL, *CATEGORIES]].mean().dropna()
    listed = "; ".join(f"{SCORE_NAMES[key]} {signed(gain)}" for key, gain in gains.items())
    datasets = ", ".join(map(dataset_name, pairs["dataset"].unique()))
    text = (
        f"Symphony less scVI, over {counted(len(pairs), 'pair')} of runs on {datasets}: {listed}."
    )
    text += " scVI's range rests on one seed." * (scvi.fewest_seeds == 1)
    checks = [gains[OVERALL] < 0]
    if "unseen" in gains:
        checks.append(gains["unseen"] < 0 and gains.drop(OVERALL).idxmin() == "unseen")
    return Evidence(checks, text)


FINDINGS: tuple[tuple[str, Test], ...] = (
    (
        "Wilcoxon markers have the highest mean scaled score.",
        partial(_is_first, "wilcoxon", False),
    ),
    (
        "Seurat vst has the best mean rank by scaled score.",
        partial(_is_first, "seurat-vst@2000", True),
    ),
    (
        "Random and stable genes score high on batch mixing and mapping, and low elsewhere. We "
        "ask for the better half of the field in those two categories, and the worse in the rest.",
        _uninformed,
    ),
    ("The overall score peaks between 500 and 5,000 genes. We ask it of each dataset.", _peak),
    ("Symphony trails scVI, most clearly on unseen populations.", _symphony_trails),
)
