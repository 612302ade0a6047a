"""A user's own .h5ad, in the forms that people save."""

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from pandas.testing import assert_frame_equal
from scipy import sparse

from bench.datasets.files.load import load_file
from bench.datasets.files.read import read_file
from bench.errors import BenchError
from bench.results.store import Store
from bench.runner.inputs import resolve

pytestmark = pytest.mark.filterwarnings("ignore:.* names are not unique")

COUNTS = np.arange(18).reshape(6, 3) % 7
HUMAN = ["ENSG00000254647", "ENSG00000115263", "ENSG00000157005"]
SYMBOLS = ["INS", "GCG", "SST"]
MISSING = [
    "NA",
    "nan",
    "NaN",
    "<NA>",
    "None",
    "#N/A",
    "n/a",
    "NULL",
    "#REF!",
    " NA ",
    "NA_character_",
]


def cells(matrix=COUNTS, *, ids="uvwxyz", genes=SYMBOLS, var=None, obs=None, **parts):
    columns = {"cell_type": list("aabbcc"), "donor": list("mnmnmn")} | (obs or {})
    table = pd.DataFrame(columns, index=list(ids))
    return AnnData(matrix, table, pd.DataFrame(var, index=genes), **parts)


@pytest.fixture
def save(tmp_path):
    def save(adata):
        adata.write_h5ad(tmp_path / "mine.h5ad")
        return tmp_path / "mine.h5ad"

    return save


@pytest.fixture
def load(save):
    return lambda adata, label="cell_type", batch="donor": load_file(
        save(adata), label=label, batch=batch
    )


def by_source_id(dataset):
    return dataset[np.argsort(dataset.obs["source_id"].to_numpy(str))]


def test_file_becomes_a_dataset(load):
    dataset = load(cells())
    assert (dataset.X.format, dataset.X.dtype) == ("csr", np.float32)
    assert dataset.obs_names.is_monotonic_increasing
    assert dataset.obs.dtypes.eq("category").all()
    assert dataset.uns["dataset"] == "mine"
    assert (dataset.uns["species"], dataset.uns["left_out"]) == (None, 0)
    ordered = by_source_id(dataset)
    assert ordered.X.toarray().tolist() == COUNTS.tolist()
    assert "".join(ordered.obs["label"]) == "aabbcc"
    assert "".join(ordered.obs["batch"]) == "mnmnmn"


def test_without_a_batch_column_there_is_one_batch(load):
    assert len(load(cells(), batch=None).obs["batch"].cat.categories) == 1


@pytest.mark.parametrize(
    ("adata", "place"),
    [
        (cells(COUNTS.astype(np.float16)), "X"),
        (cells(sparse.csc_matrix(COUNTS.astype(np.uint16))), "X"),
        (cells(np.log1p(COUNTS), layers={"counts": COUNTS * 1.0}), "layers['counts']"),
        (cells(COUNTS + 1, layers={"Counts": sparse.csr_array(COUNTS)}), "layers['Counts']"),
        (cells(None, layers={"counts": COUNTS}), "layers['counts']"),
        (cells(layers={"counts": COUNTS / 2}), "X"),
        (cells(COUNTS[:, :1] - 3, genes=["INS"], raw=cells()), "raw.X"),
    ],
)
def test_counts_are_found_wherever_they_are(load, adata, place):
    dataset = load(adata)
    assert dataset.uns["counts_from"] == place
    assert dataset.uns["fingerprint"] == load(cells()).uns["fingerprint"]


@pytest.mark.parametrize(
    ("adata", "cause"),
    [
        (cells(sparse.csr_matrix(np.log1p(COUNTS))), "X has fractions"),
        (cells(COUNTS - 1, raw=cells(COUNTS / 2)), "X has negative.*raw.X has fractions"),
        (cells(np.where(COUNTS == 3, np.nan, COUNTS)), "X has missing"),
        (cells(COUNTS * 0), "X is all zeros"),
        (cells(None), "has no X"),
        (cells(COUNTS / 2, layers={"umi": COUNTS}), "hold counts: 'umi'"),
    ],
)
def test_file_without_counts_is_refused_with_the_cause(load, adata, cause):
    with pytest.raises(BenchError, match=cause):
        load(adata)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([0, 0, 1, 1, 10, 10], ["0", "1", "10"]),
        ([True, False] * 3, ["False", "True"]),
        (pd.Categorical(list("aabbcc"), categories=list("dcba"), ordered=True), list("abc")),
        (["NA1", "NA1", "β", "β", "a/b", "a/b"], ["NA1", "a/b", "β"]),
        ([1.0, 1.0, 2.0, 2.0, np.nan, 10.0], ["1", "10", "2"]),
        (np.float32([0.1, 0.1, 2, 2, 2, 2]), ["0.1", "2"]),
        (["1.0", "1.0", "2.0", "2.0", "nan", "2"], ["1", "2"]),
        (["2", "2", "2.0", "2.0", "2.1", "2.10"], ["2", "2.0", "2.1", "2.10"]),
    ],
)
def test_labels_of_any_type(load, labels, expected):
    assert list(load(cells(obs={"cell_type": labels})).obs["label"].cat.categories) == expected


