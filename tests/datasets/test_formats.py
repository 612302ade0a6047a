"""The same counts in every kind of file, and what each kind can get wrong."""

import gzip
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import zarr
from anndata import AnnData
from scipy import io, sparse

from bench.datasets.files import limits
from bench.datasets.files.load import load_file
from bench.datasets.files.read import read_file
from bench.errors import BenchError
from bench.exchange.counts import write_counts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

GENES = ["NA", "None", "1e5", "Ins1"]
IDS = ["AAAC-1", "AAAG-1", "AACT-1", "ACGT-1", "CCGT-1", "TTTG-1"]
COUNTS = pd.DataFrame((np.arange(24).reshape(6, 4) * 5 + 3) % 7, IDS, GENES)
CELLS = pd.DataFrame(
    {"type": ["NK", "NK", "Naive", "Naive", "1e5", "β, late"], "donor": ["01", "1"] * 3}, IDS
)
CLEAN = CELLS.to_csv(index_label="cell")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_cell_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("cells.csv", CLEAN)


def write(name, content):
    if isinstance(content, pd.DataFrame):
        content.to_parquet(name)
        return name
    with (gzip.open if name.endswith(".gz") else open)(name, "wb") as file:
        file.write(content.encode())
    return name


def load(name, **options):
    return load_file(name, **{"label": "type", "batch": "donor", "cells": "cells.csv"} | options)


def assert_is_the_data(dataset):
    ordered = dataset[dataset.uns["file_rows"].argsort()]
    assert list(ordered.obs["source_id"]) == IDS and list(ordered.var_names) == GENES
    assert ordered.X.toarray().tolist() == COUNTS.to_numpy().tolist()
    assert ordered.obs[["label", "batch"]].to_numpy().tolist() == CELLS.to_numpy().tolist()


def saved(name="x.h5ad", counts=COUNTS):
    adata = AnnData(sparse.csr_matrix(counts), counts[[]], counts.T[[]])
    (adata.write_zarr if name.endswith(".zarr") else adata.write_h5ad)(name)
    return name


def ten_x(version, counts=COUNTS):
    """With an antibody after the genes, from version 3."""
    counts = counts.assign(CD3=9) if version == 3 else counts
    ids = [f"ENSMUSG{gene:011}" for gene in range(counts.shape[1])]
    features = {"id": ids, "name": counts.columns}
    if version == 3:
        features["feature_type"] = ["Gene Expression"] * (len(ids) - 1) + ["Antibody Capture"]
    return sparse.csc_matrix(counts.T), pd.DataFrame(features), counts.index


def ten_x_h5(version):
    matrix, features, barcodes = ten_x(version)
    keys = [f"features/{key}" for key in features] if version == 3 else ["genes", "gene_names"]
    with h5py.File("x.h5", "w") as file:
        group = file.create_group("matrix" if version == 3 else "mm10")
        for key in ("data", "indices", "indptr", "shape"):
            group[key] = np.array(getattr(matrix, key), np.int32)
        group["barcodes"] = barcodes.to_numpy("S")
        for key, (_, column) in zip(keys, features.items(), strict=True):
            group[key] = column.to_numpy("S")
    return "x.h5"


def ten_x_folder(version, prefix="", counts=COUNTS, flipped=False):
    matrix, features, barcodes = ten_x(version, counts)
    kind, gz = ("features", ".gz") if version == 3 else ("genes", "")
    with (gzip.open if gz else open)(f"{prefix}matrix.mtx{gz}", "wb") as file:
        io.mmwrite(file, matrix.T if flipped else matrix, symmetry="general")
    features.to_csv(f"{prefix}{kind}.tsv{gz}", sep="\t", header=False, index=False)
    write(f"{prefix}barcodes.tsv{gz}", "\n".join(barcodes))
    return "."


def gzipped(name):
    Path(f"{name}.gz").write_bytes(gzip.compress(Path(name).read_bytes()))
    return f"{name}.gz"


def numbered_lists():
    ten_x_folder(2)
    pd.Series(GENES, range(1, 5)).to_csv("genes.tsv", sep="\t", header=False)
    pd.Series(IDS).to_csv("barcodes.tsv", sep="\t", header=False)
    return "."


