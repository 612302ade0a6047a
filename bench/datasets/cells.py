"""Labels and batches, from the columns that hold them."""

import re
from collections.abc import Collection, Iterable, Sequence
from os import PathLike

import numpy as np
import pandas as pd
from scipy import sparse

from bench.datasets.files.limits import MOST_GROUPS, refuse_over
from bench.datasets.form import SINGLE_BATCH
from bench.errors import BenchError, unknown

# As R, pandas, databases and spreadsheets write it. The number is how R stores a missing integer.
MISSING = re.compile(
    r"|#?n/?a|<na>|-?nan|nat|none|null|na_(character|integer|real)_|-2147483648(\.0)?"
    r"|#(value|ref|name|num|null|div/0)[!?]",
    re.I,
)
_WHOLE = re.compile(r"(-?\d+)(\.0+)?")
_JOINT = " / "


def column_text(obs: pd.DataFrame, name: str) -> np.ndarray:
    """A column of `obs` as it is written, and empty where a value is absent or blank.

    For published datasets, whose cards name any other value that marks a cell as unlabelled.
    """
    column = _column(obs, name)
    text = column.astype(object).astype(str)
    return text.where(column.notna() & (text.str.strip() != ""), "").to_numpy()


def group_text(obs: pd.DataFrame, name: str) -> np.ndarray:
    """A user's column of labels or batches as text, empty for any usual spelling of "missing".

    One missing value makes pandas store whole numbers as 1.0 and 2.0. They are named 1 and 2.
    """
    codes, values = pd.factorize(_column(obs, name))
    values = np.asarray(values)
    names = [each.decode() if isinstance(each, bytes) else str(each) for each in values]
    names = ["" if MISSING.fullmatch(each.strip()) else each for each in names]
    if values.dtype.kind == "f" or all(map(_WHOLE.fullmatch, filter(None, names))):
        names = list(map(_without_point_zero, names))
    return np.array([*names, ""], dtype=object)[codes]  # The code of an absent value is -1.


def match_group(typed: str, names: Iterable[str]) -> str:
    """The label or batch among `names` that a user means, or `typed` itself if there is none.

    >>> match_group("2.0", ["1", "2"]), match_group("2", ["1.5", "2.0"]), match_group("B", ["T"])
    ('2', '2.0', 'B')
    """

    def plain(name: str) -> list[str]:
        return list(map(_without_point_zero, name.split(_JOINT)))

    alike = [name for name in dict.fromkeys(names) if plain(name) == plain(typed)]
    return alike[0] if len(alike) == 1 else typed


def known_group(kind: str, typed: str, names: Collection[str]) -> str:
    """Like `match_group`, but one that is not among `names` is refused."""
    if (name := match_group(typed, names)) not in names:
        raise unknown(kind, name, names)
    return name


def _without_point_zero(name: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(name)) else name


def _column(obs: pd.DataFrame, name: str) -> pd.Series:
    if name not in obs:
        raise unknown("column", name, obs.columns)
    return obs[name]


def missing_remarks(obs: pd.DataFrame, columns: Iterable[str]) -> list[str]:
    """A sentence for each column in which text such as NA was taken as missing."""
    remarks = []
    for name in columns:
        written = column_text(obs, name)[group_text(obs, name) == ""]
        if len(spelled := written[written != ""]):
            remarks.append(
                f"Column {name!r} has {' or '.join(map(repr, sorted(set(spelled))))} for "
                f"{len(spelled):,} cells, which was read as missing."
            )
    return remarks


def named_columns(*choices: str | Sequence[str] | None) -> list[str]:
    """The columns that arguments such as `label` and `batch` name, each once."""
    lists = ([each] if isinstance(each, str) else each for each in choices if each is not None)
    return list(dict.fromkeys(name for names in lists for name in names))


def groups_of(obs: pd.DataFrame, columns: str | Sequence[str]) -> np.ndarray:
    """Each cell's label or batch: its values in the columns, or empty if it lacks any of them."""
    names = named_columns(columns)
    rows = list(zip(*(group_text(obs, name) for name in names), strict=True))
    groups = {row: _JOINT.join(row) for row in set(rows) if all(row)}
    subject = f"Column {' with '.join(map(repr, names))}"
    refuse_over(subject, len(groups), MOST_GROUPS, "different values")
    if len(set(groups.values())) < len(groups):
        raise BenchError(f"{subject} gives two batches one name. Take ' / ' out of its values.")
    return np.array([groups.get(row, "") for row in rows], dtype=object)


def usable_cells(
    counts: sparse.csr_matrix, cells: pd.DataFrame, *, label: str, path: str | PathLike[str]
) -> tuple[sparse.csr_matrix, pd.DataFrame]:
    """The cells that have a label, a batch and counts. `label` and `path` are for messages."""
    batched = (cells["batch"] != SINGLE_BATCH).any()
    usable = (cells["label"] != "") & (cells["batch"] != "") & (counts.getnnz(axis=1) > 0)
    if not usable.all():
        cells, counts = cells[usable], counts[usable.to_numpy()]
    if (labels := cells["label"].nunique()) < 2:
        needed = "a label, a batch and counts" if batched else "a label and counts"
        raise BenchError(
            f"A dataset needs two cell types, and column {label!r} of {path} has {labels} among "
            f"the {len(cells):,} cells with {needed}."
        )
    if labels == len(cells):
        raise BenchError(f"Column {label!r} differs for every cell, so it holds no cell types.")
    return counts, cells
