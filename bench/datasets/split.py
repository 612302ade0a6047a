"""Divides a dataset into the reference that an atlas is built from, and a query to map onto it."""

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.cards import Record
from bench.datasets.catalog import Split
from bench.datasets.fingerprint import fingerprint
from bench.errors import BenchError, known, unknown


class Limits(Record):
    """Which cells a split leaves out. The defaults are the paper's."""

    min_genes: int = 100
    """That a cell must detect. Whole counts in 100 genes are also the paper's 100 counts."""
    min_cells: int = 20
    """That a cell type must have in the reference to stay there, and likewise in the query."""


class FileSplit(Split):
    """A user's split of their file. Unlike a card's, it may have other limits."""

    limits: Limits = Limits()


def limits_of(split: Split) -> Limits:
    return split.limits if isinstance(split, FileSplit) else Limits()


def fates(dataset: AnnData, split: Split) -> pd.Series:
    """For each cell, `reference` or `query`, or why it is in neither.

    That is: it is `shallow`, it is of an `unseen` type outside the query, or its type is
    `rare in the reference` or `rare in the query`.
    """
    obs, limits = dataset.obs, limits_of(split)
    _check_names(obs, split)
    in_query = obs["batch"].isin(split.query_batches)
    fate = pd.Series(np.where(in_query, "query", "reference"), obs.index, object)
    fate[obs["label"].isin(split.unseen_labels) & ~in_query] = "unseen"
    fate[dataset.X.getnnz(axis=1) < limits.min_genes] = "shallow"
    for part in ("reference", "query"):
        sizes = obs["label"][fate == part].value_counts()
        is_rare = obs["label"].isin(sizes.index[sizes < limits.min_cells])
        fate[(fate == part) & is_rare] = f"rare in the {part}"
    return fate


def split_dataset(dataset: AnnData, split: Split) -> tuple[AnnData, AnnData]:
    """The reference and the query, both with the genes that the reference detects.

    Which cells and genes the reference has depends on nothing in the query.
    """
    fate = fates(dataset, split).to_numpy()
    reference, query = dataset[fate == "reference"], dataset[fate == "query"]
    _check_labels(set(reference.obs["label"]), set(query.obs["label"]), split)
    return with_detected_genes(reference, query)


def with_detected_genes(reference: AnnData, query: AnnData) -> tuple[AnnData, AnnData]:
    """Copies of both, with the genes that the reference detects, and their own fingerprints."""
    genes = reference.X.getnnz(axis=0) > 0
    return _part(reference[:, genes]), _part(query[:, genes])


def _part(cells: AnnData) -> AnnData:
    part = cells.copy()
    part.uns["fingerprint"] = fingerprint(part)
    return part


def _check_names(obs: pd.DataFrame, split: Split) -> None:
    batches, labels = (list(obs[column].unique()) for column in ("batch", "label"))
    # A published split may name a batch that the dataset's own filters remove.
    if not set(split.query_batches) & set(batches):
        raise unknown("batch", split.query_batches[0], batches)
    if set(batches) <= set(split.query_batches):
        raise BenchError("Every batch is in the query, which leaves no reference.")
    for label in split.unseen_labels:
        known("label", label, labels)


def _check_labels(reference: set[str], query: set[str], split: Split) -> None:
    unseen, limits = set(split.unseen_labels), limits_of(split)
    enough = f"{limits.min_cells} cells of at least {limits.min_genes} detected genes"
    if len(reference) < 2:
        raise BenchError(f"The reference needs two labels with {enough}, and has {len(reference)}.")
    if absent := unseen - query:
        raise BenchError(f"An unseen label needs {enough} in the query: not so {_listed(absent)}.")
    if undeclared := query - reference - unseen:
        raise BenchError(
            f"The query has {_listed(undeclared)}, of which the reference lacks {enough}. "
            "Name each with --unseen-label, or choose other query batches."
        )
    if not query & reference:
        raise BenchError(f"The query has no label of the reference's with {enough}.")


def _listed(labels: set[str]) -> str:
    return ", ".join(map(repr, sorted(labels)))
