"""Which metrics tell gene sets apart, and what else moves them (the paper's Figure 1)."""

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.ranking.means import settled
from bench.report.wording import signed
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.collection import ScaledCollection
from bench.tracks.atlas.pages.analyses.analysis import SIZE_GRID, Analysis, Shown
from bench.tracks.atlas.pages.figure import Figure, up_to
from bench.tracks.atlas.pages.view import AtlasView
from bench.tracks.atlas.protocol import BENCHMARK_SEED

# Any two points correlate perfectly.
FEWEST_POINTS = 3
_QUERY_SIDE = [m.id for m in METRICS.values() if m.family not in ("batch", "bio")]
_OF_QUERY = ["log query cells", "query batches", "unseen labels"]


def gene_sets(board: RouteBoard, method: str) -> pd.DataFrame:
    """Raw values by dataset and set: a selector's sets that have all metrics, and all genes."""
    scores = board.within(board.collection.scores)
    scores = scores[scores["method"].isin([method, "all"]) & (scores["seed"] == BENCHMARK_SEED)]
    scores = scores[scores["job"].isin(scores["job"][~scores["metric"].isin(SCORED)])]
    rows = scores.dropna(subset="value")
    rows = rows.assign(
        set=rows["entry"].astype(str) + rows["design"].fillna("").astype(str),
        size=rows["n_genes"].fillna(rows["dataset"].map(board.collection.gene_counts)),
    )
    rows = rows[rows.groupby("dataset")["size"].transform("nunique") >= FEWEST_POINTS]
    wide = rows.pivot(index=["dataset", "set", "size"], columns="metric", values="value")
    return wide.reindex(columns=pd.Index(METRICS, name="metric"))


def correlations(table: pd.DataFrame) -> pd.DataFrame:
    """Pearson's, between columns. None for a column that varies by rounding error alone."""
    return settled(table).corr(min_periods=FEWEST_POINTS).rename_axis(index="metric")


def observed_ranges(sets: pd.DataFrame) -> pd.DataFrame:
    groups = sets.groupby("dataset")
    return (groups.max() - groups.min()).T


def size_correlations(sets: pd.DataFrame) -> pd.DataFrame:
    by_dataset = {
        dataset: correlations(own.reset_index("size"))["size"].drop("size")
        for dataset, own in sets.groupby("dataset")
    }
    return pd.DataFrame(by_dataset).rename_axis(columns="dataset")


def technical_correlations(sets: pd.DataFrame, traits: pd.DataFrame) -> pd.DataFrame:
    """For each gene set in turn, metrics × traits, across datasets."""
    parts = []
    for _, own in sets.groupby("set"):
        part = correlations(own.droplevel(["set", "size"]).join(traits)).loc[
            list(METRICS), traits.columns
        ]
        part.loc[~part.index.isin(_QUERY_SIDE), _OF_QUERY] = np.nan
        parts.append(part.rename_axis(index="metric", columns="trait"))
    return pd.concat(parts)


def _traits(collection: ScaledCollection, dataset: str) -> dict[str, float]:
    cells = collection.cells(dataset)
    reference, query = (cells[cells["part"] == part] for part in ("reference", "query"))
    return {
        "log genes": np.log10(collection.gene_counts.get(dataset, np.nan)),
        "log reference cells": np.log10(reference["cells"].sum()),
        "reference batches": reference["batch"].nunique(),
        "reference labels": reference["label"].nunique(),
        "log query cells": np.log10(query["cells"].sum()),
        "query batches": query["batch"].nunique(),
        "unseen labels": len(collection.split(dataset).unseen_labels),
    }


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    random, seurat = gene_sets(board, "random"), gene_sets(board, "scanpy-seurat")
    if random.empty:
        return None
    datasets = list(random.index.unique("dataset"))

    def with_median(table: pd.DataFrame) -> pd.DataFrame:
        named = table.rename(columns=lambda dataset: view.heading("dataset", dataset).name)
        median = table.median(axis=1).rename("Median")
        return pd.concat([median, named], axis=1).rename_axis(index="metric", columns=None)

    def mean_and_sd(stacked: pd.DataFrame) -> dict:
        groups = stacked.groupby("metric", sort=False)
        return {
            "Mean": view.heatmap(groups.mean(), up_to(1)),
            "Standard deviation": view.heatmap(groups.std(), up_to(1)),
        }

    figures = [
        Figure(
            "Observed range",
            "The highest less the lowest raw value, over random sets of every size and all genes. "
            "A metric of narrow range can't tell gene sets apart.",
            {"Range": view.heatmap(with_median(observed_ranges(random)), up_to(0.5))},
        )
    ]
    if not seurat.empty:
        figures.append(
            Figure(
                "Correlation with the number of genes",
                "Pearson's, over scanpy seurat's sets and all genes. A metric near ±1 follows the "
                "size of a set, and not which genes it holds.",
                {"Size": view.heatmap(with_median(size_correlations(seurat)), up_to(1), signed)},
            )
        )
    cautions = [] if len(seurat) else ["The correlation with size needs scanpy-seurat's sets too."]
    if len(datasets) >= FEWEST_POINTS:
        traits = pd.DataFrame({each: _traits(board.collection, each) for each in datasets}).T
        figures.append(
            Figure(
                "Correlation with the dataset's size and design",
                "Pearson's across datasets, for each random set in turn. Each rests on at most "
                f"{len(datasets)} points, and among so few, large values arise by chance. "
                "A dash is something constant, or the query for a metric of the reference.",
                mean_and_sd(technical_correlations(random, traits.rename_axis("dataset"))),
            )
        )
    else:
        cautions.append(f"The correlation with the dataset's size needs {FEWEST_POINTS} datasets.")
    figures.append(
        Figure(
            "Correlation between metrics",
            "Pearson's across the random sets and all genes, within each dataset. Metrics that "
            "agree would count one thing twice.",
            mean_and_sd(pd.concat(correlations(own) for _, own in random.groupby("dataset"))),
            dense=True,
        )
    )
    return Shown(datasets, figures, cautions=cautions)


METRIC_SELECTION = Analysis(
    "metric-selection",
    "Metric selection",
    f"Which metrics tell gene sets apart? The paper chose {len(SCORED)} of {len(METRICS)} by "
    "judgement, from these figures. We score the same ones, whatever our figures show.",
    f"all the metrics of random sets of at least {FEWEST_POINTS} sizes",
    f"--method random --method scanpy-seurat --method all --all-metrics \\\n  {SIZE_GRID}",
    _show,
)
