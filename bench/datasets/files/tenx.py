"""Counts as Cell Ranger writes them: an HDF5 file, or Matrix Market beside two lists of names.

scanpy's readers are slow to import, check no sizes, and lose a gene called NA.
"""

import re
from itertools import chain
from pathlib import Path
from typing import Any

import h5py
import pandas as pd
from anndata import AnnData
from scipy import io, sparse

from bench.datasets.files.features import are_row_numbers
from bench.datasets.files.limits import refuse_shape
from bench.datasets.files.text import open_lines, split_rows
from bench.errors import BenchError

_MATRIX = re.compile(r"(.*?)(matrix)?\.mtx(\.gz)?", re.I)
_HEADING = re.compile(r"|x|id|(gene|feature|barcode|cell)s?([ ._]?(id|name|symbol))?", re.I)


def is_10x_h5(root: Any) -> bool:
    return "obs" not in root and bool(_matrix_groups(root))


def is_matrix_market(path: Path) -> bool:
    return bool(_MATRIX.fullmatch(path.name))


def read_10x_h5(path: Path, file: h5py.File, *, counts: bool) -> AnnData:
    group, *others = _matrix_groups(file)
    if others:
        raise BenchError(f"{path} has a matrix for each of {', '.join(file)}. Save just one.")
    n_genes, n_cells = map(int, group["shape"])
    # Before version 3, Cell Ranger had only genes, under the genome's name.
    keys = ("features/id", "features/name", "features/feature_type", "genes", "gene_names")
    features = [group[key] for key in keys if key in group]
    refuse_shape(
        path,
        cells=max(n_cells, group["barcodes"].size),
        genes=max(n_genes, *(column.size for column in features)),
        values=max(group[key].size for key in ("data", "indices", "indptr")),
    )
    obs = pd.DataFrame(index=group["barcodes"].asstr("utf-8")[:])
    if not counts:
        return AnnData(obs=obs)
    var = _features(pd.DataFrame([column.asstr("utf-8")[:] for column in features]).T)
    parts = group["data"][:], group["indices"][:], group["indptr"][:]
    matrix = sparse.csr_matrix(parts, (n_cells, n_genes))
    matrix.check_format(full_check=True)  # Damaged indices would crash compiled code.
    return AnnData(matrix, obs, var)


def _matrix_groups(file: h5py.File) -> list[h5py.Group]:
    groups = (each for each in map(file.get, file) if isinstance(each, h5py.Group))
    return [group for group in groups if "barcodes" in group and "indptr" in group]


def read_matrix_market(path: Path, *, counts: bool, rows: str | None) -> AnnData:
    """`path` is the matrix, or a folder that has one."""
    if path.is_dir():
        found = sorted(filter(is_matrix_market, path.iterdir()))
        if len(found) != 1:
            raise BenchError(
                f"{path} is a folder, but not a Zarr store, and it has {len(found)} .mtx files. "
                "Name one file, or a folder with one matrix."
            )
        [path] = found
    n_rows, n_columns, entries, *_ = io.mminfo(path)
    refuse_shape(path, cells=max(n_rows, n_columns), genes=min(n_rows, n_columns), values=entries)
    cells, has_header = _names_beside(path, "barcodes", "cells")
    obs = cells if has_header else cells[[]]
    if not counts:
        return AnnData(obs=obs)
    genes, has_header = _names_beside(path, "features", "genes")
    var = genes if has_header else _features(genes.reset_index())

    shapes = {"genes": (len(var), len(obs)), "cells": (len(obs), len(var))}
    fits = [kind for kind in shapes if shapes[kind] == (n_rows, n_columns) and rows in (None, kind)]
    if len(fits) != 1:
        raise BenchError(
            f"{path} is {n_rows:,} × {n_columns:,}, and the lists beside it name {len(var):,} "
            f"genes and {len(obs):,} cells."
            + " Say what its rows are with --rows: in 10x files, genes."
            * bool(fits)
        )
    refuse_shape(path, cells=len(obs), genes=len(var))
    matrix = io.mmread(path)
    return AnnData(sparse.csr_matrix(matrix.T if fits == ["genes"] else matrix), obs, var)


def _names_beside(matrix: Path, *kinds: str) -> tuple[pd.DataFrame, bool]:
    """The list, by its first column, and whether it has a header, as those that we export do."""
    stem = _MATRIX.sub(r"\1", matrix.name)
    # GEO keeps many samples in one folder, each under a prefix.
    prefixes = [stem] if "matrix.mtx" in matrix.name.lower() else [f"{stem}_", f"{stem}.", ""]
    names = [f"{pre}{kind}.tsv{gz}" for pre in prefixes for kind in kinds for gz in ("", ".gz")]
    path = next((each for each in map(matrix.with_name, names) if each.exists()), None)
    if path is None:
        expected = " or ".join(f"{prefixes[-1]}{kind}.tsv" for kind in kinds)
        raise BenchError(f"{matrix} needs {expected} beside it, plain or gzipped.")
    with open_lines(path) as lines:
        rows = [row.fields for row in split_rows(chain(*lines), "\t")]
    if not rows:
        raise BenchError(f"{path} is empty.")
    has_header = bool(_HEADING.fullmatch(rows[0][0]))
    header = rows.pop(0) if has_header else []
    if len(rows[0]) > 1 and are_row_numbers(row[0] for row in rows) and not header[1:]:
        # Row numbers, then 10x's columns. R's write.table heads only the latter.
        rows, has_header = [row[1:] for row in rows], False
    table = pd.DataFrame(rows, columns=header if has_header else None, dtype=object).fillna("")
    return table.iloc[:, 1:].set_axis(table.iloc[:, 0].to_numpy()), has_header


def _features(table: pd.DataFrame) -> pd.DataFrame:
    """From 10x's columns (id, name, type), as scanpy lays them out. A lone column is the names."""
    ids, *rest = (column.to_numpy() for _, column in table.items())
    if not rest:
        return pd.DataFrame(index=ids)
    return pd.DataFrame(
        dict(zip(("gene_ids", "feature_types"), (ids, *rest[1:]), strict=False)), rest[0]
    )
