"""The real atlases' cards, on small files that are laid out as the published ones should be."""

import gzip
import shutil

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.datasets.catalog import collection_ids, dataset_card, dataset_cards
from bench.datasets.load import fetch_sources, load_card, load_dataset
from bench.errors import BenchError, Unavailable

pytestmark = pytest.mark.filterwarnings("ignore:.*names are not unique")

SYMBOLS = ["INS", "GCG", "SST", "INS"]
IDS = [f"ENSG{number:011}" for number in range(4)]


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    (folder := tmp_path / "mirror").mkdir()
    monkeypatch.setenv("BENCH_DATA_MIRROR", str(folder))
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(
        "bench.datasets.download.download", lambda *_, **__: pytest.fail("It tried to download.")
    )
    return folder


@pytest.fixture
def place(mirror):
    def place(dataset_id):
        (mirror / dataset_id).mkdir(exist_ok=True)
        return mirror / dataset_id / dataset_card(dataset_id).sources[0].file

    return place


def cells(columns):
    """Cell `c7` has 8 counts of the first gene, which shows that rows stay with their cells."""
    obs = pd.DataFrame(columns)
    obs.index = [f"c{row}" for row in obs.index]
    counts = np.outer(np.arange(len(obs)) + 1, [1, 0, 2, 3])
    return AnnData(sparse.csr_matrix(counts, dtype=np.float32), obs, pd.DataFrame(index=SYMBOLS))


def in_census_layout(adata):
    adata.var = pd.DataFrame({"feature_name": SYMBOLS}, IDS)
    adata.raw = adata
    adata.X = adata.X.log1p()
    return adata


def rows(dataset):
    """The label and batch of each row of the source that was kept."""
    numbers = dataset.obs["source_id"].str[1:].astype(int)
    assert list(dataset.X[:, 0].toarray().ravel()) == list(numbers + 1)
    table = dataset.obs[["label", "batch"]].astype(str).agg(" ".join, axis=1)
    return dict(zip(numbers, table, strict=True))


def pancreas():
    adata = cells({"celltype": list("aba"), "tech": list("xxy")})
    adata.layers["counts"] = adata.X.toarray() + np.float32([0.0019, 0.14, 0, -0.3])
    adata.X = adata.X.log1p()
    return adata


def test_collection_is_the_papers_ten_datasets_with_their_splits():
    splits = {name: dataset_card(name).split for name in collection_ids("atlas")}
    assert {name: (len(s.query_batches), len(s.unseen_labels)) for name, s in splits.items()} == {
        "fetal-liver": (3, 4),
        "hlca": (5, 14),
        "hlca-epithelial": (5, 6),
        "hlca-immune": (2, 4),
        "human-endoderm": (4, 5),
        "neurips": (3, 2),
        "reed-breast": (17, 7),
        "sceiad": (19, 6),
        "scib-pancreas": (2, 1),
        "splat": (2, 3),
    }


def test_subset_inherits_its_parents_sources_and_credit_but_not_its_content():
    subsets = [card for card in dataset_cards().values() if card.subset_of]
    assert subsets
    for card in subsets:
        parent = dataset_card(card.subset_of)
        assert (card.sources, card.doi, card.study) == (parent.sources, parent.doi, parent.study)
        assert parent.subset_of is None and card.split != parent.split
        assert card.fingerprint is None or card.fingerprint != parent.fingerprint


def test_pancreas_rounds_its_counts_layer(place):
    pancreas().write_h5ad(place("scib-pancreas"))
    dataset = load_dataset("scib-pancreas")
    assert rows(dataset) == {0: "a x", 1: "b x", 2: "a y"}
    assert dataset.X.sum(axis=0).tolist() == [[6, 0, 12, 18]]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda adata: adata.layers.pop("counts"), "has no layers/counts"),
        (lambda adata: adata.obs.pop("celltype"), "Unknown column 'celltype'"),
    ],
)
def test_file_of_another_layout_is_refused_with_the_cause(place, spoil, cause):
    spoil(adata := pancreas())
    adata.write_h5ad(place("scib-pancreas"))
    with pytest.raises(BenchError, match=cause):
        load_dataset("scib-pancreas")


@pytest.fixture
def zipped(tmp_path):
    adata = cells({"cell_type": list("aba"), "batch": list("xxy")})
    adata.var["feature_types"] = ["GEX", "ADT", "GEX", "GEX"]
    adata.layers["counts"], adata.X = adata.X, adata.X.log1p()
    adata.write_h5ad(tmp_path / "plain.h5ad")
    return gzip.compress((tmp_path / "plain.h5ad").read_bytes())


def test_neurips_is_unzipped_and_loses_its_proteins(place, zipped, tmp_path):
    place("neurips").write_bytes(zipped)
    dataset = load_dataset("neurips")
    assert rows(dataset) == {0: "a x", 1: "b x", 2: "a y"}
    assert list(dataset.var_names) == ["INS", "SST", "INS-1"]
    assert dataset.X.sum(axis=0).tolist() == [[6, 12, 18]]
    assert not list((tmp_path / "cache" / "downloads").iterdir())


@pytest.mark.parametrize("length", [0, 200, -1])
def test_cut_off_gzip_is_not_taken_for_the_first_copy(place, zipped, length):
    place("neurips").write_bytes(zipped[:length])
    with pytest.raises(Unavailable, match="is cut off"):
        load_dataset("neurips")
    place("neurips").write_bytes(zipped)
    assert load_dataset("neurips").shape == (3, 3)


