"""An AnnData that was saved as .h5ad or as a Zarr folder. Only the parts asked for are read."""

import gzip
import math
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import anndata
import h5py
import pandas as pd
import zarr
from anndata.io import read_elem
from scipy import sparse

from bench.datasets.files.limits import refuse_shape, refuse_wide
from bench.errors import BenchError


def is_zarr(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("zarr.json", ".zgroup"))


@contextmanager
def open_root(path: Path, *, scratch: Path | None = None) -> Iterator[Any]:
    """The top group of a Zarr folder or an HDF5 file. A gzipped one is unpacked in `scratch`."""
    if path.is_dir():
        yield zarr.open_group(path, mode="r")
        return
    with ExitStack() as stack:
        plain = path
        if path.suffix.lower() == ".gz":  # HDF5 jumps about in a file, and gzip can't.
            copy = stack.enter_context(NamedTemporaryFile(suffix=".h5", dir=scratch))
            with gzip.open(path) as packed:
                shutil.copyfileobj(packed, copy)
            copy.flush()
            plain = Path(copy.name)
        if not h5py.is_hdf5(plain):
            raise BenchError(
                f"{path} is not an .h5ad file, or any other that can be read: a Zarr folder, a 10x "
                ".h5 file, Matrix Market, or a .csv, .tsv or .parquet table."
            )
        yield stack.enter_context(h5py.File(plain))


class SavedAnnData:
    """Parts are named as in the file: `obs`, `X`, `raw/var`, `layers/counts`, `obsm/X_pca`."""

    def __init__(self, path: Path, root: Any) -> None:
        if "obs" not in root or "mod" in root:
            raise BenchError(f"{path} doesn't hold one AnnData, or the counts of a 10x run.")
        self._path, self._root = path, root
        # Before anndata 0.7, obs was one array that can't be decoded apart from the rest.
        if not _is_group(root["obs"]):
            self._refuse_large("file", root)
            old = anndata.read_zarr(path) if path.is_dir() else anndata.read_h5ad(root.filename)
            self._root = zarr.group()
            anndata.io.write_elem(self._root, "/", old)

    def names_in(self, group: str) -> list[str]:
        return sorted(self._root[group]) if _is_group(self._root.get(group)) else []

    def matrices(self) -> list[str]:
        has_x = "X" in self._root and self._root["X"].attrs.get("encoding-type") != "null"
        layers = [f"layers/{name}" for name in self.names_in("layers")]
        return ["X"] * has_x + ["raw/X"] * ("X" in self.names_in("raw")) + layers

    def read(self, key: str, columns: Sequence[str] = ()) -> Any:
        """A table comes without any column that can't be read, unless it is among `columns`."""
        element = self._root[key]
        if key.startswith("obsm/") and getattr(element, "ndim", None) == 2:
            refuse_wide(f"Embedding {key.removeprefix('obsm/')!r}", element.shape[1])
        self._refuse_large(key, element)
        if key in ("obs", "var", "raw/var"):
            return _table(element, columns)
        part = read_elem(element)
        if sparse.issparse(part):
            # Compiled code trusts a sparse matrix's indices, so damaged ones would crash it.
            part.check_format(full_check=True)
        return part

    def _refuse_large(self, key: str, element: Any) -> None:
        shapes = [array.shape or (0,) for array in arrays_in(element)]
        rows = max((shape[0] for shape in shapes), default=0)
        refuse_shape(
            self._path,
            cells=rows * (key == "obs"),
            genes=rows * (key in ("var", "raw/var")),
            values=max(map(math.prod, shapes), default=0),
        )


def arrays_in(element: Any) -> Iterator[Any]:
    """All the arrays at or under an element of an HDF5 or Zarr file, unread."""
    if _is_group(element):
        for key in element:
            yield from arrays_in(element[key])
    else:
        yield element


def _is_group(element: Any) -> bool:
    return hasattr(element, "keys")


def _table(group: Any, needed: Sequence[str]) -> pd.DataFrame:
    try:
        table = read_elem(group)
    except Exception:
        if "__categories" in group:  # Read alone, this old layout's columns would be bare codes.
            raise
        index = group.attrs["_index"]
        table = pd.DataFrame(index=read_elem(group[index]))
        for name in (name for name in group if name != index):
            with suppress(*([] if name in needed else [Exception])):
                table[name] = read_elem(group[name])
    # SeuratDisk writes a bare group of columns, which anndata reads as a dict.
    table = pd.DataFrame(table)
    return table.set_axis(table.index.astype(str))
