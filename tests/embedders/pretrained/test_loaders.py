"""What all the loaders of human models share."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from bench.embedders.catalog import method_card
from bench.errors import NotApplicable, Unavailable
from tests.embedders.pretrained import tiny

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")


@pytest.fixture(params=tiny.WRITERS)
def method(request, tmp_path):
    tiny.WRITERS[request.param](tmp_path)
    return request.param


def test_card_lists_exactly_the_files_of_the_published_layout(method, tmp_path):
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    assert files == set(method_card(method).weights.files)


def test_reports_matched_genes_and_leaves_the_counts_alone(method, tmp_path):
    counts = tiny.dataset()
    assert tiny.run(method, counts, tmp_path).note == "14 of the model's 15 genes matched"
    assert_array_equal(counts.X.toarray(), tiny.dataset().X.toarray())
    assert counts.var.equals(tiny.dataset().var)


def test_batch_size_changes_nothing(method, tmp_path, monkeypatch):
    from bench.embedders.pretrained import batching

    together = tiny.run(method, tiny.dataset(), tmp_path).values
    monkeypatch.setattr(batching, "_ROWS_PER_BATCH", 5)
    monkeypatch.setattr(batching, "_TOKENS_PER_BATCH", {"cpu": 20, "cuda": 20})
    assert_allclose(tiny.run(method, tiny.dataset(), tmp_path).values, together, atol=1e-4)


def test_ids_match_with_a_version_and_no_species(method, tmp_path):
    counts = tiny.dataset(species=None)
    counts.var["ensembl"] += ".12"
    expected = tiny.run(method, tiny.dataset(), tmp_path).values
    assert_array_equal(tiny.run(method, counts, tmp_path).values, expected)


def test_another_species_is_refused(method, tmp_path):
    with pytest.raises(NotApplicable, match=r"human genes.*mouse"):
        tiny.run(method, tiny.dataset(species="mouse"), tmp_path)


@pytest.mark.parametrize("names", [["symbol"], ["symbol", "ensembl"], []])
def test_mouse_genes_are_refused_when_the_species_is_not_given(method, tmp_path, names):
    counts = tiny.dataset(species=None)
    counts.var["symbol"] = counts.var["symbol"].str.capitalize()
    counts.var["ensembl"] = counts.var["ensembl"].str.replace("ENSG", "ENSMUSG")
    counts.var = counts.var[names]
    with pytest.raises(NotApplicable, match=r"Only 0 of|has no (Ensembl ids|gene symbols)"):
        tiny.run(method, counts, tmp_path)


def test_low_overlap_is_refused(method, tmp_path):
    tiny.run(method, tiny.dataset(), tmp_path, fewest_genes=14)
    with pytest.raises(NotApplicable, match="Only 14 of the model's 15 genes matched"):
        tiny.run(method, tiny.dataset(), tmp_path, fewest_genes=15)


def test_a_cell_with_no_known_gene_is_refused(method, tmp_path):
    values = tiny.dataset().X.toarray()
    values[3] = np.arange(19) == 15
    with pytest.raises(NotApplicable, match="1 of 12 cells have no count"):
        tiny.run(method, tiny.dataset(values), tmp_path)


def test_any_cut_off_file_is_the_machines_fault(method, tmp_path):
    counts = tiny.dataset()
    if method.startswith("geneformer"):
        del counts.var["ensembl"]  # So that it reads its dictionary of symbols too.
    for name in method_card(method).weights.files:
        whole = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(whole[: len(whole) // 2])
        with pytest.raises(Unavailable, match="can't be used"):
            tiny.run(method, counts, tmp_path)
        (tmp_path / name).write_bytes(whole)


@pytest.mark.parametrize(
    ("method", "absent"),
    [
        ("census-scvi", "z_encoder.encoder.fc_layers.Layer 1.0.weight"),
        ("geneformer-v2", "bert.encoder.layer.1.attention.self.key.weight"),
        ("scgpt", "transformer_encoder.layers.1.norm2.bias"),
        ("scimilarity", "network.1.2.running_var"),
    ],
)
def test_a_missing_tensor_is_named(method, absent, tmp_path, monkeypatch):
    for step in ("add_linear", "add_norm", "add_batch_norm"):
        add = getattr(tiny.Tensors, step)

        def add_all_but_one(tensors, name, *sizes, add=add):
            add(tensors, name, *sizes)
            tensors.pop(absent, None)

        monkeypatch.setattr(tiny.Tensors, step, add_all_but_one)
    tiny.WRITERS[method](tmp_path)
    with pytest.raises(Unavailable, match=f"'{absent}' is missing"):
        tiny.run(method, tiny.dataset(), tmp_path)


@pytest.mark.parametrize("setting", [{"log_variational": False}, {"use_layer_norm": "both"}])
def test_an_scvi_model_with_another_encoder_is_refused(tmp_path, setting):
    tiny.census_scvi(tmp_path, **setting)
    with pytest.raises(Unavailable, match=next(iter(setting))):
        tiny.run("census-scvi", tiny.dataset(), tmp_path)
