"""Which of a file's features are genes, and what they are called."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from bench.datasets.genes import ENSEMBL_COLUMNS, SYMBOL_COLUMNS

# Where SeuratDisk, Monocle, loom files and `reset_index` leave the names, best first.
_NAME_COLUMNS = (
    *("_index", "features", "feature", "index", "var_names", "gene", "genes"),
    *SYMBOL_COLUMNS,
    *("gene_names", "gene_short_name", "name", "names"),
    *ENSEMBL_COLUMNS,
)
# CELLxGENE's `feature_type` holds biotypes such as lncRNA, so the values decide, not the heading.
_TYPE_COLUMN = re.compile(r"((feature|data)s?[ ._]?)?types?(-.*)?|modality|assay", re.I)
_EXPRESSION = re.compile(r"gene[ ._]?expression|gex", re.I)
_OTHER_TYPE = re.compile(
    r"(antibod|antigen|crispr|guide|multiplexing|hashtag).*|protein([ ._]expression)?|prot"
    r"|adts?|htos?|cmo|s?grna|peaks?|atac|custom",
    re.I,
)
# Not adt-1, which is a gene of the worm.
_ANTIBODY_NAME = re.compile(r".*totalseq.*|(adt|hto)(_|-\D).+|.+[-_](adt|hto)", re.I)
_MOST_ROWS = 100_000
"""More than any genome has genes, and less than most lists of Entrez ids reach."""


def are_row_numbers(names: Iterable[object]) -> bool:
    """Whether they count rows from 0 or 1, in any order, or in order with some filtered out.

    >>> are_row_numbers("102"), are_row_numbers(["1", "4", "9"]), are_row_numbers([3630, 2641])
    (True, True, False)
    """
    text = [str(name).removesuffix(".0") for name in names]
    if not (text and all(map(str.isdecimal, text))):
        return False
    numbers = pd.Index(map(int, text))
    filtered = numbers.is_monotonic_increasing and numbers.max() < _MOST_ROWS
    complete = numbers.min() <= 1 and numbers.max() - numbers.min() == len(numbers) - 1
    return bool(numbers.is_unique and (filtered or complete))


def name_columns(table: pd.DataFrame) -> list[str]:
    """The columns that could name the rows: text, never missing, and seldom repeated."""
    return [
        str(heading)
        for heading, column in table.items()
        if 2 * column.nunique() > len(column)
        and column.notna().all()
        and pd.to_numeric(column.astype(str), errors="coerce").isna().mean() > 0.5
    ]


def gene_name_column(var: pd.DataFrame) -> str | None:
    columns = {re.sub(r"[ .]", "_", name.casefold()): name for name in name_columns(var)}
    usual = (columns[name] for name in _NAME_COLUMNS if name in columns)
    return next(usual, next(iter(columns.values())) if len(columns) == 1 else None)


def other_types(var: pd.DataFrame) -> np.ndarray:
    """Each feature's type, such as "Antibody Capture", and an empty one for each gene."""
    for heading, column in var.items():
        if _TYPE_COLUMN.fullmatch(str(heading)):
            types = column.astype("string").fillna("").str.strip()
            found = set(types) - {""}
            genes = set(filter(_EXPRESSION.fullmatch, found))
            others = found - genes if genes else set(filter(_OTHER_TYPE.fullmatch, found))
            if genes or others:
                return types.where(types.isin(others), "").to_numpy(object)
    by_name = [bool(_ANTIBODY_NAME.fullmatch(str(name))) for name in var.index]
    return np.where(by_name, "antibodies, by their names", "").astype(object)
