"""A user's file as a dataset, so that it can stand in for one of ours."""

import hashlib
import warnings
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from typing import TypedDict

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.datasets.cells import groups_of, missing_remarks, named_columns, usable_cells
from bench.datasets.files.layers import find_counts
from bench.datasets.files.read import name_of, read_file
from bench.datasets.fingerprint import fingerprint
from bench.datasets.form import SINGLE_BATCH, as_dataset, opaque_id
from bench.datasets.genes import genes_of, species_of
from bench.errors import BenchError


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
    unscored: bool = False,
) -> AnnData:
    """The file in the form that `load_dataset` gives. The options are those of `bench run`.

    `uns` also has `counts_from`, how many cells were `left_out`, each cell's place in the file
    (`file_rows`), and `remarks` for the user on how the file was read. `unscored` keeps the
    cells whose label or batch is empty, and adds a `counts_fingerprint`, which depends on neither.
    """
    columns = named_columns(label, batch)
    adata = read_file(path, columns=columns, cells=cells, layer=layer, rows=rows)
    obs = _groups(adata.obs, label, batch)
    dataset = _dataset(adata, *usable_cells(adata.X, obs, label=label, path=path), name_of(path))
    remark = f"{path}: {dataset.n_obs:,} cells, with counts from {adata.uns['counts_from']}."
    left_out = dataset.uns["left_out"]
    if unscored:
        usable, dataset = dataset, _all_with_counts(adata, obs, name_of(path), dataset)
        if more := dataset.n_obs - usable.n_obs:
            lacking = "a label or a batch" if batch else "a label"
            remark += f" Another {more:,} lack {lacking}: they are embedded, but not scored."
            # They change the embedding, and so the scores. The rest of the fingerprint is that of
            # the scored cells, which tells earlier results of this file from another file's.
            others = opaque_id(dataset.uns["counts_fingerprint"], *dataset.obs["batch"])
            dataset.uns["fingerprint"] = f"{usable.uns['fingerprint']}-{others}"
        if left_out := left_out - more:
            remark += f" Left out {left_out:,} more for lack of counts."
    elif left_out:
        lacking = "a label, a batch or counts" if batch else "a label or counts"
        remark += f" Left out {left_out:,} more for lack of {lacking}."
    dataset.uns["remarks"] = [*adata.uns["remarks"], remark]
    return dataset


def from_memory(
    adata: AnnData,
    *,
    label: str | None = None,
    batch: str | Sequence[str] | None = None,
    layer: str | None = None,
) -> AnnData:
    """Every cell that has counts, as `load_file` gives them. `adata` is not changed."""
    if not isinstance(adata, AnnData):
        raise BenchError(f"This needs an AnnData of counts, and got a {type(adata).__name__}.")
    obs = _groups(adata.obs, label, batch)
    if batch and (obs["batch"] == "").all():
        raise BenchError(f"Column {batch!r} gives no cell a batch.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(Observation|Variable) names are not unique")
        found = find_counts(adata, layer=layer)
        remarks = found.remarks + missing_remarks(adata.obs, named_columns(label, batch))
        uns = {"counts_from": found.place, "remarks": remarks}
        counts = AnnData(found.counts, var=found.var.copy(), uns=uns)
    return _all_with_counts(counts, obs, "data")


def _groups(
    obs: pd.DataFrame, label: str | None, batch: str | Sequence[str] | None
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "label": groups_of(obs, label) if label else "",
            "batch": groups_of(obs, batch) if batch else SINGLE_BATCH,
            "source_id": obs.index.astype(str).to_numpy(),
        }
    )


def _all_with_counts(
    adata: AnnData, obs: pd.DataFrame, name: str, usable: AnnData | None = None
) -> AnnData:
    """`usable` are those that can be scored, which are often all."""
    filled = adata.X.getnnz(axis=1) > 0
    is_all = usable is not None and usable.n_obs == filled.sum()
    counts = adata.X if is_all or filled.all() else adata.X[filled]
    dataset = usable if is_all else _dataset(adata, counts, obs[filled], name)
    assert dataset is not None
    dataset.uns["counts_fingerprint"] = _counts_fingerprint(dataset)
    return dataset


def _counts_fingerprint(dataset: AnnData) -> str:
    """The fingerprint that it would have with no labels and no batches."""
    unnamed = pd.DataFrame({"label": "", "batch": SINGLE_BATCH}, dataset.obs_names)
    if all((dataset.obs[name] == unnamed[name].iloc[0]).all() for name in unnamed):
        return dataset.uns["fingerprint"]
    return _with_gene_names(fingerprint(AnnData(dataset.X, unnamed, dataset.var[[]])), dataset.var)


def _dataset(adata: AnnData, counts: sparse.csr_matrix, obs: pd.DataFrame, name: str) -> AnnData:
    """`counts` and `obs` are some of the rows of `adata`, and `obs` is indexed by their places."""
    file_rows = pd.Series(obs.index, _cell_ids(obs, counts))
    genes = genes_of(adata.var)
    dataset = as_dataset(
        counts, obs.set_axis(file_rows.index), genes, name=name, species=species_of(genes)
    )
    dataset.uns.update(
        counts_from=adata.uns["counts_from"],
        cells_given=adata.n_obs,
        left_out=adata.n_obs - dataset.n_obs,
        file_rows=file_rows[dataset.obs_names].to_numpy(),
        remarks=adata.uns["remarks"],
        fingerprint=_with_gene_names(dataset.uns["fingerprint"], genes),
    )
    return dataset


def _with_gene_names(fingerprint: str, genes: pd.DataFrame) -> str:
    """Pretrained methods read symbols and Ensembl ids, which a user may add or mend later."""
    return opaque_id(fingerprint, *genes, *genes.to_numpy(str).ravel().tolist())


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
    for row in np.lexsort((cells["label"].to_numpy(str), cells["batch"].to_numpy(str))).tolist():
        seen[keys[row]] += 1
        ids[row] = opaque_id(*keys[row], str(seen[keys[row]]))
    return ids


def _row_digest(counts: sparse.csr_matrix, row: int) -> str:
    entries = slice(counts.indptr[row], counts.indptr[row + 1])
    genes, values = counts.indices[entries].astype("<i4"), counts.data[entries].astype("<f4")
    return hashlib.sha256(genes.tobytes() + values.tobytes()).hexdigest()
