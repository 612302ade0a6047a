"""Counts, written for another program to embed."""

from pathlib import Path

from anndata import AnnData
from scipy import io, sparse

from bench.errors import BenchError
from bench.storage import replacing


def counts_files(path: Path) -> list[Path]:
    """Every file that `write_counts` writes for this name."""
    match path.suffix.lower():
        case ".h5ad":
            return [path]
        case ".mtx":
            return [path, path.with_name("genes.tsv"), path.with_name("cells.tsv")]
    raise BenchError(f"Counts are written as .h5ad or .mtx, and {path} is neither.")


def write_counts(adata: AnnData, path: Path) -> None:
    """Write all of `adata` as `.h5ad`, or its counts as genes × cells Matrix Market (`.mtx`).

    Beside a `.mtx` go `genes.tsv` and `cells.tsv`: a header, `id`, then the columns of var or obs.
    """
    _, *tables = counts_files(path)
    with replacing(path) as scratch:
        if not tables:
            # By default anndata would turn the caller's text columns into categories.
            adata.write_h5ad(
                scratch,
                compression="gzip",
                compression_opts=1,
                convert_strings_to_categoricals=False,
            )
            return
        with scratch.open("wb") as file:
            io.mmwrite(file, sparse.coo_matrix(adata.X.T, dtype="int64"), symmetry="general")
        for table, target in zip((adata.var, adata.obs), tables, strict=True):
            with replacing(target) as names:
                table.to_csv(names, sep="\t", index_label="id", lineterminator="\n")
