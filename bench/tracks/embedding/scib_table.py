"""From embeddings to the table of scib-metrics' Benchmarker."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import pandas as pd
from anndata import AnnData
from joblib import cpu_count
from scipy import sparse

from bench.datasets.cells import missing_remarks, named_columns
from bench.datasets.counts import why_not_counts
from bench.datasets.files.obsm import passed_over
from bench.errors import NotApplicable
from bench.metrics.scib.pcr import batch_share
from bench.metrics.scib.suite import aggregates, compares_batches, scib_metrics
from bench.metrics.scores import Score
from bench.numerics.pca import pca
from bench.tracks.embedding.cells import Cells, arrange_embeddings, choose_embeddings
from bench.tracks.embedding.progress import progress_of

_COMPONENTS = 50
_ADVICE = "Name an embedding from before integration as `unintegrated`."


def scib_scores(
    adata: AnnData,
    embeddings: Sequence[str] | str | None = None,
    *,
    label: str,
    batch: str | Sequence[str] | None = None,
    unintegrated: str | None = None,
    exact: bool = False,
    threads: int | None = None,
) -> pd.DataFrame:
    """The scIB table (Luecken et al. 2022), as scib-metrics' `Benchmarker` gives it unscaled.

    Parameters
    ----------
    adata
        It is not changed. Cells with no label or no batch are left out.
    embeddings
        Keys of `adata.obsm`, each cells × dimensions. By default, those that `score` takes.
    label, batch
        Columns of `adata.obs`. Given several for `batch`, each combination is a batch.
    unintegrated
        The key of an embedding from before integration, which PCR comparison starts from. By
        default, as in Benchmarker, 50 principal components of all of `adata.X`, as it is.
    exact
        Compute every score in full. By default, scores of more than 250,000 cells are estimates.
    threads
        By default, all cores. It changes no score.

    Returns
    -------
    pandas.DataFrame
        A row per embedding: ten metrics, `Batch correction`, `Bio conservation` and `Total`.
        A metric with no value is NaN. `attrs["undefined"]` says why, by metric, where the data
        give it no meaning, and `attrs["failed"]`, by embedding and metric, where it could not be
        computed. `attrs["remarks"]` lists all that a reader should know, as sentences.

    Examples
    --------
    >>> points = np.random.default_rng(0).normal(size=(200, 5)) + np.repeat([[0], [9]], 100, axis=0)
    >>> adata = AnnData(obs={"type": ["B"] * 100 + ["T"] * 100}, obsm={"X_toy": points})
    >>> table = scib_scores(adata, ["X_toy"], label="type")
    >>> table.loc["X_toy", "KMeans ARI"].item(), table.attrs["undefined"]["KBET"]
    (1.0, 'There is only one batch.')
    """
    threads = threads or cpu_count()
    keys, others = choose_embeddings(adata, embeddings)
    arranged = arrange_embeddings(adata, keys, label=label, batch=batch)
    first = arranged[keys[0]]
    remarks = missing_remarks(adata.obs, named_columns(label, batch)) + passed_over(others)
    if first.left_out:
        remarks.append(f"{first.left_out:,} cells with no label or batch were left out.")

    share_before: Callable[[], float]
    if unintegrated is None:
        share_before = cache(lambda: _share_in_expression(adata, first, remarks, threads))
    else:
        [before] = arrange_embeddings(adata, [unintegrated], label=label, batch=batch).values()
        share_before = cache(lambda: batch_share(before.values, np.asarray(before.batches)))
    scores = {}
    with progress_of(len(arranged)) as progress:
        for key, cells in arranged.items():
            scores[key] = scib_metrics(
                cells.values,
                cells.labels,
                cells.batches,
                share_before,
                threads=threads,
                exact=exact,
                progress=partial(progress.show, key),
            )
            progress.advance(1)
    return _table(scores, remarks)


def _share_in_expression(adata: AnnData, cells: Cells, remarks: list[str], threads: int) -> float:
    """`batch_share` in the PCA of X. Adds to `remarks` if X is not what Benchmarker asks for."""
    matrix = (adata.to_memory() if adata.isbacked else adata).X
    if matrix is None or not adata.n_vars:
        raise NotApplicable(f"There is no X to compare with. {_ADVICE}")
    matrix = sparse.csr_array(matrix) if sparse.issparse(matrix) else np.asarray(matrix)
    matrix = matrix[cells.rows]
    if not np.isfinite(matrix.data if sparse.issparse(matrix) else matrix).all():
        raise NotApplicable(f"X has missing or infinite values. {_ADVICE}")
    if why_not_counts(matrix) is None:
        remarks.append(
            "PCR comparison starts from the raw counts in X, as Benchmarker's would, but is meant "
            f"for normalised ones. {_ADVICE}"
        )
    count = max(min(_COMPONENTS, min(matrix.shape) - 1), 1)  # As many as scanpy would keep.
    return batch_share(pca(matrix, count, threads=threads).scores, np.asarray(cells.batches))


def _table(scores: dict[str, dict[str, Score]], remarks: list[str]) -> pd.DataFrame:
    rows = {
        key: {name: score.value for name, score in own.items()} | aggregates(own)
        for key, own in scores.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("Embedding")

    def reasons(own: dict[str, Score], status: str) -> dict[str, str]:
        return {name: score.note for name, score in own.items() if score.status == status}

    undefined = {n: why for own in scores.values() for n, why in reasons(own, "undefined").items()}
    failed = {key: why for key, own in scores.items() if (why := reasons(own, "failed"))}
    remarks = remarks + _sentences("Undefined, and left out of the means: {}.", undefined)
    if not any(map(compares_batches, scores.values())):
        remarks.append("With no measure of batch mixing, Total is Bio conservation alone.")
    for key, own in scores.items():
        remarks += (f"{key}: {each}" for each in _sentences("{} failed.", failed.get(key, {})))
        remarks += (f"{key}: {each}" for each in _sentences("{}:", reasons(own, "ok")))
    table.attrs = {"undefined": undefined, "failed": failed, "remarks": remarks}
    return table


def _sentences(opening: str, reasons: dict[str, str]) -> list[str]:
    """Each reason once, after an opening that names the metrics that it holds for."""
    return [
        f"{opening.format(', '.join(name for name in reasons if reasons[name] == reason))} {reason}"
        for reason in dict.fromkeys(filter(None, reasons.values()))
    ]
