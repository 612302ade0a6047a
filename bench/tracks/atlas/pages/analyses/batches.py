"""Selecting within each batch, against selecting on all cells (the paper's Figure 4e)."""

import pandas as pd

from bench.ranking.means import settled
from bench.report.wording import dataset_name, signed
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import keyed
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.figure import SHOWN_SCORES, Figure, mean_scores, up_to
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.ranking import OVERALL

_SUFFIX = "-batch"


def batch_gains(board: RouteBoard) -> pd.DataFrame:
    """By dataset and standard entry, the scores of its batch-aware twin less its own."""
    table = board.table
    twins = table[
        table["method"].isin([each for each in selector_cards() if each.endswith(_SUFFIX)])
    ]
    twins = keyed(twins.assign(method=[each.removesuffix(_SUFFIX) for each in twins["method"]]))
    aware, standard = (
        t.set_index(["dataset", "entry"])[list(SHOWN_SCORES)] for t in (twins, table)
    )
    return (aware - standard).dropna(subset=OVERALL).reset_index()


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    if (gains := batch_gains(board)).empty:
        return None
    tables = {dataset_name(dataset): own for dataset, own in gains.groupby("dataset")}
    tables = {"Mean over datasets": gains} | tables if len(tables) > 1 else tables
    overall = gains.pivot(index="entry", columns="dataset", values=OVERALL)
    figures = [
        Figure(
            "Batch-aware less standard, overall",
            f"Selecting by batch scores higher (blue) in {(settled(gains[OVERALL]) > 0).sum()} of "
            f"{len(gains)} pairs, and the median difference is {signed(gains[OVERALL].median())}. "
            "No test is applied. Cell Ranger by batch is also a baseline.",
            {"Overall": view.heatmap(overall, up_to(0.5), signed)},
        ),
        Figure(
            "By category",
            "The same difference, in each score.",
            {
                name: view.heatmap(mean_scores(own, "entry"), up_to(0.5), signed)
                for name, own in tables.items()
            },
        ),
    ]
    return Shown(list(overall), figures, cautions=list(cautions(board.only(*overall))))


BATCH_AWARE = Analysis(
    "batch-aware",
    "Batch-aware against standard",
    "Does it help to select genes in each batch alone?",
    "one of scanpy's selectors and its batch-aware twin",
    "--method scanpy-seurat --method scanpy-seurat-batch",
    _show,
)
