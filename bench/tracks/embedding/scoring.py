"""From embeddings to score tables."""

from collections.abc import Sequence

import pandas as pd
from anndata import AnnData
from joblib import cpu_count

from bench.datasets.cells import groups_of
from bench.errors import BenchError, unknown
from bench.metrics.embedding.suite import score_embedding
from bench.tracks.embedding.cells import Cells, arrange
from bench.tracks.embedding.protocol import TRACK
from bench.tracks.outcomes import labels_table, scores_table


def score(
    adata: AnnData,
    embeddings: Sequence[str] | str | None = None,
    *,
    label: str,
    batch: str | Sequence[str] | None = None,
    seeds: Sequence[int] = (0,),
    dataset: str | None = None,
    threads: int | None = None,
) -> pd.DataFrame:
    """Score embeddings on the thirteen metrics (Hou et al., doi:10.64898/2026.01.06.698060).

    Parameters
    ----------
    adata
        It is not changed. Cells with no label or no batch are left out, and the notes say so.
    embeddings
        Keys of `adata.obsm`, each cells × dimensions. By default, all of them.
    label, batch
        Columns of `adata.obs`. Without a batch, the four batch metrics are undefined. Given
        several for `batch`, each combination of their values is a batch.
    seeds
        For the clustering and the folds. The published board uses 0, 1 and 2.
    dataset
        The name for the table's `dataset` column.
    threads
        By default, all cores. It changes no score.

    Returns
    -------
    pandas.DataFrame
        Thirteen rows per embedding and seed: `track, dataset, method, seed, metric, value, status,
        note`. `method` is the embedding's key, and only rows whose `status` is `ok` have a value.

    Examples
    --------
    >>> import numpy as np
    >>> points = np.random.default_rng(0).normal(size=(200, 5)) + np.repeat([[0], [9]], 100, axis=0)
    >>> adata = AnnData(obs={"type": ["B"] * 100 + ["T"] * 100}, obsm={"X_toy": points})
    >>> score(adata, ["X_toy"], label="type").set_index("metric").loc["ARI", "value"].item()
    1.0
    """
    labels = pd.Series(groups_of(adata.obs, label), adata.obs_names, name=label)
    batches = pd.Series(groups_of(adata.obs, batch), adata.obs_names) if batch else None
    if embeddings is None:
        embeddings = list(adata.obsm)
    keys = list(dict.fromkeys([embeddings] if isinstance(embeddings, str) else embeddings))
    if not keys:
        raise BenchError("There is no embedding in obsm to score.")
    for key in keys:
        if key not in adata.obsm:
            raise unknown("embedding", key, adata.obsm)
    if not len(seeds) or min(seeds) < 0:
        raise BenchError("Give at least one seed, and none below 0.")

    # All are checked before any is scored, so that a bad last one wastes no time.
    arranged = {key: arrange(key, adata.obsm[key], labels, batches) for key in keys}
    tables = {
        key: score_cells(cells, seeds=seeds, threads=threads or cpu_count())["scores"]
        for key, cells in arranged.items()
    }
    table = pd.concat(tables, names=["method", None]).reset_index("method").reset_index(drop=True)
    table.insert(0, "dataset", dataset or str(adata.uns.get("dataset", "data")))
    table.insert(0, "track", TRACK)
    return table


def score_cells(
    cells: Cells, *, seeds: Sequence[int], threads: int, note: str = ""
) -> dict[str, pd.DataFrame]:
    """The `scores` table, and the `labels` table of per-cell-type means over the seeds."""
    scores = score_embedding(
        cells.values, cells.labels, cells.batches, seeds=tuple(seeds), threads=threads
    )
    left_out = f"{cells.left_out} cells with no label or batch left out" if cells.left_out else ""
    table = scores_table(scores)
    table["note"] = ["; ".join(filter(None, [own, note, left_out])) for own in table["note"]]
    return {"scores": table, "labels": labels_table(scores, cells.label_names)}
