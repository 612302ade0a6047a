"""The cell types on which each method loses most to the baseline of its type."""

import numpy as np
import pandas as pd

from bench.embedders.catalog import BASELINE_OF_TYPE
from bench.metrics.embedding.catalog import METRICS
from bench.report.heatmap import DEEPEST, Heading, Heatmap, squares
from bench.report.wording import counted, signed
from bench.tracks.embedding.pages.view import EmbeddingView

# In a smaller cell type, one cell moves a score by over 0.1, and such noise would fill the list.
FEWEST_CELLS = 10
_SHOWN = 10
_METRICS = [metric for metric in METRICS.values() if metric.per_label]


def losses(collection: EmbeddingView) -> dict[str, Heatmap]:
    """By method, for those that can be compared: its values less the baseline's, worst first."""
    board = collection.board
    sizes = board.composition.groupby(["dataset", "label"])["cells"].sum()
    values = board.labels.pivot(
        index=["method", "dataset", "label"], columns="metric", values="value"
    ).reindex(columns=[metric.id for metric in _METRICS])
    values = values[values.index.droplevel("method").isin(sizes.index[sizes >= FEWEST_CELLS])]
    by_method = {method: own.droplevel("method") for method, own in values.groupby("method")}
    heatmaps = {}
    for method, own in by_method.items():
        baseline = BASELINE_OF_TYPE.get(collection.methods[method].type)  # type: ignore[call-overload]
        if baseline in by_method and baseline != method:
            differences = (own - by_method[baseline]).dropna(how="all")
            if len(differences):
                heatmaps[method] = _worst(collection, differences, sizes)
    return heatmaps


def _worst(collection: EmbeddingView, differences: pd.DataFrame, sizes: pd.Series) -> Heatmap:
    shares = differences / [metric.high - metric.low for metric in _METRICS]
    mean = shares.mean(axis=1).round(4)
    worst = mean[mean < 0].nsmallest(_SHOWN).index
    shown = shares.loc[worst].to_numpy()
    levels = np.round(shown / np.fmax.reduce(abs(shown), axis=None, initial=1e-9) * DEEPEST)
    levels[levels == 0] = np.nan
    rows = [
        Heading(
            label,
            collection.datasets[dataset].url,
            f"{collection.datasets[dataset].name} · {counted(sizes[dataset, label], 'cell')}",
        )
        for dataset, label in worst
    ]
    return Heatmap(
        "Cell type",
        rows,
        [Heading(metric.id, tip=f"{metric.name}. {metric.description}") for metric in _METRICS],
        squares(differences.loc[worst].to_numpy(), levels, signed),
    )
