"""The embeddings that `bench score` is given: in a file's obsm, or in tables beside it."""

from collections.abc import Sequence
from pathlib import Path

from anndata import AnnData

from bench.datasets.files.annotated import SavedAnnData, is_zarr, open_root
from bench.datasets.files.faults import reading
from bench.datasets.files.read import ids_to_join, name_of, read_file
from bench.datasets.files.sheets import is_table
from bench.datasets.files.tenx import is_10x_h5, is_matrix_market
from bench.errors import BenchError
from bench.exchange.embeddings import is_embedding_file, join_embedding


def read_embeddings(
    file: Path, names: Sequence[str], columns: Sequence[str], cells: Path | None
) -> AnnData:
    """The cells, with only what is to be scored in `obsm`. `names` are keys of it, or files."""
    names = list(dict.fromkeys(names))
    others = [Path(name) for name in names if is_embedding_file(Path(name))]
    keys = [name for name in names if Path(name) not in others]
    adata = read_file(
        file, counts=False, embeddings=keys if names else None, columns=columns, cells=cells
    )
    for path in others:
        if name_of(path) in adata.obsm:
            raise BenchError(f"Two embeddings would be called {name_of(path)!r}. Rename {path}.")
        adata.obsm[name_of(path)], remarks = join_embedding(path, ids_to_join(adata.obs), columns)
        adata.uns["remarks"] += remarks
    return adata


def with_unintegrated(
    adata: AnnData, file: Path, name: str | None, columns: Sequence[str], cells: Path | None
) -> AnnData:
    """With what PCR comparison starts from: that embedding, or else the file's X as it is."""
    if name and name not in adata.obsm:
        *_, adata.obsm[name] = read_embeddings(file, [name], columns, cells).obsm.values()
    if name or is_table(file) or is_matrix_market(file) or (file.is_dir() and not is_zarr(file)):
        return adata
    with reading(file), open_root(file) as root:
        if is_10x_h5(root) or "X" not in (saved := SavedAnnData(file, root)).matrices():
            return adata
        return AnnData(saved.read("X"), adata.obs, obsm=dict(adata.obsm), uns=adata.uns)
