import anndata
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from bench.datasets.files.load import load_file
from bench.embedders.catalog import method_card
from bench.errors import NotApplicable, Unavailable
from bench.tracks.embedding.embed import embed
from bench.tracks.embedding.model_files import locate, with_own_weights
from tests.embedders.pretrained import tiny

library = pytest.importorskip("sentence_transformers")

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "top", "genes", "are", ",", "and", "."]
WORDS += ["gene", *(f"##{digit}" for digit in range(10))]


def text_model(folder, *, without=None):
    """A model whose own limit is too short for the sentences, as MiniLM-L12's is."""
    from tokenizers import BertWordPieceTokenizer

    tensors = tiny.Tensors()
    tensors.add_bert("", len(WORDS), 256, 2)
    tensors.add_linear("pooler.dense", tiny.WIDTH, tiny.WIDTH)
    tensors.pop(without, None)
    tiny.write_bert(folder, tensors, "BertModel", len(WORDS), 256, 2)
    tokenizer = BertWordPieceTokenizer({word: number for number, word in enumerate(WORDS)})
    tokenizer.save(str(folder / "tokenizer.json"))
    modules = {"Transformer": "", "Pooling": "1_Pooling", "Normalize": "2_Normalize"}
    files = {
        "tokenizer_config.json": {"tokenizer_class": "BertTokenizer", "do_lower_case": True},
        "sentence_bert_config.json": {"max_seq_length": 8, "do_lower_case": False},
        "config_sentence_transformers.json": {"__version__": {"sentence_transformers": "2.0.0"}},
        "1_Pooling/config.json": {"word_embedding_dimension": 8, "pooling_mode_mean_tokens": True},
        "modules.json": [
            {"idx": i, "name": str(i), "path": path, "type": f"sentence_transformers.models.{kind}"}
            for i, (kind, path) in enumerate(modules.items())
        ],
    }
    for name, content in files.items():
        tiny.write(folder / name, content)
    return tensors


@pytest.mark.parametrize(
    ("row", "n_genes", "sentence"),
    [
        ([1, 5, 0, 3], 3, "Top genes are B, D, and A."),
        ([1, 5, 0, 3], 2, "Top genes are B, and D."),
        ([1, 5, 0, 3], 1, "Top gene is B."),
        ([2, 1, 2, 2], 3, "Top genes are A, C, and D."),
        ([0, 0, 4, 0], 3, "Top genes are C, A, and B."),
        ([0, 0, 4, 0], 30, "Top genes are C, A, B, and D."),
    ],
)
def test_sentences(row, n_genes, sentence):
    from bench.embedders.pretrained.cellama import cell_sentences

    assert cell_sentences(sparse.csr_matrix([row]), np.array(list("ABCD")), n_genes) == [sentence]


def test_whole_sentences_against_numpy(tmp_path):
    tensors, counts = text_model(tmp_path), tiny.dataset(species="mouse")
    expected = []
    for row in counts.X.toarray():
        words = ["[CLS]", "top", "genes", "are"]
        for rank, gene in enumerate(sorted(range(19), key=lambda gene: -row[gene])[:4]):
            words += ["gene", *(f"##{digit}" for digit in str(gene))]
            words += [[","], [","], [",", "and"], [".", "[SEP]"]][rank]
        expected.append(tensors.bert("", list(map(WORDS.index, words)), 2).mean(axis=0))
    embedding = tiny.run("cellama-l12", counts, tmp_path, n_genes=4)
    assert_allclose(embedding.values, tiny.unit(np.array(expected)), atol=1e-5)
    assert embedding.note == "19 of 19 genes have a symbol"


def test_genes_without_a_symbol_are_left_out_and_cuts_are_reported(tmp_path):
    text_model(tmp_path)
    counts = tiny.dataset()
    counts.var.loc["column0", "symbol"] = ""
    embedding = tiny.run("cellama-l6", counts, tmp_path, max_tokens=20)
    without = tiny.run("cellama-l6", counts[:, 1:].copy(), tmp_path, max_tokens=20)
    assert_allclose(embedding.values, without.values)
    assert embedding.note == "18 of 19 genes have a symbol; 12 sentences were cut at 20 tokens"


def test_a_missing_tensor_is_named(tmp_path):
    text_model(tmp_path, without="encoder.layer.1.output.dense.weight")
    with pytest.raises(Unavailable, match=r"layer\.1\.output\.dense\.weight' is missing"):
        tiny.run("cellama-l6", tiny.dataset(), tmp_path)


def test_a_users_file_needs_symbols_if_only_as_its_gene_names(tmp_path):
    text_model(tmp_path / "model")
    card = with_own_weights(method_card("cellama-l6"), tmp_path / "model")

    def embed_file(names):
        obs = pd.DataFrame({"type": ["a", "b"] * 6}, index=list("abcdefghijkl"))
        var = pd.DataFrame(index=pd.Index(names[:19], dtype=object))
        anndata.AnnData(tiny.dataset().X, obs, var).write_h5ad(tmp_path / "cells.h5ad")
        return embed(card, load_file(tmp_path / "cells.h5ad", label="type", batch=None), 1)

    assert embed_file(tiny.SYMBOLS).embedding.values.shape == (12, tiny.WIDTH)
    with pytest.raises(NotApplicable, match="no gene symbols"):
        embed_file(tiny.IDS)


@pytest.mark.parametrize("method", ["cellama-l6", "cellama-l12"])
def test_published_weights_agree_with_the_library_called_plainly(method):
    try:
        weights = locate(method_card(method).weights)
    except Unavailable as lack:
        pytest.skip(str(lack))
    counts = tiny.dataset(np.array([np.arange(1, 31), np.arange(30, 0, -1)]), genes=[0] * 30)
    counts.var["symbol"] = symbols = [f"RPL{number}A" for number in range(30)]
    sentences = [
        f"Top genes are {', '.join(order[:29])}, and {order[29]}."
        for order in (symbols[::-1], symbols)
    ]
    model = library.SentenceTransformer(str(weights))
    assert 128 < len(model.tokenizer.tokenize(sentences[0])) < 254
    model.max_seq_length = 256
    assert_allclose(tiny.run(method, counts, weights).values, model.encode(sentences), atol=1e-6)
