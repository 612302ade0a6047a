"""An embedding's scores on random halves of the cells: the same halves for every embedding."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.metrics.embedding.batch import why_untestable
from bench.metrics.embedding.suite import score_embedding
from bench.numerics.compute import run_tasks
from bench.numerics.groups import recode
from bench.ranking.subsamples import Subsamples
from bench.tracks.embedding.cells import FEWEST_CELLS, Cells, some_of
from bench.tracks.embedding.comparison.verdict import CAP, REPEAT_COLUMNS, REPEATS
from bench.tracks.embedding.ranking import SCORED
from bench.tracks.outcomes import scores_table


def score_halves(
    cells: Cells,
    *,
    repeats: int = REPEATS,
    share: float = 0.5,
    threads: int = 1,
    advance: Callable[[], object] = lambda: None,
) -> pd.DataFrame:
    """Rows for the `repeats` table; none if the cells are too few to halve.

    `advance` is called after each repeat, and `threads` changes no value.
    """

    def score(repeat: int) -> pd.DataFrame:
        half = some_of(cells, halves[repeat])
        scores = score_embedding(
            half.values, half.labels, half.batches, metrics=SCORED, seeds=[repeat]
        )
        advance()
        return scores_table(scores).assign(repeat=repeat, share=len(half.rows) / len(cells.rows))

    halves = draw_halves(cells, repeats, share)
    tables = run_tasks(score, range(len(halves)), threads)
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    return table.reindex(columns=REPEAT_COLUMNS)


def draw_halves(cells: Cells, repeats: int, share: float = 0.5) -> list[np.ndarray]:
    """Each half's rows of `cells`. They depend on the ids, labels and batches alone."""
    if len(cells.rows) < 2 * FEWEST_CELLS or not repeats:
        return []
    # Where ids repeat, each embedding has its own order, but the data's order is common to all.
    order = np.argsort(cells.rows)
    labels, batches = _groups(cells, order)
    strata = pd.DataFrame({"label": labels, "batch": batches}, cells.ids[order])
    subsamples = Subsamples(strata, share, cap=CAP)
    # The cap must not thin an atlas's many batches until their mixing can't be tested.
    while (
        subsamples.size == subsamples.cap
        and why_untestable(*_groups(cells, order[subsamples.draw(0)]))
        and not why_untestable(labels, batches)
    ):
        subsamples = Subsamples(strata, share, cap=2 * subsamples.size)
    halves = [np.sort(order[subsamples.draw(repeat)]) for repeat in range(repeats)]
    return halves if all(np.ptp(cells.labels[rows]) for rows in halves) else []


def _groups(cells: Cells, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels and batches of some rows, coded afresh."""
    batches = np.zeros_like(cells.labels) if cells.batches is None else cells.batches
    return recode(cells.labels[rows]), recode(batches[rows])
