"""`bench score`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.errors import BenchError
from bench.terminal.options import Batch, Cells, NeededLabel, OutTable, refuse_replacing
from bench.terminal.output import number, say, show_table, write_table

if TYPE_CHECKING:
    import pandas as pd


def score(
    file: Annotated[
        Path, typer.Argument(help="An .h5ad or Zarr with embeddings in obsm, or a table of one.")
    ],
    label: NeededLabel,
    batch: Batch = None,
    cells: Cells = None,
    embedding: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY_OR_FILE",
            help="A key of obsm, or a table with the same cells. Repeatable. Default: the "
            "embeddings in obsm, but for layouts such as UMAP.",
        ),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Seeds to average. The board uses 3.")
    ] = 1,
    out: OutTable = None,
) -> None:
    """Score a file's embeddings on the thirteen metrics, and rank them."""
    from bench.datasets.cells import named_columns
    from bench.datasets.files.read import ids_to_join, name_of, read_file
    from bench.exchange.embeddings import is_embedding_file, join_embedding
    from bench.tracks.embedding import scoring

    names = list(dict.fromkeys(embedding or []))
    others = [Path(name) for name in names if is_embedding_file(Path(name))]
    keys = [name for name in names if Path(name) not in others]
    refuse_replacing(out, file, cells, *others)
    columns = named_columns(label, batch)
    adata = read_file(
        file, counts=False, embeddings=keys if names else None, columns=columns, cells=cells
    )
    for remark in adata.uns["remarks"]:
        say(remark)
    for path in others:
        if name_of(path) in adata.obsm:
            raise BenchError(f"Two embeddings would be called {name_of(path)!r}. Rename {path}.")
        adata.obsm[name_of(path)], remarks = join_embedding(path, ids_to_join(adata.obs), columns)
        for remark in remarks:
            say(remark)
    # The reader has kept only what is to be scored, and a table's own embedding is among that.
    keys = [*keys, *adata.obsm]
    scores = scoring.score(
        adata, keys, label=label, batch=batch, seeds=seeds, dataset=name_of(file)
    )
    _show(scores)
    if out:
        write_table(scores, out)
    if (scores["status"] == "failed").any():
        raise typer.Exit(1)


def _show(scores: pd.DataFrame) -> None:
    from bench.metrics.embedding.catalog import FAMILIES, METRICS
    from bench.tracks.embedding.ranking import mean_over_seeds, rank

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