@pytest.mark.parametrize(
    "adata",
    [
        cells(obs={"cell_type": pd.Categorical([None, *"abbcc"])}),
        cells(obs={"cell_type": [" ", *"abbcc"]}),
        *(cells(obs={"cell_type": [missing, *"abbcc"]}) for missing in MISSING),
        cells(obs={"donor": pd.Categorical(["NA", *"nmnmn"])}),
        cells(obs={"donor": np.int32([-(2**31), 1, 2, 1, 2, 1])}),
        cells(obs={"cell_type": [np.nan, 1, 2, 2, 3, 3]}),
        cells(obs={"donor": pd.array([None, 1, 2, 1, 2, 1], dtype="Int64")}),
        cells(np.vstack([[0, 0, 0], COUNTS[1:]])),
    ],
)
def test_unusable_cells_are_left_out_and_counted(load, adata):
    dataset = by_source_id(load(adata))
    assert dataset.uns["left_out"] == 1
    assert "".join(dataset.obs["source_id"]) == "vwxyz"
    assert dataset.X.toarray().tolist() == COUNTS[1:].tolist()


def test_remark_counts_the_cells_left_out_if_there_are_any(save):
    def remark(adata):
        path = save(adata)
        store = Store(path.parent, "embedding")
        return resolve([str(path)], label="cell_type", batch=None, store=store)[0].remark

    assert remark(cells()).endswith("6 cells, with counts from X.")
    assert remark(cells(obs={"cell_type": list("  bbcc")})).endswith(
        "4 cells, with counts from X. Left out 2 more for lack of a label or counts."
    )


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ("aaaaaa", "needs two cell types.* has 1 "),
        ("      ", "has 0 among the 0 cells"),
        ("abcdef", "differs for every cell"),
    ],
)
def test_column_that_holds_no_cell_types_is_refused(load, labels, cause):
    with pytest.raises(BenchError, match=cause):
        load(cells(obs={"cell_type": list(labels)}))


def test_a_layer_can_be_chosen_and_a_wrong_choice_lists_the_right_ones(save):
    layers = {"umi": COUNTS + 1, "logged": np.log1p(COUNTS), "raw": COUNTS + 2}
    path = save(cells(COUNTS, layers=layers, raw=cells(COUNTS + 3)))
    for layer, added in {None: 0, "X": 0, "umi": 1, "raw": 2, "raw.X": 3}.items():
        dataset = by_source_id(load_file(path, label="cell_type", layer=layer))
        assert dataset.X.toarray().tolist() == (COUNTS + added).tolist()
    with pytest.raises(BenchError, match=r"'logged'\] has fractions.* 'X', 'raw.X', 'raw', 'umi'"):
        load_file(path, label="cell_type", layer="logged")
    with pytest.raises(BenchError, match="Did you mean 'umi'"):
        load_file(path, label="cell_type", layer="UMIs")


def test_several_columns_form_the_batch(load):
    dataset = load(cells(obs={"day": [1, 1, 1, 2, 2, 2]}), batch=["donor", "day"])
    expected = ["m / 1", "n / 1", "m / 1", "n / 2", "m / 2", "n / 2"]
    assert list(by_source_id(dataset).obs["batch"]) == expected
    assert load(cells(obs={"day": list("1 1122")}), batch=["donor", "day"]).uns["left_out"] == 1
    alike = cells(obs={"donor": ["a / b", "a"] * 3, "day": ["c", "b / c"] * 3})
    with pytest.raises(BenchError, match="two batches one name"):
        load(alike, batch=["donor", "day"])


