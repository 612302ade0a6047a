"""A user's file as a dataset, so that it can stand in for one of ours."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from typing import TypedDict

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.datasets.cells import groups_of, named_columns, usable_cells
from bench.datasets.files.read import name_of, read_file
from bench.datasets.form import SINGLE_BATCH, as_dataset, opaque_id
from bench.datasets.genes import genes_of, species_of


class FileOptions(TypedDict, total=False):
    """The options of `load_file`, beside `label`, for those who pass them on."""

    batch: str | Sequence[str] | None
    cells: str | PathLike[str] | None
    layer: str | None
    rows: str | None


def load_file(
    path: str | PathLike[str],
    *,
    label: str,
    batch: str | Sequence[str] | None = None,
    cells: str | PathLike[str] | None = None,
    layer: str | None = None,
    rows: str | None = None,
) -> AnnData:
    """The file in the form that `load_dataset` gives. The options are those of `bench run`.

    `uns` also has `counts_from`, how many cells were `left_out`, each cell's place in the file
    (`file_rows`), and `remarks` for the user on how the file was read.
    """
    columns = named_columns(label, batch)
    adata = read_file(path, columns=columns, cells=cells, layer=layer, rows=rows)
    obs = pd.DataFrame(
        {
            "label": groups_of(adata.obs, label),
            "batch": groups_of(adata.obs, batch) if batch else SINGLE_BATCH,
            "source_id": adata.obs_names.to_numpy(),
        }
    )
    counts_from = adata.uns["counts_from"]
    counts, obs = usable_cells(adata.X, obs, label=label, path=path)
    file_rows = pd.Series(obs.index, _cell_ids(obs, counts))
    genes = genes_of(adata.var)
    dataset = as_dataset(
        counts, obs.set_axis(file_rows.index), genes, name=name_of(path), species=species_of(genes)
    )

    remark = f"{path}: {dataset.n_obs:,} cells, with counts from {counts_from}."
    if left_out := adata.n_obs - dataset.n_obs:
        lacking = "a label, a batch or counts" if batch else "a label or counts"
        remark += f" Left out {left_out:,} more for lack of {lacking}."
    dataset.uns.update(
        counts_from=counts_from,
        left_out=left_out,
        file_rows=file_rows[dataset.obs_names].to_numpy(),
        remarks=[*adata.uns["remarks"], remark],
        # Pretrained methods read symbols and Ensembl ids, which a user may add or mend later.
        fingerprint=opaque_id(dataset.uns["fingerprint"], *genes, *genes.to_numpy(str).ravel()),
    )
    return dataset


def _cell_ids(cells: pd.DataFrame, counts: sparse.csr_matrix) -> list[str]:
    """Unique ids that don't depend on the order of the rows, even where source ids repeat."""
    repeated = cells["source_id"].duplicated(keep=False)
    keys = [
        (source_id, _row_digest(counts, row) if repeats else "")
        for row, (source_id, repeats) in enumerate(zip(cells["source_id"], repeated, strict=True))
    ]
    # Only cells with the same id and the same counts are told apart by batch and label.
    seen: Counter[tuple[str, str]] = Counter()
    ids = [""] * len(keys)
    for row in np.lexsort((cells["label"].to_numpy(str), cells["batch"].to_numpy(str))):
        seen[keys[row]] += 1
        ids[row] = opaque_id(*keys[row], str(seen[keys[row]]))
    return ids


def _row_digest(counts: sparse.csr_matrix, row: int) -> str:
    entries = slice(counts.indptr[row], counts.indptr[row + 1])
    genes, values = counts.indices[entries].astype("<i4"), counts.data[entries].astype("<f4")
    return hashlib.sha256(genes.tobytes() + values.tobytes()).hexdigest()
