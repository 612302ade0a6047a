"""The real datasets, against their cards and against what biology says they must hold."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from bench.datasets.catalog import collection_ids, dataset_card, dataset_cards
from bench.datasets.load import from_parts, read_sources

STARTER = [card.id for card in dataset_cards().values() if card.fingerprint and card.sources]

# A well-known marker of a label. Counts, genes and labels must all line up for it to peak there.
MARKERS = {
    "pancreas-human": {"beta": "INS", "alpha": "GCG", "delta": "SST"},
    "pancreas-mouse": {"beta": "Ins2", "alpha": "Gcg", "delta": "Sst"},
    "blood-ifnb": {"NK": "GNLY", "Eryth": "HBB", "Mk": "PPBP"},
    "blood-sorted": {"CD19+ B": "CD79A", "CD14+ Monocyte": "CD14", "CD56+ NK": "GNLY"},
    "marrow-aml": {"B": "MS4A1", "lateEry": "HBB", "NK": "GNLY"},
    "marrow-aml-myeloid": {"Mono": "S100A9", "cDC": "FCER1A"},
    "marrow-aml-lymphoid": {"B": "MS4A1", "Plasma": "MZB1", "NK": "GNLY"},
    "marrow-healthy": {"B": "MS4A1", "lateEry": "HBB", "GMP": "MPO"},
    "brain-oligo": {"OPC": "Ptprz1", "COP": "Gpr17"},
    "skin": {"Basal": "Krt14", "IFE-KII": "Lor"},
    "cell-lines": {"HCC827": "ENSG00000146648"},  # EGFR, which that line amplifies
    "worm-embryo": {"AWA": "odr-7"},
    "kidney-mouse": {"endothelial cell": "Kdr", "macrophage": "C1qa"},
    "gut-mouse": {"Parietal cell": "Atp4a", "Paneth cell": "Lyz1", "Tuft cell": "Dclk1"},
    "lung-immune": {"B cells": "CD79A", "Neutrophils": "S100A8", "NK cells": "GZMA"},
    "blood-onek1k": {"bmem": "ENSG00000156738", "mononc": "ENSG00000203747"},  # MS4A1, FCGR3A
    "pancreas-smartseq": {"alpha": "GCG", "gamma": "PPY", "delta": "SST"},
    "rna-mixtures": {"H2228 0, H1975 0, HCC827 1": "ENSG00000146648"},
    "pancreas-tumour": {"Acinar cells": "PRSS1", "RBCs": "HBB", "Fibroblasts": "COL1A1"},
    "marrow-mouse": {"8Mk": "Pf4", "11DC": "Cd74", "18Eos": "Prg2"},
    "brain-cortex": {"Interneuron": "Gad1", "Vsmc": "Acta2", "Pvm": "Mrc1"},
    "spleen-sorted": {"NK_cell": "Gzma", "monocyte_or_neutrophil": "Lyz2"},
    "malaria": {"F": "PBANKA_0515000"},  # P25, which female gametocytes store
    "pancreas-embryo": {"Alpha": "Gcg", "Epsilon": "Ghrl", "Beta": "Ins2"},
}

# Cells, genes, labels and batches as counted in the source files, less what each card leaves out.
SIZES = {
    "kidney-mouse": (519, 23_341, 5, 6),
    "gut-mouse": (1_871, 14_688, 22, 5),
    "lung-immune": (800, 24_248, 4, 3),
    "blood-onek1k": (7_811 - 4_717, 1_000, 4, 40 - 28),  # The 28 smallest donors
    "pancreas-smartseq": (702, 2_000 - 11, 6, 3),  # Spike-ins
    "rna-mixtures": (636, 13_906 - 26, 7, 2),  # Spike-ins
    "pancreas-tumour": (1_926, 15_418, 20, 1),
    "marrow-mouse": (2_730, 3_451, 19, 1),
    "brain-cortex": (550, 19_972, 11, 1),
    "spleen-sorted": (664 - 26, 20_190 - 83, 9, 1),  # Empty wells, and spike-ins
    "malaria": (4_884, 4_890, 10, 1),
    "pancreas-embryo": (739, 7_192, 8, 1),
}


@cache
def parts_of(dataset_id):
    """Never from the cache of prepared datasets, which would hide a broken loader."""
    card = dataset_card(dataset_id)
    mirror = os.environ.get("BENCH_DATA_MIRROR")
    if not (card.sources[0].requirement or (mirror and Path(mirror, dataset_id).is_dir())):
        pytest.skip(f"needs its source files in BENCH_DATA_MIRROR/{dataset_id}")
    return read_sources(card)


@cache
def from_sources(dataset_id):
    card = dataset_card(dataset_id)
    return from_parts(card, parts_of(card.source_id))


@pytest.mark.parametrize("dataset_id", STARTER)
def test_matches_its_card(dataset_id):
    card, adata = dataset_card(dataset_id), from_sources(dataset_id)
    assert adata.shape == (card.cells, card.genes)
    assert len(adata.obs["label"].cat.categories) == card.labels
    assert len(adata.obs["batch"].cat.categories) == card.batches
    assert adata.uns == {
        "dataset": card.id,
        "species": card.species,
        "fingerprint": card.fingerprint,
    }
    assert (adata.X.format, adata.X.dtype) == ("csr", np.float32)
    assert adata.X.has_canonical_format
    assert adata.X.getnnz(axis=1).all()
    assert adata.var_names.is_unique
    # The marrow study's tables list spike-ins, and their published fingerprints include them.
    if card.study != "van Galen 2019":
        assert not adata.var_names.str.match("ERCC[-_]").any()
    assert adata.obs_names.is_unique and adata.obs_names.is_monotonic_increasing


@pytest.mark.parametrize("dataset_id", STARTER)
def test_markers_peak_in_their_cell_type(dataset_id):
    adata = from_sources(dataset_id)
    markers = MARKERS[dataset_id]
    shares = adata[:, list(markers.values())].to_df() / np.asarray(adata.X.sum(axis=1))
    peaks = np.log1p(1e4 * shares).groupby(adata.obs["label"], observed=True).mean().idxmax()
    assert list(peaks) == list(markers)


@pytest.mark.parametrize("dataset_id", SIZES)
def test_card_has_the_sizes_of_its_source(dataset_id):
    card = dataset_card(dataset_id)
    assert (card.cells, card.genes, card.labels, card.batches) == SIZES[dataset_id]


def test_datasets_that_share_a_study_say_so():
    cards = [dataset_card(name) for name in collection_ids("starter")]
    assert (len(cards), len({card.study for card in cards})) == (22, 19)
    assert dataset_card("rna-mixtures").study == dataset_card("cell-lines").study


def test_the_twelve_largest_donors_are_kept():
    donors = parts_of("blood-onek1k").cells["batch"].value_counts()
    assert (donors.sum(), len(donors)) == (7_811, 40)
    assert set(from_sources("blood-onek1k").obs["batch"]) == set(donors.index[:12])


def test_datasets_with_preselected_genes_have_no_split():
    cards = [card for card in dataset_cards().values() if card.preselected_genes]
    assert [card.id for card in cards] == ["blood-onek1k", "marrow-mouse", "pancreas-smartseq"]
    assert not any(card.split for card in cards)


def test_sorted_labels_agree_with_the_sample_in_the_source_id():
    obs = from_sources("blood-sorted").obs
    samples = obs["source_id"].str.rpartition("-")[2]
    assert len(set(zip(samples, obs["label"], strict=True))) == samples.nunique() == 10


@pytest.mark.parametrize("lineage", ["myeloid", "lymphoid"])
def test_subset_is_its_parents_cells_of_some_labels(lineage):
    parent, subset = from_sources("marrow-aml"), from_sources(f"marrow-aml-{lineage}")
    labels, batches = (parent.obs[key].isin(subset.obs[key]) for key in ("label", "batch"))
    expected = parent[labels & batches]
    assert list(subset.obs_names) == list(expected.obs_names)
    assert (subset.X != expected.X).nnz == 0


@pytest.mark.parametrize("card", dataset_cards().values(), ids=dataset_cards())
def test_card_has_a_batch_kind_only_with_batches(card):
    assert (card.batch_kind == "none") == (card.batches == 1)
