"""Each loader against its architecture worked in NumPy, on a checkpoint of the published layout."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.embedders.pretrained import tiny

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")


def assert_close(actual, expected):
    assert actual.dtype == np.float32
    assert_allclose(actual, expected, atol=2e-5 * np.abs(expected).max(), rtol=0)


def geneformer_tokens(row):
    counts = dict(enumerate(row))
    counts[7] += counts.pop(18)
    scores = {
        gene: 10_000 * (count / tiny.MEDIANS[gene]) / row.sum()
        for gene, count in counts.items()
        if count and gene in tiny.TOKENS
    }
    return [tiny.TOKENS[gene] for gene in sorted(scores, key=lambda gene: (-scores[gene], gene))]


@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("names", [["ensembl"], ["symbol"]])
def test_geneformer(tmp_path, version, names):
    tensors, counts = tiny.geneformer(tmp_path, version), tiny.dataset()
    counts.var = counts.var[names]
    ranked = [geneformer_tokens(row) for row in counts.X.toarray().astype(float)]
    assert min(map(len, ranked)) < 7 and max(map(len, ranked)) > 9, "some padded, and some cut"
    if version == "v1":
        expected = [tensors.bert("bert.", each[:9], 2).mean(axis=0) for each in ranked]
    else:
        expected = [tensors.bert("bert.", [tiny.CLS, *each[:7], tiny.EOS], 2)[0] for each in ranked]
    assert_close(tiny.run(f"geneformer-{version}", counts, tmp_path).values, expected)


def scgpt_by_hand(tensors, bin_of_gene):
    tokens = [tiny.VOCABULARY["<cls>"], *(tiny.VOCABULARY[f"GENE{gene}"] for gene in bin_of_gene)]
    bins = np.array([-2, *bin_of_gene.values()])[:, None]
    hidden = tiny.relu(tensors.linear("value_encoder.linear1", bins))
    values = tensors.linear("value_encoder.linear2", hidden)
    x = tensors.layer_norm("encoder.enc_norm", tensors["encoder.embedding.weight"][tokens], 1e-5)
    x = x + tensors.layer_norm("value_encoder.norm", values, 1e-5)
    for layer in ("transformer_encoder.layers.0", "transformer_encoder.layers.1"):
        mixed = tiny.attention(*np.hsplit(tensors.linear(f"{layer}.self_attn.Wqkv", x), 3))
        x = x + tensors.linear(f"{layer}.self_attn.out_proj", mixed)
        x = tensors.layer_norm(f"{layer}.norm1", x, 1e-5)
        x = x + tensors.linear(f"{layer}.linear2", tiny.relu(tensors.linear(f"{layer}.linear1", x)))
        x = tensors.layer_norm(f"{layer}.norm2", x, 1e-5)
    return tiny.unit(x[0])


# With no ties, the value of rank r among n falls in bin 1 + floor(49 r / (n - 1)).
# The model doesn't know gene 15, which must take no part in the quantiles.
SCGPT_COUNTS = [{0: 9, 3: 1, 5: 4, 15: 2}, {1: 2, 2: 70, 7: 3, 11: 5}, {4: 8, 13: 6}]
SCGPT_BINS = [{0: 50, 3: 1, 5: 25}, {1: 1, 2: 50, 7: 17, 11: 33}, {4: 50, 13: 1}]


def scgpt_cells():
    return tiny.dataset([[cell.get(gene, 0) for gene in tiny.DATA_GENES] for cell in SCGPT_COUNTS])


def test_scgpt(tmp_path):
    tensors = tiny.scgpt(tmp_path)
    expected = [scgpt_by_hand(tensors, bins) for bins in SCGPT_BINS]
    assert_close(tiny.run("scgpt", scgpt_cells(), tmp_path).values, expected)


@pytest.mark.parametrize("lacking", [["<pad>", "<cls>", "<eoc>"], ["<cls>", "<eoc>"]])
def test_scgpt_appends_the_special_tokens_that_its_vocabulary_lacks(tmp_path, lacking):
    tensors = tiny.scgpt(tmp_path)
    vocabulary = {name: token for name, token in tiny.VOCABULARY.items() if name not in lacking}
    tiny.write(tmp_path / "vocab.json", vocabulary)
    expected = [scgpt_by_hand(tensors, bins) for bins in SCGPT_BINS]
    assert_close(tiny.run("scgpt", scgpt_cells(), tmp_path).values, expected)


def test_scgpt_samples_genes_after_binning_them(tmp_path):
    tensors = tiny.scgpt(tmp_path)
    options = [
        scgpt_by_hand(tensors, dict(kept)) for kept in combinations(SCGPT_BINS[1].items(), 3)
    ]
    chosen = set()
    for seed in range(6):
        vector = tiny.run("scgpt", scgpt_cells(), tmp_path, n_genes=3, seed=seed).values[1]
        (option,) = np.flatnonzero(np.abs(options - vector).max(axis=1) < 1e-5)
        chosen.add(option)
    assert len(chosen) > 1


def test_scgpt_spreads_ties_evenly_over_their_bins():
    from bench.embedders.pretrained.scgpt import binned

    # The ones fill the lower half, where the edges at 0/49 to 24/49 are.
    values = np.r_[np.ones(50_000), np.arange(2, 50_002)]
    bins, sizes = np.unique(binned(values, np.random.default_rng(0))[:50_000], return_counts=True)
    assert bins.tolist() == list(range(1, 26))
    assert_allclose(sizes, 2000, rtol=0.1)


def test_scimilarity(tmp_path):
    tensors, counts = tiny.scimilarity(tmp_path), tiny.dataset()
    x = tiny.lognorm(tiny.in_model_order(counts))
    for block in ("network.0", "network.1", "network.2"):
        x = tensors.batch_norm(f"{block}.2", tensors.linear(f"{block}.1", x), 1e-5)
        x = np.where(x > 0, x, tensors[f"{block}.3.weight"] * x)
    expected = tiny.unit(tensors.linear("network.3", x))
    assert_close(tiny.run("scimilarity", counts, tmp_path).values, expected)


def test_genept(tmp_path):
    vectors, counts = tiny.genept(tmp_path), tiny.dataset()
    by_gene = dict(zip(tiny.MODEL_GENES, vectors, strict=True))
    table = np.array([by_gene.get(gene, np.zeros(6)) for gene in tiny.DATA_GENES])
    expected = tiny.lognorm(counts.X.toarray()) @ table / 19
    assert_close(tiny.run("genept-w", counts, tmp_path).values, expected)


def test_census_scvi(tmp_path):
    tensors, counts = tiny.census_scvi(tmp_path), tiny.dataset()
    x = np.log(1 + tiny.in_model_order(counts))
    for layer in ("z_encoder.encoder.fc_layers.Layer 0", "z_encoder.encoder.fc_layers.Layer 1"):
        x = tiny.relu(tensors.batch_norm(f"{layer}.1", tensors.linear(f"{layer}.0", x), 1e-3))
    expected = tensors.linear("z_encoder.mean_encoder", x)
    assert_close(tiny.run("census-scvi", counts, tmp_path).values, expected)

    values = np.c_[counts.X.toarray(), np.full(12, 99)]
    with_repeat = tiny.dataset(values, genes=[*tiny.DATA_GENES, 7])
    assert_close(tiny.run("census-scvi", with_repeat, tmp_path).values, expected)


@pytest.mark.filterwarnings("ignore")
def test_census_scvi_agrees_with_scvi_tools(tmp_path, monkeypatch):
    scvi = pytest.importorskip("scvi")
    monkeypatch.chdir(tmp_path)

    def by_id(counts, batches):
        counts.var_names = counts.var["ensembl"].to_numpy()
        counts.obs["batch"] = batches
        return counts

    reference = by_id(tiny.dataset(genes=tiny.MODEL_GENES), ["a", "b"] * 6)
    scvi.model.SCVI.setup_anndata(reference, batch_key="batch")
    model = scvi.model.SCVI(
        reference, n_hidden=8, n_layers=2, gene_likelihood="nb", encode_covariates=False
    )
    # Trained, so that the save holds a history, as the published one will.
    model.train(1, accelerator="cpu", enable_progress_bar=False)
    generator = torch.Generator().manual_seed(0)
    for name, tensor in model.module.z_encoder.state_dict().items():
        if ".1." in name and tensor.is_floating_point():
            tensor.uniform_(0.01, 0.5, generator=generator)
    model.save("census")

    query = by_id(tiny.dataset(), "unassigned")
    scvi.model.SCVI.prepare_query_anndata(query, "census")
    loaded = scvi.model.SCVI.load_query_data(query, "census")
    loaded.is_trained = True
    ours = tiny.run("census-scvi", tiny.dataset(), tmp_path / "census")
    assert_close(ours.values, loaded.get_latent_representation())
