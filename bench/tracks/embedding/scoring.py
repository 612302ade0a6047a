"""From embeddings to score tables."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral

import pandas as pd
from anndata import AnnData
from joblib import cpu_count

from bench.datasets.cells import missing_remarks, named_columns
from bench.datasets.files.obsm import passed_over
from bench.errors import BenchError
from bench.metrics.embedding.suite import Progress, score_embedding
from bench.tracks.embedding.cells import Cells, arrange_embeddings, choose_embeddings
from bench.tracks.embedding.protocol import TRACK
from bench.tracks.outcomes import labels_table, scores_table


def score(
    adata: AnnData,
    embeddings: Sequence[str] | str | None = None,
    *,
    label: str,
    batch: str | Sequence[str] | None = None,
    seeds: int | Sequence[int] = 1,
    exact: bool = False,
    dataset: str | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """Score embeddings on the thirteen metrics (Hou et al., doi:10.64898/2026.01.06.698060).

    Parameters
    ----------
    adata
        It is not changed. Cells with no label or no batch are left out, and the notes say so.
    embeddings
        Keys of `adata.obsm`, each cells × dimensions. By default, all that are embeddings:
        not layouts such as `X_umap`, spatial coordinates, covariates or other tables.
    label, batch
        Columns of `adata.obs`. Without a batch, the four batch metrics are undefined. Given
        several for `batch`, each combination of their values is a batch.
    seeds
        For the clustering and the folds: a list, or how many to take from 0. The published board
        uses 3, which is `[0, 1, 2]`.
    exact
        Compute every score in full. By default, scores of more than 250,000 cells are estimates,
        which are far quicker. Their notes say so.
    dataset
        The name for the table's `dataset` column.
    threads
        By default, all cores. It changes no score.

    Returns
    -------
    pandas.DataFrame
        Thirteen rows per embedding and seed: `track, dataset, method, seed, metric, value, status,
        note`. `method` is the embedding's key, and only rows whose `status` is `ok` have a value.
        Its `attrs` hold the entries of `obsm` that were `passed_over`, and `remarks` on how the
        data was read.

    Examples
    --------
    >>> import numpy as np
    >>> points = np.random.default_rng(0).normal(size=(200, 5)) + np.repeat([[0], [9]], 100, axis=0)
    >>> adata = AnnData(obs={"type": ["B"] * 100 + ["T"] * 100}, obsm={"X_toy": points})
    >>> score(adata, ["X_toy"], label="type").set_index("metric").loc["ARI", "value"].item()
    1.0
    """
    seeds = seed_list(seeds)
    keys, others = choose_embeddings(adata, embeddings)
    # All are checked before any is scored, so that a bad last one wastes no time.
    arranged = arrange_embeddings(adata, keys, label=label, batch=batch)
    tables = {
        key: score_cells(cells, seeds=seeds, threads=threads or cpu_count(), exact=exact)["scores"]
        for key, cells in arranged.items()
    }
    table = long_table(tables, adata, dataset)
    remarks = missing_remarks(adata.obs, named_columns(label, batch))
    table.attrs = {"passed_over": others, "remarks": remarks + passed_over(others)}
    return table


def long_table(
    tables: Mapping[str, pd.DataFrame], adata: AnnData, dataset: str | None
) -> pd.DataFrame:
    """The table that `score` gives, from each method's `scores`."""
    table = by_method(tables)
    table.insert(0, "dataset", dataset or str(adata.uns.get("dataset", "data")))
    table.insert(0, "track", TRACK)
    return table


def by_method(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """One table, with a first column that says whose each row is."""
    # An empty table's columns have no types, and would spoil the others'.
    tables = {name: table for name, table in tables.items() if len(table)} or tables
    return pd.concat(tables, names=["method", None]).reset_index("method").reset_index(drop=True)


def seed_list(seeds: int | Iterable[int]) -> list[int]:
    """A number means that many seeds, counted from 0, as `--seeds` does."""
    if isinstance(seeds, Integral):
        seeds = range(int(seeds))
    listed = list(seeds) if isinstance(seeds, Iterable) else []
    if not listed or not all(isinstance(seed, Integral) and int(seed) >= 0 for seed in listed):
        raise BenchError(
            "Give at least one seed, and none below 0: how many to use, or a list of whole numbers."
        )
    return list(dict.fromkeys(map(int, listed)))


def score_cells(
    cells: Cells,
    *,
    seeds: Sequence[int],
    threads: int,
    note: str = "",
    exact: bool = False,
    progress: Progress = lambda step, share: None,
) -> dict[str, pd.DataFrame]:
    """The `scores` table, and the `labels` table of per-cell-type means over the seeds."""
    scores = score_embedding(
        cells.values,
        cells.labels,
        cells.batches,
        seeds=tuple(seeds),
        threads=threads,
        exact=exact,
        progress=progress,
    )
    left_out = f"{cells.left_out} cells with no label or batch left out" if cells.left_out else ""
    table = scores_table(scores)
    table["note"] = ["; ".join(filter(None, [own, note, left_out])) for own in table["note"]]
    return {"scores": table, "labels": labels_table(scores, cells.label_names)}
