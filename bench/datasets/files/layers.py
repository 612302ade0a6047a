"""Which of an AnnData's matrices holds the raw counts, and of which genes."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.datasets.counts import canonical
from bench.datasets.files.features import are_row_numbers, gene_name_column, other_types
from bench.datasets.files.fractions import NotCounts, whole_counts
from bench.errors import BenchError, unknown

ReadPart = Callable[[str], Any]
"""Gives a part of an AnnData by its key in a file, such as `raw/X`, `layers/counts` or `var`."""


@dataclass(frozen=True)
class FoundCounts:
    counts: sparse.csr_matrix
    """Whole numbers, for every cell in order, and for the genes alone."""
    features: pd.DataFrame
    """A row for each column of the matrix that was found, under its real name."""
    is_gene: np.ndarray
    place: str
    """Such as `raw.X` or `layers['counts']`."""
    remarks: list[str]
    """What a user should know: what was rounded, renamed or left out."""

    @property
    def var(self) -> pd.DataFrame:
        return self.features[self.is_gene]


def find_counts(
    adata: AnnData, subject: str | PathLike[str] = "The data", layer: str | None = None
) -> FoundCounts:
    """The counts and genes of an AnnData, which is not changed. `subject` is for messages.

    They are in `layer` (which may be `X` or `raw`), or else in the first of a layer called
    `counts`, `X` and `raw` that holds counts.
    """
    adata = adata.to_memory() if adata.isbacked else adata
    parts = {"X": adata.X, "var": adata.var}
    if adata.raw is not None:
        parts |= {"raw/X": adata.raw.X, "raw/var": adata.raw.var}
    parts |= {f"layers/{name}": adata.layers[name] for name in adata.layers if name is not None}
    keys = [key for key in parts if parts[key] is not None]
    return choose_counts(keys, parts.__getitem__, subject, layer)


def choose_counts(
    keys: Collection[str], read: ReadPart, subject: str | PathLike[str], layer: str | None
) -> FoundCounts:
    """`find_counts` for the parts called `keys`, of which it reads no more than it must."""
    choices = {key.replace("/", "."): key for key in ("X", "raw/X") if key in keys}
    layers = {key.removeprefix("layers/"): key for key in keys if key.startswith("layers/")}
    # Other layers, such as "spliced" or "raw", may hold whole numbers that aren't the counts.
    usual = [*sorted(filter(_is_called_counts, keys), reverse=True), *choices.values()]
    choices |= {key if name in choices else name: key for name, key in layers.items()}
    if layer == "raw" and layer not in choices and "raw.X" in choices:
        layer = "raw.X"
    if layer is not None and layer not in choices:
        raise unknown("layer", layer, choices)

    tried, faults = usual if layer is None else [choices[layer]], []
    for key in tried:
        try:
            found = _counts_in(key, keys, read, subject)
        except NotCounts as fault:
            faults.append(f"{_title(key)} {fault}")
            continue
        if faults and _is_called_counts(tried[0]):
            found.remarks.append(f"{faults[0]}, and was passed over.")
        return found

    others = []
    for name, key in choices.items():
        with suppress(Exception):  # A damaged layer is no more use than a normalised one.
            if key not in tried and _counts_in(key, keys, read, subject):
                others.append(repr(name))
    advice = (
        f"These hold counts: {', '.join(others)}. Choose one with --layer or `layer=`."
        if others
        else "Give the counts as they were before any normalisation. If these are corrected counts "
        "and were never normalised, round them."
    )
    where = "" if layer is None else " there"
    raise BenchError(
        f"{subject} has no raw counts{where}: {'; '.join(faults) or 'it has no X'}. {advice}"
    )


def _counts_in(
    key: str, keys: Collection[str], read: ReadPart, subject: str | PathLike[str]
) -> FoundCounts:
    features, remarks = _named_features(key, keys, read, subject)
    types = other_types(features)
    if key == "raw/X" and not types.any():  # The types may have been added after raw was set.
        var = read("var")
        by_name = dict(zip(var.index, other_types(var), strict=True))
        types = np.array([by_name.get(name, "") for name in features.index], dtype=object)
    matrix, is_gene = read(key), types == ""
    if not is_gene.all():
        others = "; ".join(pd.unique(types[~is_gene])[:5])
        if not is_gene.any():
            raise BenchError(f"{subject} has no genes, only features of other types: {others}.")
        matrix = canonical(matrix)[:, is_gene]
        remarks.append(f"Left out {(~is_gene).sum():,} features that aren't genes: {others}.")
    counts, rounded = whole_counts(matrix, called_counts=_is_called_counts(key))
    if rounded:
        remarks.append(
            f"{_title(key)} holds counts with fractions, as some aligners and ambient-RNA "
            f"corrections give. {rounded:,} of them were rounded."
        )
    return FoundCounts(counts, features, is_gene, _title(key), remarks)


def _named_features(
    key: str, keys: Collection[str], read: ReadPart, subject: str | PathLike[str]
) -> tuple[pd.DataFrame, list[str]]:
    var = read(_var_of(key))
    if not are_row_numbers(var.index):
        return var, []
    sources = [(var, "")]
    twin = "X" if key == "raw/X" else "raw/X"
    if gene_name_column(var) is None and twin in keys and _same_zeros(read(key), read(twin)):
        sources.append((read(_var_of(twin)), f" of {_title(twin)}"))
    for table, of in sources:
        if not are_row_numbers(table.index):
            names, source = table.index, f"those{of}"
        elif column := gene_name_column(table):
            names, source = table[column], f"column {column!r}{of}"
        else:
            continue
        remark = f"The genes of {_title(key)} are only numbered, so their names come from {source}."
        return var.set_axis(pd.Index(names).astype(str).rename(None)), [remark]
    return var, [f"{subject} has no gene names, only row numbers."]


def _same_zeros(one: Any, other: Any) -> bool:
    """Which shows that two matrices have the same genes in the same order."""
    return one.shape == other.shape and not ((canonical(one) != 0) != (canonical(other) != 0)).nnz


def _var_of(key: str) -> str:
    return "raw/var" if key == "raw/X" else "var"


def _is_called_counts(key: str) -> bool:
    return key.casefold() == "layers/counts"


def _title(key: str) -> str:
    group, _, name = key.partition("/")
    return f"layers[{name!r}]" if group == "layers" else key.replace("/", ".")
