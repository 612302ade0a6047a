"""A copy of a user's file, with one more embedding in it."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

import anndata
import h5py
import numpy as np
from anndata import AnnData
from anndata.io import write_elem

from bench.datasets.files.annotated import is_zarr, open_root
from bench.datasets.files.faults import reading
from bench.storage import replacing

RECIPES = "cellboard"
"""The entry of `uns` that holds each embedding's recipe, by its key in `obsm`."""


def write_copy(
    source: Path, counts: AnnData, out: Path, key: str, values: np.ndarray, recipe: dict[str, Any]
) -> list[str]:
    """Returns remarks for the user. `counts` is what was read, for a file that is no AnnData."""
    with replacing(out) as scratch:
        remarks = _copy(source, counts, scratch)
        with h5py.File(scratch, "r+") as file:
            embeddings = _group(file, "obsm")
            recipes = _group(_group(file, "uns"), RECIPES)
            if key in embeddings:
                names = (f"{key}_earlier{number if number > 1 else ''}" for number in count(1))
                free = next(
                    name for name in names if name not in embeddings and name not in recipes
                )
                for group in filter(lambda group: key in group, (embeddings, recipes)):
                    group.move(key, free)
                remarks.append(f"The file's own obsm[{key!r}] is kept as obsm[{free!r}].")
            write_elem(embeddings, key, values)
            write_elem(recipes, key, recipe)
    return remarks


def _copy(source: Path, counts: AnnData, target: Path) -> list[str]:
    whole = None
    if is_zarr(source):
        with reading(source):
            whole = anndata.read_zarr(source)
    elif source.is_file() and (h5py.is_hdf5(source) or source.name.lower().endswith(".h5ad.gz")):
        with open_root(source) as root:
            if isinstance(root.get("obs"), h5py.Group):
                # Byte for byte, which keeps even the parts that anndata can't read.
                shutil.copyfile(root.filename, target)
                return []
            if "obs" in root:  # Before anndata 0.7, obsm had no room for another entry.
                whole = anndata.read_h5ad(root.filename)
    with anndata.settings.override(allow_write_nullable_strings=True):
        (AnnData(counts.X, counts.obs, counts.var) if whole is None else whole).write_h5ad(target)
    return [f"The copy holds the genes' counts and the cells' columns of {source}."] * (
        whole is None
    )


def _group(parent: h5py.Group, name: str) -> h5py.Group:
    if name not in parent:
        write_elem(parent, name, {})
    return parent[name]
