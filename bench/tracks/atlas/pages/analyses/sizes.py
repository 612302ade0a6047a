"""How the scores change with the number of genes (the paper's Figure 3)."""

import numpy as np
import pandas as pd

from bench.ranking.means import settled
from bench.report.plot import INK, N_COLOURS, Plot, Scale, Series, round_ticks
from bench.report.wording import counted, dataset_name, signed
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import SIZE_GRID, Analysis, Shown
from bench.tracks.atlas.pages.figure import SHOWN_SCORES, Figure, by_rank, one_decimal, up_to
from bench.tracks.atlas.pages.view import SCORE_NAMES, AtlasView
from bench.tracks.atlas.ranking import OVERALL
from bench.tracks.atlas.sizes import size_ranks

ALL_GENES = np.inf
_SERIES = ["dataset", "method"]
_MOST_TICKS = 5


def sweeps(board: RouteBoard) -> pd.DataFrame:
    """The scores of each selector on each dataset where it has them at several sizes."""
    rows = board.within(board.collection.categories).dropna(subset=["n_genes", OVERALL])
    return rows[rows.groupby(_SERIES)["n_genes"].transform("size") > 1]


def z_scores(board: RouteBoard) -> pd.DataFrame:
    """Each selector's scores, standardised across its sizes and all genes. No controls."""
    rows = sweeps(board)
    rows = rows[rows["method"].isin([c.id for c in selector_cards().values() if not c.control])]
    everything = board.table[board.table["method"] == "all"].drop(columns="method")
    ends = rows[_SERIES].drop_duplicates().merge(everything).assign(n_genes=ALL_GENES)
    rows = settled(pd.concat([rows, ends]).set_index([*_SERIES, "n_genes"])[list(SHOWN_SCORES)])
    series = rows.groupby(_SERIES)
    varies = series.transform("max") > series.transform("min")
    return ((rows - series.transform("mean")) / series.transform("std")).where(varies).reset_index()


def by_size(table: pd.DataFrame) -> pd.DataFrame:
    """A table with a column for each size, headed for a reader."""
    return table.rename(columns=lambda n: "All" if n == ALL_GENES else f"{n:,.0f}")


def _plot(z: pd.DataFrame, score: str) -> Plot:
    z = z[z["n_genes"] != ALL_GENES]
    lines = z.groupby(["n_genes", "dataset"])[score].mean().unstack()
    sizes = lines.index.to_numpy(float)
    series = [
        Series(dataset_name(dataset), index % N_COLOURS, sizes, lines[dataset].to_numpy())
        for index, dataset in enumerate(lines)
    ]
    series.append(Series("Mean", INK, sizes, z.groupby("n_genes")[score].mean().to_numpy()))
    # The sizes nearest to even steps along the axis.
    steps = np.linspace(np.log(sizes[0]), np.log(sizes[-1]), _MOST_TICKS)
    ticks = np.unique(sizes[abs(np.log(sizes) - steps[:, None]).argmin(axis=1)])
    heights = Scale("z-score", round_ticks(lines.to_numpy()))
    return Plot(Scale("Genes", ticks.tolist(), log=True), heights, series, joined=True)


def _along_rows(ranks: np.ndarray) -> np.ndarray:
    return by_rank(ranks.T).T if ranks.size else ranks


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    if (z := z_scores(board)).empty:
        return None

    def panels(by: str) -> dict:
        groups = z.groupby([by, "n_genes"])
        tables = {SCORE_NAMES[score]: groups[score].mean() for score in SHOWN_SCORES}
        tables["SD of overall"] = groups[OVERALL].std()
        return {
            name: view.heatmap(by_size(table.unstack()), up_to(1.5), signed)
            for name, table in tables.items()
        }

    figures = [
        Figure(
            "The rank of each size",
            "Each selector's sizes are ranked against each other on every metric, as the board "
            "ranks selectors. These are means over selectors; 1 is best. The figures below are the "
            "paper's, from scaled scores.",
            {"Rank": view.heatmap(by_size(size_ranks(board)), _along_rows, one_decimal)},
        ),
        Figure(
            "Scores against size",
            "Each selector's scores on a dataset are standardised across its sizes, with all genes "
            "as the last, which the lines leave out. A line is a dataset's mean over up to "
            f"{counted(z['method'].nunique(), 'selector')}. A z-score shows where the peak is, "
            "and not how high: each dataset's page has the scores themselves. The mean covers "
            "fewer datasets at the sizes that some lack.",
            plots={SCORE_NAMES[score]: _plot(z, score) for score in SHOWN_SCORES},
        ),
        Figure(
            "By dataset",
            "Mean z-scores over selectors. A dash is a size that was not run, or that is more "
            "than the reference's genes.",
            panels("dataset"),
        ),
        Figure("By selector", "Mean z-scores over datasets.", panels("method")),
    ]
    datasets = sorted(set(z["dataset"]))
    return Shown(datasets, figures, cautions=list(cautions(board.only(*datasets))))


NUMBER_OF_GENES = Analysis(
    "number-of-genes",
    "Number of genes",
    "How many genes should be selected?",
    "a selector at two or more sizes",
    f"--method seurat-vst --method scanpy-seurat \\\n  {SIZE_GRID}",
    _show,
)
