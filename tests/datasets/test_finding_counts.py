"""Counts with fractions, genes that are only numbered, and features that aren't genes."""

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.datasets.files.layers import find_counts
from bench.datasets.files.read import read_file
from bench.errors import BenchError

RANDOM = np.random.default_rng(0)
MEANS = RANDOM.gamma(0.4, 3, 300)
COUNTS = RANDOM.poisson(MEANS * RANDOM.lognormal(0, 0.3, (200, 1))).astype(float)
TOTALS = COUNTS.sum(axis=1, keepdims=True)
PER_LENGTH = COUNTS / RANDOM.lognormal(0.5, 0.6, 300)
GENES = [f"G{gene}" for gene in range(300)]

ESTIMATES = {
    "noise": np.expm1(np.log1p(COUNTS.astype(np.float32))),
    "noise about zero": COUNTS + RANDOM.normal(0, 1e-6, COUNTS.shape),
    "shared reads": COUNTS + RANDOM.choice([0, 0.5, 1 / 3], COUNTS.shape, p=[0.8, 0.1, 0.1]),
    "soup taken off": np.maximum(COUNTS - 0.1 * TOTALS * MEANS / MEANS.sum(), 0),
    "a share taken off": COUNTS * RANDOM.uniform(0.8, 1, COUNTS.shape),
}
NORMALISED = {
    "CPM": COUNTS / TOTALS * 1e6,
    "to the median": COUNTS / TOTALS * np.median(TOTALS),
    "size factors": COUNTS / RANDOM.lognormal(0, 0.3, (200, 1)),
    "TPM": PER_LENGTH / PER_LENGTH.sum(axis=1, keepdims=True) * 1e6,
    "log": np.log1p(COUNTS),
    "log2": np.log2(1 + COUNTS),
    "square root": np.sqrt(COUNTS),
    "log CP10k": np.log1p(COUNTS / TOTALS * 1e4),
    "log of the median": np.log1p(COUNTS / TOTALS * np.median(TOTALS)),
    "log with ones near 1": np.log1p(COUNTS / TOTALS * 1.5 * np.median(TOTALS)),
    "scaled": COUNTS - COUNTS.mean(axis=0),
}


@pytest.mark.parametrize("kind", ESTIMATES)
def test_estimated_counts_are_rounded_and_preferred_to_raw(kind):
    values = ESTIMATES[kind].astype(np.float32)
    in_x = AnnData(sparse.csr_matrix(values), raw=AnnData(COUNTS + 1))
    in_layer = AnnData(NORMALISED["log"], layers={"counts": values}, raw=AnnData(COUNTS + 1))
    for adata in (in_x, in_layer):
        found = find_counts(adata)
        assert (found.counts.toarray() == np.rint(values)).all()
        assert "were rounded" in found.remarks[-1]
    assert (in_x.X.toarray() == values).all()


@pytest.mark.parametrize("kind", NORMALISED)
@pytest.mark.parametrize("genes", [300, 100])
def test_normalised_values_are_refused_even_after_genes_were_dropped(kind, genes):
    with pytest.raises(BenchError, match=r"looks (normalised|scaled)"):
        find_counts(AnnData(NORMALISED[kind][:, :genes]))


@pytest.mark.parametrize("kind", NORMALISED)
def test_a_normalised_layer_called_counts_is_passed_over_aloud(kind):
    found = find_counts(AnnData(COUNTS, layers={"counts": NORMALISED[kind]}))
    assert found.place == "X" and "passed over" in found.remarks[-1]


def test_a_heavy_correction_is_believed_only_in_a_layer_called_counts():
    values = COUNTS * RANDOM.uniform(0.2, 1, COUNTS.shape)
    assert find_counts(AnnData(COUNTS, layers={"counts": values})).place == "layers['counts']"
    with pytest.raises(BenchError, match="round them"):
        find_counts(AnnData(values))


@pytest.mark.parametrize("numbers", [range(300), range(1, 301), range(0, 900, 3)])
@pytest.mark.parametrize("column", ["_index", "features", "Gene", "gene_short_name", "anything"])
def test_numbered_genes_take_their_names_from_a_column(numbers, column):
    var = pd.DataFrame({"chromosome": "X", column: GENES}, list(map(str, numbers)))
    assert list(find_counts(AnnData(COUNTS, var=var)).var.index) == GENES


def test_numbered_genes_of_raw_take_the_names_of_x_only_if_they_are_the_same_genes():
    logged = AnnData(np.log1p(COUNTS), var=pd.DataFrame(index=GENES), raw=AnnData(COUNTS))
    assert list(find_counts(logged).var.index) == GENES
    assert "no gene names" in find_counts(logged[:, ::-1]).remarks[0]


def test_entrez_ids_are_names():
    var = pd.DataFrame({"symbol": ["INS", "GCG"]}, ["3630", "2641"])
    assert list(find_counts(AnnData(COUNTS[:, :2] + 1, var=var)).var.index) == ["3630", "2641"]


def test_what_seuratdisk_writes(tmp_path):
    path = tmp_path / "seurat.h5ad"
    AnnData(COUNTS[:, :9] - 1, raw=AnnData(COUNTS)).write_h5ad(path)
    with h5py.File(path, "a") as file:
        del file["raw/var"]
        file["raw/var/_index"] = GENES
    assert list(read_file(path).var_names) == GENES


@pytest.mark.parametrize(
    ("column", "gene", "other"),
    [
        ("feature_types", "Gene Expression", "Antibody Capture"),
        ("feature_type", "gene expression", "CRISPR Guide Capture"),
        ("Type", "Gene Expression", "Something new"),
        ("feature_types-0", "GEX", "ATAC"),
        ("modality", "RNA", "ADT"),
    ],
)
@pytest.mark.parametrize("in_raw", [False, True])
def test_other_features_are_left_out_whatever_they_hold(column, gene, other, in_raw):
    adata = AnnData(np.c_[COUNTS[:, :290], -COUNTS[:, 290:] / 3], var=pd.DataFrame(index=GENES))
    if in_raw:
        adata.raw, adata.X = adata.copy(), adata.X - 1
    adata.var[column] = pd.Categorical([gene] * 290 + [other] * 10)
    found = find_counts(adata)
    assert list(found.var.index) == GENES[:290] and found.counts.shape == (200, 290)
    assert found.remarks == [f"Left out 10 features that aren't genes: {other}."]


def test_biotypes_are_all_genes():
    var = pd.DataFrame({"feature_type": ["protein_coding", "lncRNA", "synthetic"] * 100}, GENES)
    assert find_counts(AnnData(COUNTS, var=var)).is_gene.all()


def test_antibodies_are_known_by_name_where_no_column_says():
    var = pd.DataFrame(index=["CD3_TotalSeqB", "ADT_CD4", "ADTRP", "adt-1"])
    assert list(find_counts(AnnData(COUNTS[:, :4], var=var)).var.index) == ["ADTRP", "adt-1"]