def test_liver_may_be_in_the_layout_of_2019(place):
    with h5py.File(place("fetal-liver"), "w") as file:
        counts = cells({"any": range(3)}).X
        file.create_group("X").attrs.update(h5sparse_format="csr", h5sparse_shape=counts.shape)
        for name in ("data", "indices", "indptr"):
            file[f"X/{name}"] = getattr(counts, name)
        file["obs"] = np.rec.fromarrays(
            [[b"c0", b"c1", b"c2"], [0, 1, 0], [0, 0, 1]], names="index,cell.labels,fetal.ids"
        )
        file["var"] = np.rec.fromarrays([np.array(SYMBOLS, "S")], names="index")
        file["uns/cell.labels_categories"] = np.array([b"a", b"b"])
        file["uns/fetal.ids_categories"] = np.array([b"x", b"y"])
    assert rows(load_dataset("fetal-liver")) == {0: "a x", 1: "b x", 2: "a y"}


def test_liver_is_refused_if_it_is_normalised(place):
    adata = cells({"cell.labels": list("aba"), "fetal.ids": list("xxy")})
    adata.X = adata.X.log1p()
    adata.write_h5ad(place("fetal-liver"))
    with pytest.raises(BenchError, match="has fractions"):
        load_dataset("fetal-liver")


def test_repeated_cell_names_give_distinct_ids(place):
    adata = pancreas()
    adata.obs_names = ["same"] * 3
    adata.write_h5ad(place("scib-pancreas"))
    assert load_dataset("scib-pancreas").obs_names.nunique() == 3


def breast(status):
    labels = ["a", "b", "a", "b", "Doublet"]
    return in_census_layout(cells({"level2": labels, "donor_id": "x", "brca_status": status}))


def test_breast_loses_doublets_and_other_carriers(place):
    breast(["WT", "assume_WT", "BRCA2", "BRCA1", "WT"]).write_h5ad(place("reed-breast"))
    dataset = load_dataset("reed-breast")
    assert rows(dataset) == {0: "a x", 1: "b x", 3: "b x"}
    assert list(dataset.var_names) == IDS


def test_filter_that_leaves_nothing_says_what_the_column_holds(place):
    breast("wild type").write_h5ad(place("reed-breast"))
    with pytest.raises(BenchError, match=r"'brca_status' leaves nothing.*holds 'wild type'"):
        load_dataset("reed-breast")


def test_lung_and_its_lineages_come_from_one_file(place):
    seibold, lafyatis = "Seibold_2020_10Xv2", "Lafyatis_Rojas_2019_10Xv1"
    columns = {
        "ann_level_1": ["Immune"] * 3 + ["Epithelial"] * 3 + ["Stroma"],
        "ann_finest_level": list("abacdce"),
        "dataset": ["x", lafyatis, seibold] * 2 + ["x"],
    }
    in_census_layout(cells(columns)).write_h5ad(place("hlca"))
    fetch_sources(dataset_card("hlca-immune"), print)
    whole, immune, epithelial = map(load_dataset, ["hlca", "hlca-immune", "hlca-epithelial"])
    assert len(rows(whole)) == 7
    assert rows(immune) == {0: "a x", 1: f"b {lafyatis}"}
    assert rows(epithelial) == {3: "c x", 5: f"c {seibold}"}
    assert set(immune.obs_names) < set(whole.obs_names)
    assert list(immune.var_names) == ["INS", "GCG", "SST", "INS-1"]
    assert (list(immune.var["symbol"]), list(immune.var["ensembl"])) == (SYMBOLS, IDS)


@pytest.mark.parametrize("name", ["human-endoderm", "sceiad"])
def test_missing_conversion_says_what_to_make_and_where_to_put_it(name, monkeypatch):
    monkeypatch.delenv("BENCH_DATA_MIRROR")
    card = dataset_card(name)
    with pytest.raises(Unavailable, match=rf"{name}/{name}\.h5ad.*BENCH_DATA_MIRROR") as error:
        load_dataset(name)
    columns = {rule.column for rule in card.filters} - {"label"}
    for needed in [card.sources[0].url, card.options["label"], card.options["batch"], *columns]:
        assert needed in str(error.value)


def test_converted_endoderm_loses_undefined_cells(place):
    columns = {"Cell_type": ["a", "Undefined", "b", "a"], "Individual": list("xxyy")}
    cells(columns).write_h5ad(place("human-endoderm"))
    assert rows(load_dataset("human-endoderm")) == {0: "a x", 2: "b y", 3: "a y"}


@pytest.mark.parametrize("doublet", [(False, True), ("FALSE", "TRUE")])
def test_converted_eye_keeps_batches_with_500_cells_after_its_filters(place, doublet, tmp_path):
    good = {"organism": "Homo sapiens", "Organ": "Eye", "Source": "Tissue", "Doublet": doublet[0]}
    bad = {"organism": "Mus musculus", "Organ": "Brain", "Source": "iPSC", "Doublet": doublet[1]}
    table = [good | {"CellType_predict": "ab"[n % 2], "batch": "xy"[n // 500]} for n in range(999)]
    for column, value in (bad | {"CellType_predict": None}).items():
        table.append(table[998] | {column: value})
    cells(table).write_h5ad(place("sceiad"))
    assert sorted(rows(load_dataset("sceiad"))) == list(range(500))

    shutil.rmtree(tmp_path / "cache")
    with pytest.raises(BenchError, match="no batch of 501 cells"):
        load_card(dataset_card("sceiad").model_copy(update={"smallest_batch": 501}))
