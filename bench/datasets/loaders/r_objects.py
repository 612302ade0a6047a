"""Datasets published as R objects."""

import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import pandas as pd
import rdata
from scipy import sparse

from bench.datasets.form import SINGLE_BATCH
from bench.datasets.loaders.parts import Parts, gene_table


def blood_ifnb(file: Path) -> Parts:
    study = _read(rdata.read_rda, file)["ifnb_2800"]
    counts = study["expr"].to_pandas()
    meta = study["meta"].loc[counts.columns]
    cells = pd.DataFrame({"label": meta["cell_type"], "batch": meta["sample"]})
    return Parts(counts.to_numpy().T, cells, gene_table(symbol=counts.index))


def blood_sorted(file: Path) -> Parts:
    study = _read(rdata.read_rda, file)["pbmc_facs"]
    counts, ensembl, ids = _sparse_matrix(study["counts"])
    # Barcodes repeat across the sorted samples, so only position ties a cell to its label.
    labels = study["samples"]["celltype"].to_numpy()
    cells = pd.DataFrame({"label": labels, "batch": SINGLE_BATCH}, index=ids)
    symbols = study["genes"].set_index("ensembl").loc[ensembl, "symbol"]
    return Parts(counts, cells, gene_table(symbol=symbols, ensembl=ensembl))


def brain_oligo(file: Path) -> Parts:
    experiment = _read(rdata.read_rda, file)["sce"]
    counts, symbols, ids = _sparse_matrix(experiment.assays.data.listData["counts"])
    cells = _columns(experiment.colData, label="inferred_cell_type", batch="source_name").loc[ids]
    return Parts(counts, cells, gene_table(symbol=symbols))


def worm_embryo(counts_file: Path, cells_file: Path, genes_file: Path) -> Parts:
    counts, ensembl, ids = _sparse_matrix(_read(rdata.read_rds, counts_file))
    cells = _columns(_read(rdata.read_rds, cells_file), label="cell.type", batch="batch").loc[ids]
    genes = _columns(_read(rdata.read_rds, genes_file), symbol="gene_short_name").loc[ensembl]
    labelled = cells["label"].notna().to_numpy()
    return Parts(
        counts[labelled], cells[labelled], gene_table(symbol=genes["symbol"], ensembl=ensembl)
    )


def _read(reader: Callable[[Path], Any], file: Path) -> Any:
    with warnings.catch_warnings():
        # rdata then hands over an S4 object's slots as they are, which is what we want.
        warnings.filterwarnings("ignore", "Missing constructor for R class")
        return reader(file)


def _sparse_matrix(matrix: SimpleNamespace) -> tuple[sparse.csr_matrix, list[str], list[str]]:
    """A genes × cells dgCMatrix as cells × genes counts, gene names and cell ids."""
    genes, cells = (names.tolist() for names in matrix.Dimnames)
    counts = sparse.csr_matrix((matrix.x, matrix.i, matrix.p), shape=(len(cells), len(genes)))
    return counts, genes, cells


def _columns(frame: SimpleNamespace, **columns: str) -> pd.DataFrame:
    """Some columns of a Bioconductor DFrame, under new names."""
    renamed = {name: frame.listData[column] for name, column in columns.items()}
    return pd.DataFrame(renamed, index=frame.rownames.tolist())
