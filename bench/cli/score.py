"""`bench score`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.cli.options import Batch, OutTable
from bench.cli.output import number, say, show_table, write_table

if TYPE_CHECKING:
    import pandas as pd


def score(
    file: Annotated[Path, typer.Argument(help="An .h5ad file with embeddings in obsm.")],
    label: Annotated[str, typer.Option(metavar="KEY", help="The file's column of cell types.")],
    batch: Batch = None,
    embedding: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="Repeatable. Default: all of obsm.")
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Seeds to average. The board uses 3.")
    ] = 1,
    out: OutTable = None,
) -> None:
    """Score a file's embeddings on the thirteen metrics, and rank them."""
    from bench.datasets.files import read_file
    from bench.tracks.embedding import scoring

    adata = read_file(file, counts=False)
    scores = scoring.score(
        adata, embedding or None, label=label, batch=batch, seeds=range(seeds), dataset=file.stem
    )
    _show(scores)
    if out:
        write_table(scores, out)
    if (scores["status"] == "failed").any():
        raise typer.Exit(1)


def _show(scores: pd.DataFrame) -> None:
    from bench.metrics.catalog import FAMILIES, METRICS
    from bench.results.ranking import mean_over_seeds, rank

    methods = list(scores["method"].unique())
    values = mean_over_seeds(scores).set_index(["metric", "method"])
    cells = values["value"].map(lambda value: number(value, 4))
    cells = cells.where(values["status"] != "failed", "failed").unstack()[methods]
    show_table(
        "Scores (higher is better)",
        ["Metric", *methods],
        ((m.id + " (unscored)" * (not m.scored), *cells.loc[m.id]) for m in METRICS.values()),
    )
    ranks = rank(scores).drop(columns="dataset")
    show_table(
        "Ranks (1 is best)",
        ["Embedding", *map(str.capitalize, FAMILIES), "Aggregate rank"],
        ((method, *map(number, row)) for method, *row in ranks.itertuples(index=False)),
    )
    for note, rows in scores[scores["note"] != ""].groupby("note", sort=False):
        metrics = rows["metric"].unique()
        say(f"{'All metrics' if len(metrics) == len(METRICS) else ', '.join(metrics)}: {note}")
