"""An embedding's scores on random halves of the cells: the same halves for every embedding."""

import zlib
from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.metrics.embedding import batch
from bench.metrics.embedding.suite import score_embedding
from bench.metrics.scores import Score
from bench.numerics.compute import run_tasks
from bench.numerics.groups import recode
from bench.ranking.subsamples import Subsamples
from bench.ranking.words import listed
from bench.tracks.embedding.cells import FEWEST_CELLS, Cells, some_of
from bench.tracks.embedding.comparison.verdict import CAP, REPEAT_COLUMNS, REPEATS, SAMPLE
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
        held = len(half.rows) / len(cells.rows)
        checksum = zlib.crc32(repr(sorted(map(str, half.ids))).encode())
        sample = Score(SAMPLE, repeat, checksum, "ok", _too_rare(cells, held, share))
        return scores_table([*scores, sample]).assign(repeat=repeat, share=held)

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
        and batch.why_untestable(*_groups(cells, order[subsamples.draw(0)]))
        and not batch.why_untestable(labels, batches)
    ):
        subsamples = Subsamples(strata, share, cap=2 * subsamples.size)
    halves = [np.sort(order[subsamples.draw(repeat)]) for repeat in range(repeats)]
    return halves if all(np.ptp(cells.labels[rows]) for rows in halves) else []


def _too_rare(cells: Cells, held: float, wanted: float) -> str:
    """A note on the cell types that the cap thins below what the metrics need."""
    sizes, fewest = pd.Series(np.bincount(cells.labels), cells.label_names), batch.FEWEST_CELLS
    rare = sizes[(sizes * held < fewest) & (sizes * wanted >= fewest + 1)]
    if rare.empty:
        return ""
    names = listed(sorted(map(str, rare.index)))
    return f"A subset has under {fewest} cells of {names}, so a lead in those alone may be missed."


def _groups(cells: Cells, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels and batches of some rows, coded afresh."""
    batches = np.zeros_like(cells.labels) if cells.batches is None else cells.batches
    return recode(cells.labels[rows]), recode(batches[rows])
