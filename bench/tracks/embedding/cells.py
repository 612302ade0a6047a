"""Puts cells in the one order and coding that the metrics see, whatever form they came in."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.datasets.cells import groups_of
from bench.datasets.files.limits import refuse_wide
from bench.datasets.files.obsm import embeddings_in, passed_over
from bench.errors import BenchError, known

FEWEST_CELLS = 3


@dataclass(frozen=True)
class Cells:
    """The cells that can be scored, in the order of their ids, coded by first appearance."""

    values: np.ndarray
    labels: np.ndarray
    label_names: list[str]
    batches: np.ndarray | None
    left_out: int
    rows: np.ndarray
    """Where each of these cells stands in the data that was given."""
    ids: pd.Index


def choose_embeddings(
    adata: AnnData, named: Sequence[str] | str | None
) -> tuple[list[str], dict[str, str]]:
    """The keys of `obsm` to score, and what each entry that the default passes over seems to be."""
    if named is None:
        keys, others = embeddings_in(adata.obsm)
    else:
        keys, others = list(dict.fromkeys([named] if isinstance(named, str) else named)), {}
    if not keys:
        reasons = ["There is no embedding in obsm to score.", *passed_over(others)]
        raise BenchError(" ".join(reasons))
    return [known("embedding", key, adata.obsm) for key in keys], others


def arrange_embeddings(
    adata: AnnData,
    embeddings: Sequence[str] | str | None,
    *,
    label: str,
    batch: str | Sequence[str] | None,
) -> dict[str, Cells]:
    """A user's embeddings by their keys of `obsm`. The arguments are those of `bench.score`."""
    labels, batches = groups(adata, label, batch)
    keys, _ = choose_embeddings(adata, embeddings)
    return {key: arrange(key, adata.obsm[key], labels, batches) for key in keys}


def groups(
    adata: AnnData, label: str, batch: str | Sequence[str] | None
) -> tuple[pd.Series, pd.Series | None]:
    """The labels and the batches, as `arrange` takes them."""
    labels = pd.Series(groups_of(adata.obs, label), adata.obs_names, name=label)
    return labels, pd.Series(groups_of(adata.obs, batch), adata.obs_names) if batch else None


def arrange(name: str, embedding: object, labels: pd.Series, batches: pd.Series | None) -> Cells:
    """`labels` and `batches` are indexed by cell id, and share their rows with `embedding`."""
    values = as_matrix(name, embedding)
    usable = _present(labels) if batches is None else _present(labels) & _present(batches)
    rows = np.flatnonzero(usable)
    if len(rows) < FEWEST_CELLS:
        needed = "a label" if batches is None else "a label and a batch"
        raise BenchError(
            f"Scoring needs {FEWEST_CELLS} cells with {needed}; there are {len(rows)}."
        )
    if not (finite := np.isfinite(values).all(axis=1)[rows]).all():
        cell = labels.index[rows[finite.argmin()]]
        raise BenchError(f"Embedding {name!r} has a NaN or infinite value, first in cell {cell!r}.")

    ids = labels.index[rows]
    # Where ids repeat, the coordinates decide, so that the order of the rows still doesn't.
    tie_breaks = () if ids.is_unique else values[rows].T
    rows = rows[np.lexsort((*tie_breaks, np.asarray(ids, dtype=str)))]

    label_codes, label_names = pd.factorize(labels.iloc[rows])
    if len(label_names) < 2:
        raise BenchError(f"Scoring needs two cell types, and {labels.name!r} has only one.")
    if len(label_names) == len(rows):
        raise BenchError(f"{labels.name!r} differs for every cell, so it holds no cell types.")
    return Cells(
        values=values[rows],
        labels=label_codes,
        label_names=[str(label) for label in label_names],
        batches=None if batches is None else pd.factorize(batches.iloc[rows])[0],
        left_out=len(labels) - len(rows),
        rows=rows,
        ids=labels.index[rows],
    )


def some_of(cells: Cells, rows: np.ndarray) -> Cells:
    """The cells in these rows, which rise, with their labels and batches coded afresh."""
    labels, kept = pd.factorize(cells.labels[rows])
    return Cells(
        values=cells.values[rows],
        labels=labels,
        label_names=[cells.label_names[code] for code in kept],
        batches=None if cells.batches is None else pd.factorize(cells.batches[rows])[0],
        left_out=cells.left_out,
        rows=cells.rows[rows],
        ids=cells.ids[rows],
    )


def _present(column: pd.Series) -> np.ndarray:
    return (column.notna() & (column.astype(str).str.strip() != "")).to_numpy(dtype=bool)


def as_matrix(name: str, embedding: object) -> np.ndarray:
    shape: tuple[int, ...] = getattr(embedding, "shape", ())
    if len(shape) == 2:
        refuse_wide(f"Embedding {name!r}", shape[1])
    if isinstance(embedding, sparse.sparray | sparse.spmatrix):
        embedding = embedding.toarray()
    values = np.asarray(embedding)
    if values.dtype != np.float32:
        try:
            values = values.astype(np.float64, copy=False)
        except (TypeError, ValueError) as error:
            raise BenchError(f"Embedding {name!r} holds something other than numbers.") from error
    if values.ndim == 1:
        values = values[:, None]
    if values.ndim != 2 or not values.shape[1]:
        raise BenchError(f"Embedding {name!r} has shape {values.shape}, not cells × dimensions.")
    return values
