"""A score table as one figure, for a notebook."""

from html import escape

import numpy as np
import pandas as pd
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from bench.errors import BenchError
from bench.metrics.embedding.catalog import METRICS
from bench.tracks.embedding.ranking import mean_over_seeds, ranks_on_joining

_RANK = "Rank"
_HEADINGS = [_RANK, *(metric.id + "*" * (not metric.scored) for metric in METRICS.values())]
_BLUES = [[0, "#f3f7fd"], [1, "#6ea6ec"]]
_ROW_HEIGHT, _GAP = 30, 70


def plot(scores: pd.DataFrame) -> go.Figure:
    """Draw embedding scores as a shaded table, with the best aggregate rank at the top.

    Parameters
    ----------
    scores
        What `bench.score` gives, or any long table with the columns `dataset, method, metric,
        value`. Seeds are averaged. It is not changed.

    Returns
    -------
    plotly.graph_objects.Figure
        A panel for each dataset, with a row for each method. Each column is shaded from its worst
        value to its best, however close they are. A notebook shows the figure; elsewhere, call its
        `show` or `write_html`.

    Examples
    --------
    >>> scores = pd.DataFrame(
    ...     {"dataset": "lung", "method": ["a", "b"], "metric": "ARI", "value": [0.6, 0.8]}
    ... )
    >>> figure = plot(scores)
    >>> figure.layout.yaxis.ticktext
    ('b', 'a')
    """
    values = mean_over_seeds(scores)
    if values.empty:
        raise BenchError("The scores have no rows.")
    ranks = ranks_on_joining(values)
    panels = {
        dataset: _panel(rows, ranks[ranks["dataset"] == dataset])
        for dataset, rows in values.groupby("dataset")
    }
    heights = [_ROW_HEIGHT * len(panel.y) for panel, _ in panels.values()]
    height = sum(heights) + _GAP * (len(panels) - 1)
    spacing = _GAP / height if len(panels) > 1 else 0
    figure = make_subplots(len(panels), row_heights=heights, vertical_spacing=spacing)
    for row, (dataset, (panel, methods)) in enumerate(panels.items(), 1):
        figure.add_trace(panel, row, 1)
        # That is what `score` calls a dataset with no name.
        title = "Embedding scores" if dataset == "data" else escape(dataset, False)
        figure.update_xaxes(side="top", title_text=f"<b>{title}</b>", row=row)
        figure.update_yaxes(tickvals=panel.y, ticktext=methods, row=row)
    figure.update_xaxes(showgrid=False, title_standoff=6, tickangle=0)
    figure.update_yaxes(showgrid=False, zeroline=False, autorange="reversed", ticklabelstandoff=6)
    figure.add_annotation(
        text="Darker is better, within a column. Rank: the aggregate rank, where 1 is best. "
        "* Not part of the rank. – No value.",
        **{"xref": "paper", "x": 0, "yref": "paper", "y": 0, "yanchor": "top", "yshift": -8},
        showarrow=False,
    )
    margin = {"t": _GAP, "b": 40, "l": 20, "r": 20}
    return figure.update_layout(
        template="plotly_white", width=1000, height=height + _GAP + 40, margin=margin
    )


def _panel(rows: pd.DataFrame, ranks: pd.DataFrame) -> tuple[go.Heatmap, list[str]]:
    """One dataset's table, and its methods from the top. Those with no rank come last."""

    def wide(column: str) -> pd.DataFrame:
        table = rows.pivot(index="method", columns="metric", values=column)
        return table.reindex(index=methods, columns=list(METRICS))

    methods = list(dict.fromkeys([*ranks["method"], *rows["method"]]))
    rank = ranks.set_index("method")["aggregate_rank"].reindex(methods).astype(float)
    values = wide("value").astype(float)
    goodness = pd.concat([-rank, values.round(4)], axis=1)
    shades = (goodness - goodness.min()) / (goodness.max() - goodness.min())
    numbers = values.map("{:.3f}".format).mask(values.isna(), "–")
    text = np.c_[
        rank.map("{:.2f}".format).mask(rank.isna(), "–"),
        numbers.mask(wide("status") == "failed", "failed"),
    ]
    # Plotly reads text as HTML.
    notes = wide("note").map(lambda note: escape(note, False) if isinstance(note, str) else "")
    panel = go.Heatmap(
        x=_HEADINGS,
        y=list(range(len(methods))),
        z=shades.fillna(0).to_numpy(),
        text=text.tolist(),
        customdata=np.c_[[""] * len(methods), notes].tolist(),
        texttemplate="%{text}",
        textfont={"color": "#141c2b", "size": 12},
        hovertemplate="%{x}: %{text}<br>%{customdata}<extra></extra>",
        **{"colorscale": _BLUES, "zmin": 0, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2},
    )
    return panel, [escape(method, False) for method in methods]
