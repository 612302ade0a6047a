"""Datasets published as R objects."""

import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import rdata
from scipy import sparse

from bench.datasets.form import SINGLE_BATCH
from bench.datasets.loaders.parts import Parts, gene_table, without_spike_ins
from bench.errors import BenchError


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


def kidney_mouse(counts_file: Path, cells_file: Path) -> Parts:
    cells = pd.read_csv(cells_file, index_col="cell")
    counts = _read(rdata.read_rda, counts_file)["tabulamuris"].to_pandas()
    return _from_table(counts[cells.index], cells["cell_ontology_class"], cells["mouse.id"])


def gut_mouse(file: Path) -> Parts:
    seurat = _read(rdata.read_rda, file)["mmu_subset"]
    counts = seurat.assays["RNA"].counts.to_pandas()
    labels = getattr(seurat, "meta.data").loc[counts.columns, "cell_type_annotation_broad"]
    return _from_table(counts, labels, counts.columns.str.split(".").str[0])


def lung_immune(file: Path) -> Parts:
    """The file has only log2(count / size factor + 1), which can be undone exactly."""
    experiment = _read(rdata.read_rda, file)["exampleData"]
    counts, symbols, barcodes = _sparse_matrix(experiment.assays.data.listData["logcounts"])
    columns = experiment.colData.listData
    factors = np.repeat(columns["sizeFactor"].to_numpy(), counts.getnnz(axis=1))
    undone = (2**counts.data - 1) * factors
    counts.data = np.rint(undone)
    if not np.allclose(undone, counts.data, rtol=0, atol=1e-9):
        raise BenchError(f"Undoing the normalisation of {file} doesn't give whole numbers.")
    cells = _columns(experiment.colData, label="Major cell type", batch="Library prep batch")
    # A barcode is unique only within its library.
    cells.index = [
        f"{each}_{code}" for each, code in zip(columns["Library"], barcodes, strict=True)
    ]
    return Parts(counts, cells, gene_table(symbol=symbols))


def blood_onek1k(file: Path) -> Parts:
    experiment = _read(rdata.read_rda, file)["example_sce"]
    counts, ensembl, ids = _sparse_matrix(experiment.assays.data.listData["counts"])
    columns = experiment.colData.listData
    cells = pd.DataFrame({"label": columns["cell_type"], "batch": columns["indiv"]}, index=ids)
    return Parts(counts, cells, gene_table(ensembl=ensembl))


def pancreas_smartseq(file: Path) -> Parts:
    study = _read(rdata.read_rda, file)
    counts = study["Seg_counts"].to_pandas()
    donors = counts.columns.str.rsplit("_", n=1).str[0]
    return _from_table(counts, study["Seg_true_cell_label"], donors)


def pancreas_tumour(file: Path) -> Parts:
    experiment = _read(rdata.read_rda, file)["pdac_a_sce"]
    counts, symbols, ids = _sparse_matrix(experiment.assays.data.listData["counts"])
    cells = _columns(experiment.colData, label="Cell").loc[ids].assign(batch=SINGLE_BATCH)
    return Parts(counts, cells, gene_table(symbol=symbols))


def pancreas_embryo(file: Path) -> Parts:
    study = _read(rdata.read_rda, file)
    return _from_table(study["spliced"].to_pandas(), study["clusters"])


def brain_cortex(counts_file: Path, cells_file: Path) -> Parts:
    counts = _read(rdata.read_rda, counts_file)["sc_count"].to_pandas()
    cells = _read(rdata.read_rda, cells_file)["sc_cluster"]
    return _from_table(counts, cells.loc[counts.columns, "class_label"])


def spleen_sorted(file: Path) -> Parts:
    """Wells with one cell and some counts, from the sort gates that hold one cell type."""
    study = _read(rdata.read_rda, file)["MouseJaitinSpleen"]
    wells = study.phenoData.data
    mixed = wells["group_name"].str.startswith(("CD11c+", "splenocyte"))
    kept = ((wells["number_of_cells"] == "1") & ~mixed).to_numpy(bool)
    counts = without_spike_ins(study.assayData["exprs"][:, kept].to_pandas())
    filled = counts.any().to_numpy()
    return _from_table(counts.loc[:, filled], wells["group_name"][kept][filled])


def _from_table(counts: pd.DataFrame, labels: Any, batches: Any = SINGLE_BATCH) -> Parts:
    """From genes × cells, without spike-ins. Labels and batches are in the cells' order."""
    counts = without_spike_ins(counts)
    cells = pd.DataFrame({"label": np.asarray(labels), "batch": batches}, index=counts.columns)
    return Parts(counts.to_numpy().T, cells, gene_table(symbol=counts.index))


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