def test_unknown_column_suggests_a_near_one(load):
    with pytest.raises(BenchError, match="Did you mean 'cell_type'"):
        load(cells(), label="CellType")
    with pytest.raises(BenchError, match="Did you mean 'donor'"):
        load(cells(), batch="donors")


@pytest.mark.parametrize("seed", range(8))
def test_row_order_changes_nothing_even_with_repeated_ids_and_counts(load, seed):
    random = np.random.default_rng(seed)
    adata = cells(COUNTS[random.integers(3, size=6)], ids=random.choice(["p", "q"], 6))
    dataset = load(adata)
    assert dataset.n_obs == dataset.obs_names.nunique() == 6
    shuffled = load(adata[random.permutation(6)].copy())
    assert_frame_equal(dataset.obs, shuffled.obs)
    assert_frame_equal(dataset.to_df(), shuffled.to_df())


def test_spelling_of_labels_and_batches_does_not_move_cells(load):
    respelt = cells(ids="ppppqq", obs={"cell_type": list("zzyyxx"), "donor": [2, 1] * 3})
    assert_frame_equal(load(cells(ids="ppppqq")).to_df(), load(respelt).to_df())


def test_repeated_genes_are_all_kept(load):
    dataset = load(cells(genes=["INS", "INS", "INS-1"]))
    assert list(dataset.var_names) == ["INS", "INS-2", "INS-1"]
    assert list(dataset.var["symbol"]) == ["INS", "INS", "INS-1"]


@pytest.mark.parametrize(
    ("genes", "var", "expected", "species"),
    [
        (SYMBOLS, None, {"symbol": SYMBOLS}, None),
        (HUMAN, None, {"ensembl": HUMAN}, "human"),
        (HUMAN, {"feature_name": SYMBOLS}, {"symbol": SYMBOLS, "ensembl": HUMAN}, "human"),
        (SYMBOLS, {"gene_ids": HUMAN}, {"symbol": SYMBOLS, "ensembl": HUMAN}, "human"),
        (SYMBOLS, {"ID": [1, 2, 3]}, {"symbol": SYMBOLS}, None),
        (["0", "1", "2"], None, {}, None),
    ],
)
def test_symbols_and_ensembl_ids_are_recognised(load, genes, var, expected, species):
    dataset = load(cells(genes=genes, var=var))
    assert dataset.var.to_dict("list") == expected
    assert dataset.uns["species"] == species


def test_human_and_mouse_genes_together_name_no_species(load):
    assert load(cells(genes=[*HUMAN[:2], "ENSMUSG00000000215"])).uns["species"] is None


def test_embeddings_are_read_without_touching_the_counts(save):
    adata = cells(ids="ppqqrr", obsm={"X_pca": COUNTS / 2})
    path = save(adata)
    with h5py.File(path, "r+") as file:
        file["X"].attrs["encoding-type"] = "unreadable"
    light = read_file(path, counts=False)
    assert light.X is None
    assert light.obs.to_dict("split") == adata.obs.to_dict("split")
    assert np.array_equal(light.obsm["X_pca"], COUNTS / 2)
    with pytest.raises(BenchError, match="Can't read"):
        read_file(path)


@pytest.mark.parametrize("counts", [True, False])
def test_unreadable_paths_name_the_cause(save, tmp_path, counts):
    (tmp_path / "cut.h5ad").write_bytes(save(cells()).read_bytes()[:3000])
    (tmp_path / "table.h5ad").write_text("cell,INS\nu,1\n")
    (tmp_path / "empty.h5ad").touch()
    with h5py.File(tmp_path / "10x.h5", "w") as file:
        anndata.io.write_elem(file, "matrix", COUNTS)
    causes = {
        "absent.h5ad": "There is no file",
        ".": "is a folder",
        "cut.h5ad": "truncated",
        "table.h5ad": "is not an .h5ad file",
        "empty.h5ad": "is not an .h5ad file",
        "10x.h5": "doesn't hold one AnnData",
    }
    for name, cause in causes.items():
        with pytest.raises(BenchError, match=cause):
            read_file(tmp_path / name, counts=counts)


def test_adding_gene_symbols_changes_the_fingerprint(load):
    renamed = cells()
    renamed.var["symbol"] = ["INS", "GCG", "PPY"]
    assert load(renamed).uns["fingerprint"] != load(cells()).uns["fingerprint"]