def exported():
    write_counts(read_file(saved()), Path("counts.mtx"))
    return "counts.mtx"


FORMS = {
    "h5ad": saved,
    "zarr": lambda: saved("x.zarr"),
    "gzipped h5ad": lambda: gzipped(saved()),
    "gzipped 10x h5": lambda: gzipped(ten_x_h5(3)),
    "Matrix Market with numbered lists": numbered_lists,
    "10x h5": lambda: ten_x_h5(3),
    "old 10x h5": lambda: ten_x_h5(2),
    "10x folder": lambda: ten_x_folder(3),
    "old 10x folder, as on GEO": lambda: ten_x_folder(2, "GSM1_"),
    "Matrix Market with cells in rows": lambda: ten_x_folder(2, flipped=True),
    "our own export": exported,
    "cells in rows": lambda: write("x.csv", COUNTS.to_csv()),
    "genes in rows": lambda: write("x.tsv.gz", COUNTS.T.to_csv(sep="\t")),
    "no corner": lambda: write("x.txt", COUNTS.T.to_csv(sep=" ", index_label=False)),
    "row numbers": lambda: write("x.csv", COUNTS.T.reset_index(names="gene").to_csv()),
    "decimal commas": lambda: write("x.CSV", (COUNTS * 1.0).to_csv(sep=";", decimal=",")),
    "a spreadsheet's": lambda: write(
        "x.csv", "\ufeffRun 7, raw\r\n,,\r\n" + COUNTS.T.to_csv().replace("\n", ",\r\n\r\n")
    ),
    "other facts": lambda: write("x.csv", COUNTS.assign(sex="f", n_counts=12).to_csv()),
    "totals": lambda: write("x.csv", COUNTS.assign(Total=COUNTS.sum(axis=1)).T.to_csv()),
    "parquet": lambda: write("x.parquet", COUNTS),
    "parquet with genes in rows": lambda: write("x.parquet", COUNTS.T.reset_index(names="gene")),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_file_gives_the_same_data(form):
    assert_is_the_data(load(FORMS[form]()))


def test_the_fingerprint_does_not_depend_on_the_kind_of_file():
    found = {load(FORMS[form]()).uns["fingerprint"] for form in ("h5ad", "zarr", "genes in rows")}
    assert found == {"f93db40df89a72a2"}


def test_10x_files_are_read_as_scanpy_reads_them():
    import scanpy

    counts = COUNTS.set_axis(list("abcd"), axis=1)
    for name, read in (
        (ten_x_h5(3), scanpy.read_10x_h5),
        (ten_x_folder(3, counts=counts), scanpy.read_10x_mtx),
    ):
        ours, theirs = read_file(name), read(name)
        assert ours.to_df().to_dict() == theirs.to_df().to_dict()
        assert list(ours.var["gene_ids"]) == list(theirs.var["gene_ids"])
        assert "Left out 1 features" in ours.uns["remarks"][0]


@pytest.mark.parametrize("name", ["x.csv", "x.parquet"])
def test_labels_may_stand_beside_the_counts(name):
    table = CELLS.join(COUNTS)
    assert_is_the_data(load(write(name, table.to_csv() if "csv" in name else table), cells=None))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_what_r_writes():
    write("in.csv", COUNTS.T.to_csv())
    script = """
        read <- function(name) read.csv(
            name, row.names = 1, check.names = FALSE, na.strings = '', colClasses = 'character'
        )
        counts <- as.matrix(read('in.csv')); mode(counts) <- 'integer'; cells <- read('cells.csv')
        write.csv(counts, 'a.csv'); write.csv2(t(counts), 'b.csv'); write.table(counts, 'c.csv')
        write.csv(cells, 'ca.csv'); write.csv2(cells, 'cb.csv'); write.table(cells, 'cc.csv')
    """
    subprocess.run(["Rscript", "-e", script], check=True)
    for name in "abc":
        assert_is_the_data(load(f"{name}.csv", cells=f"c{name}.csv"))


@pytest.mark.parametrize("name", ["x.csv", "x.parquet"])
@pytest.mark.parametrize("gene", ["N", "row", "X", "no"])
def test_a_gene_named_like_row_numbers_stays_and_row_numbers_go(name, gene):
    def genes(table):
        content = table.to_csv(index=False) if "csv" in name else table
        return list(read_file(write(name, content), rows="cells").var_names)

    table = COUNTS.reset_index(drop=True)
    assert genes(table.rename(columns={"NA": gene})) == [gene, *GENES[1:]]
    assert genes(table.assign(**{gene: range(1, 7)})) == GENES


@pytest.mark.parametrize("name", ["x.csv", "x.parquet"])
@pytest.mark.parametrize("turned", [False, True])
def test_what_is_no_gene_or_cell_is_set_aside_by_name(name, turned):
    facts = {"n_umi": 12, "nGene": 3, "percent.mt": 1.5, "pct_counts_mt": 0, "UMAP_1": -0.3}
    table = COUNTS.assign(**facts)
    table.loc["Total"] = table.sum()
    table = table.T if turned else table
    dataset = load(write(name, table.to_csv() if "csv" in name else table))
    assert_is_the_data(dataset)
    assert all(repr(each) in " ".join(dataset.uns["remarks"]) for each in [*facts, "Total"])


def test_cells_whose_ids_begin_like_a_fact_stay():
    ids = ["PCT_1", "PCT_AAAC", "N_cell_1", "fraction_2_AAAC", "total_7", "sample_1"]
    assert (
        list(read_file(write("x.csv", COUNTS.set_axis(ids).to_csv()), rows="cells").obs_names)
        == ids
    )


def test_an_embedding_table_sets_aside_facts_and_totals():
    table = (COUNTS.iloc[:, :2] / 3).set_axis(["x", "y"], axis=1).assign(**{"percent.mt": 1.5})
    table.loc["Total"] = table.sum()
    adata = read_file(write("e.csv", table.assign(sex="f").to_csv()), counts=False)
    assert adata.obsm["e"].shape == (6, 2)
    assert adata.uns["remarks"][1:] == [
        "Columns of e.csv that were not read as dimensions: 'percent.mt', 'sex'.",
        "Rows of e.csv that were not read as dimensions: 'Total'.",
    ]


@pytest.mark.parametrize("name", ["c.csv", "c.parquet"])
def test_missing_labels_in_a_cell_table_are_counted_and_a_cell_called_na_stays(name):
    ids = ["NA", *IDS[1:]]
    cells = CELLS.set_axis(ids).assign(type=["B", "NaN", "B", "nan", "T", "T"])
    table = write(name, cells.to_csv() if "csv" in name else cells)
    dataset = load(saved(counts=COUNTS.set_axis(ids)), cells=table)
    assert set(dataset.obs["source_id"]) == {"NA", IDS[2], *IDS[4:]}
    assert "has 'NaN' or 'nan' for 2 cells" in dataset.uns["remarks"][0]


def test_numbered_cells_are_joined_by_their_barcodes():
    obs = pd.DataFrame({"barcode": IDS}, list("012345"))
    AnnData(COUNTS.to_numpy(), obs).write_h5ad("x.h5ad")
    table = CELLS[::-1].reset_index(names="barcode")  # Whose row numbers would match too.
    adata = read_file("x.h5ad", cells=write("c.csv", table.to_csv()))
    assert list(adata.obs["type"]) == list(CELLS["type"])


@pytest.mark.parametrize("name", ["x.h5ad", "x.zarr"])
def test_a_part_that_is_not_used_need_not_be_readable(name):
    adata = AnnData(COUNTS, CELLS.assign(odd=1), layers={"odd": COUNTS}, uns={"odd": [1]})
    adata.var["odd"], adata.obsm["odd"], adata.obsm["X_pca"] = 1, np.ones((6, 2)), adata.X / 3
    (adata.write_zarr if "zarr" in name else adata.write_h5ad)(name)
    root = zarr.open_group(name, use_consolidated=False) if "zarr" in name else h5py.File(name, "a")
    for group in ("obs", "var", "obsm", "layers", "uns"):
        root[f"{group}/odd"].attrs["encoding-type"] = "future-type"
    zarr.consolidate_metadata(name) if "zarr" in name else root.close()
    assert_is_the_data(load(name, cells=None))
    light = read_file(name, counts=False)
    assert list(light.obsm) == ["X_pca"] and "'odd' (can't be read" in light.uns["remarks"][0]
    with pytest.raises(BenchError, match="Can't read"):
        load(name, cells=None, batch="odd")


def test_an_h5ad_from_before_anndata_0_7_is_read():
    with h5py.File("x.h5ad", "w") as file:
        file["X"] = COUNTS.to_numpy()
        file["obs"] = np.array([(cell,) for cell in IDS], [("index", "S6")])
        file["var"] = np.array([(gene,) for gene in GENES], [("index", "S6")])
    assert_is_the_data(load(gzipped("x.h5ad")))


def test_a_table_is_never_turned_by_its_shape():
    numbered = pd.DataFrame(COUNTS.to_numpy())
    write("numbered.csv", CELLS.reset_index(drop=True).to_csv())
    for table, cells in ((COUNTS, None), (COUNTS.T, None), (numbered, "numbered.csv")):
        with pytest.raises(BenchError, match="--rows cells or --rows genes"):
            read_file(write("x.csv", table.to_csv()), cells=cells)
    assert read_file("x.csv", rows="cells").shape == (6, 4)
    assert read_file("x.csv", rows="genes").shape == (4, 6)
    for table in (known := COUNTS.rename(columns={"Ins1": "Actb"}), known.T):
        assert read_file(write("x.csv", table.to_csv())).shape == (6, 4)


def test_a_square_matrix_is_never_turned_by_convention():
    ten_x_folder(2, counts=COUNTS[:4])
    with pytest.raises(BenchError, match="--rows"):
        read_file(".")
    assert (read_file(".", rows="genes").X.toarray() == COUNTS[:4].to_numpy()).all()


BAD_COUNTS = {
    "has fractions": (COUNTS / 2).to_csv(),
    "row 'AAAC-1', column 'None'": COUNTS.to_csv().replace("3,1,", "3,,", 1),
    "row 'TTTG-1', column 'Ins1'": COUNTS.to_csv()[:-3],
    "Line 2 .* 'few' under 'None'": COUNTS.to_csv().replace("3,1,", "3,few,", 1),
    "Line 2 .* '3 000'": (COUNTS.astype(str) + " 000").to_csv(),
    "Line 2 .* '3.000' .* which may be thousands": COUNTS.to_csv().replace("3,1,", "3.000,1,", 1),
    "Line 8 .* more columns": COUNTS.to_csv() + "GGGG-1,1,2,3,4,5\n",
    "needs a header": COUNTS.to_csv(header=False),
    "first column that names its genes": COUNTS.T.to_csv(index=False),
    "row with no name": COUNTS.to_csv() + ",1,2,3,4\n",
    "no rows below": COUNTS[:0].to_csv(),
    "not a table": "",
}


@pytest.mark.parametrize("cause", BAD_COUNTS)
def test_a_fault_in_a_count_table_is_named(cause):
    with pytest.raises(BenchError, match=cause):
        load(write("x.csv", BAD_COUNTS[cause]))


MORE = pd.concat([pd.DataFrame({"type": "x", "donor": "y"}, ["GGGG-1"]), CELLS[::-1]])
CELL_TABLES = {
    "other cells, in another order": MORE.to_csv(),
    "semicolons": CELLS.to_csv(sep=";"),
    "no corner": CELLS.to_csv(sep="\t", index_label=False),
    "ids last, after row numbers": CELLS.assign(barcode=IDS).reset_index(drop=True).to_csv(),
    "a spreadsheet's": "\ufeffCells, by type\r\n,,\r\n" + CLEAN.replace("\n", "\r\n\r\n"),
    "other letter case": CLEAN.replace("type,donor", " Type ,DONOR"),
    "two tables joined": CLEAN + CLEAN,
    "parquet": MORE.astype("category"),
}


@pytest.mark.parametrize("form", CELL_TABLES)
def test_every_form_of_cell_table_gives_the_same_labels(form):
    name = "c.parquet" if form == "parquet" else "c.csv"
    assert_is_the_data(load(saved(), cells=write(name, CELL_TABLES[form])))


BAD_CELLS = {
    "No column .* from 'AAAC-1'": CLEAN.replace("-1", ""),
    "'AAAC-1' more than once": CLEAN + "AAAC-1,x,y\n",
    "they disagree": CELLS.assign(other=IDS[::-1]).to_csv(),
    "both 'naive' and 'Naive'": CLEAN.replace("Naive", "naive", 1),
    "unclosed quote": CLEAN.replace('"β, late"', 'β"').replace("1e5", '"1e5'),
    "Line 7 .* more columns": CLEAN.replace('"', ""),
    "2 columns called 'type'": CLEAN.replace("donor", "type"),
    "Did you mean 'types'": CLEAN.replace("type", "types"),
}


@pytest.mark.parametrize("cause", BAD_CELLS)
def test_a_fault_in_a_cell_table_is_named(cause):
    with pytest.raises(BenchError, match=cause):
        load(saved(), cells=write("c.csv", BAD_CELLS[cause]))


def test_cells_that_the_table_lacks_are_counted():
    dataset = load(saved(), cells=write("c.csv", CELLS[1:].to_csv()))
    assert dataset.n_obs == 5 and dataset.uns["remarks"][0] == "c.csv lacks 1 of the 6 cells."


def test_row_numbers_from_r_are_not_joined_to_those_from_python():
    name = saved(counts=COUNTS.set_axis(list("012345")))
    with pytest.raises(BenchError, match="No column"):
        load(name, cells=write("c.csv", CELLS.set_axis(range(1, 7)).to_csv()))


def test_repeated_ids_are_joined_only_row_for_row():
    name, cells = saved(counts=COUNTS.set_axis(list("pqrpqr"))), CELLS.set_axis(list("pqrpqr"))
    assert list(read_file(name, cells=write("c.csv", cells.to_csv())).obs["type"]) == [
        *CELLS["type"]
    ]
    with pytest.raises(BenchError, match="'p' more than once"):
        load(name, cells=write("c.csv", cells[::-1].to_csv()))


@pytest.mark.parametrize(
    ("form", "part"),
    [
        ("10x h5", "x.h5"),
        ("10x folder", "matrix.mtx.gz"),
        ("genes in rows", "x.tsv.gz"),
        ("parquet", "x.parquet"),
        ("our own export", "counts.mtx"),
    ],
)
def test_a_file_that_was_cut_off_is_named(tmp_path, form, part):
    name = FORMS[form]()
    (tmp_path / part).write_bytes((tmp_path / part).read_bytes()[:-20])
    with pytest.raises(BenchError, match="Can't read"):
        load(name)


def test_a_sparse_index_out_of_range_is_refused_before_it_is_used():
    with h5py.File(saved(), "r+") as file:
        file["X/indices"][0] = 10**6
    with pytest.raises(BenchError, match="Can't read"):
        load("x.h5ad")


def test_a_list_that_does_not_fit_its_matrix_is_named(tmp_path):
    ten_x_folder(2)
    write("barcodes.tsv", "\n".join(IDS[1:]))
    with pytest.raises(BenchError, match=r"4 × 6, .* 4 genes and 5 cells"):
        load(".")
    (tmp_path / "barcodes.tsv").unlink()
    with pytest.raises(BenchError, match=r"needs barcodes\.tsv"):
        load(".")


def test_sizes_are_refused_as_declared_without_being_read():
    with h5py.File(saved(), "r+") as file:
        file.create_dataset("obsm/wide", (6, 10**9), "f4", chunks=True)
        file.create_dataset("layers/huge", (10**6, 10**6), "f4", chunks=True)
    with h5py.File(ten_x_h5(3), "r+") as file:
        file["matrix/shape"][1] = 2 * 10**9
    write("x.mtx", "%%MatrixMarket matrix coordinate integer general\n4 6 99000000000\n")
    write("x.csv.gz", "0," * (limits.LONGEST_LINE // 2 + 1))
    causes = {
        "x.h5ad": "1,000,000,000,000 values",
        "x.h5": "2,000,000,000 cells",
        "x.mtx": "99,000,000,000 values",
        "x.csv.gz": "a line of more than",
    }
    for name, cause in causes.items():
        with pytest.raises(BenchError, match=cause):
            read_file(name, layer="huge")
    with pytest.raises(BenchError, match="1,000,000,000 dimensions"):
        read_file("x.h5ad", counts=False, embeddings=["wide"])
    assert read_file("x.h5ad", counts=False, embeddings=[]).n_obs == 6
