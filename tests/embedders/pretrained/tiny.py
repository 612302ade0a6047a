"""Tiny random weights under the publishers' names, and their forward passes in plain NumPy."""

import json
import pickle
from pkgutil import resolve_name

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.embedders.catalog import method_card

N_GENES, WIDTH, HEADS, INNER = 20, 8, 2, 12
SYMBOLS = [f"GENE{number}" for number in range(N_GENES)]
IDS = [f"ENSG{number:011}" for number in range(N_GENES)]
# In another order than the data, which lacks the model's last gene and has five of its own.
MODEL_GENES = [7, 2, 11, 0, 5, 13, 9, 1, 3, 12, 4, 10, 8, 6, 19]
DATA_GENES = list(range(19))


def dataset(values=None, genes=DATA_GENES, species="human"):
    if values is None:
        rng = np.random.default_rng(0)
        values = rng.poisson(3, (12, len(genes))) * (rng.random((12, len(genes))) < 0.6)
    var = pd.DataFrame(
        {"symbol": [SYMBOLS[each] for each in genes], "ensembl": [IDS[each] for each in genes]},
        index=[f"column{each}" for each in range(len(genes))],
    )
    counts = sparse.csr_matrix(np.asarray(values, np.float32))
    return AnnData(counts, var=var, uns={"species": species})


def run(method, counts, weights, **changes):
    card = method_card(method)
    small = {"fewest_genes": 4} if "fewest_genes" in card.parameters else {}
    return resolve_name(card.function)(counts, weights=weights, **card.parameters | small | changes)


def in_model_order(counts):
    columns = dict(zip(counts.var["symbol"], counts.X.toarray().T.astype(float), strict=True))
    absent = np.zeros(counts.n_obs)
    return np.column_stack([columns.get(SYMBOLS[gene], absent) for gene in MODEL_GENES])


def lognorm(values):
    return np.log(1 + 10_000 * values / values.sum(axis=1, keepdims=True))


def unit(values):
    return values / np.sqrt((values**2).sum(axis=-1, keepdims=True))


def relu(values):
    return np.maximum(values, 0)


class Tensors(dict):
    """Makes a layer's random tensors with `add_*`, and applies them with the rest."""

    def __init__(self):
        self.rng = np.random.default_rng(1)

    def add(self, name, *shape):
        self[name] = self.rng.normal(0, 0.5, shape).astype(np.float32)

    def add_linear(self, name, n_inputs, n_outputs):
        self.add(f"{name}.weight", n_outputs, n_inputs)
        self.add(f"{name}.bias", n_outputs)

    def add_norm(self, name, width=WIDTH):
        self.add(f"{name}.weight", width)
        self.add(f"{name}.bias", width)
        self[f"{name}.weight"] += 1

    def add_batch_norm(self, name, width):
        self.add_norm(name, width)
        self.add(f"{name}.running_mean", width)
        # Small, so that a wrong epsilon shows.
        self[f"{name}.running_var"] = self.rng.uniform(0.01, 0.1, width).astype(np.float32)
        self[f"{name}.num_batches_tracked"] = np.array(7)

    def add_bert(self, prefix, n_tokens, n_positions, n_layers):
        for kind, rows in {"word": n_tokens, "position": n_positions, "token_type": 2}.items():
            self.add(f"{prefix}embeddings.{kind}_embeddings.weight", rows, WIDTH)
        self.add_norm(f"{prefix}embeddings.LayerNorm")
        for layer in (f"{prefix}encoder.layer.{each}" for each in range(n_layers)):
            for part in ("self.query", "self.key", "self.value", "output.dense"):
                self.add_linear(f"{layer}.attention.{part}", WIDTH, WIDTH)
            self.add_norm(f"{layer}.attention.output.LayerNorm")
            self.add_linear(f"{layer}.intermediate.dense", WIDTH, INNER)
            self.add_linear(f"{layer}.output.dense", INNER, WIDTH)
            self.add_norm(f"{layer}.output.LayerNorm")

    def as_torch(self):
        import torch

        return {name: torch.from_numpy(values) for name, values in self.items()}

    def linear(self, name, x):
        return x.astype(float) @ self[f"{name}.weight"].T + self[f"{name}.bias"]

    def layer_norm(self, name, x, eps):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + eps)
        return standard * self[f"{name}.weight"] + self[f"{name}.bias"]

    def batch_norm(self, name, x, eps):
        standard = (x - self[f"{name}.running_mean"]) / np.sqrt(self[f"{name}.running_var"] + eps)
        return standard * self[f"{name}.weight"] + self[f"{name}.bias"]

    def bert(self, prefix, tokens, n_layers):
        """One unpadded sequence, after `n_layers` layers."""
        x = (
            self[f"{prefix}embeddings.word_embeddings.weight"][tokens]
            + self[f"{prefix}embeddings.position_embeddings.weight"][: len(tokens)]
            + self[f"{prefix}embeddings.token_type_embeddings.weight"][0]
        )
        x = self.layer_norm(f"{prefix}embeddings.LayerNorm", x, 1e-12)
        for layer in (f"{prefix}encoder.layer.{each}" for each in range(n_layers)):
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            mixed = attention(*(self.linear(part, x) for part in parts))
            x = x + self.linear(f"{layer}.attention.output.dense", mixed)
            x = self.layer_norm(f"{layer}.attention.output.LayerNorm", x, 1e-12)
            inner = relu(self.linear(f"{layer}.intermediate.dense", x))
            x = x + self.linear(f"{layer}.output.dense", inner)
            x = self.layer_norm(f"{layer}.output.LayerNorm", x, 1e-12)
        return x


def attention(queries, keys, values):
    heads = []
    for head in np.split(np.arange(WIDTH), HEADS):
        weights = np.exp(queries[:, head] @ keys[:, head].T / np.sqrt(len(head)))
        heads.append(weights / weights.sum(axis=1, keepdims=True) @ values[:, head])
    return np.hstack(heads)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    is_json = path.suffix == ".json"
    path.write_bytes(json.dumps(content).encode() if is_json else pickle.dumps(content))


def write_bert(folder, tensors, architecture, n_tokens, n_positions, n_layers):
    from safetensors.numpy import save_file

    config = {
        "architectures": [architecture],
        "model_type": "bert",
        "hidden_act": "relu",
        "hidden_size": WIDTH,
        "intermediate_size": INNER,
        "num_attention_heads": HEADS,
        "num_hidden_layers": n_layers,
        "max_position_embeddings": n_positions,
        "vocab_size": n_tokens,
        "layer_norm_eps": 1e-12,
        "hidden_dropout_prob": 0.5,
        "pad_token_id": 0,
    }
    write(folder / "config.json", config)
    save_file(tensors, folder / "model.safetensors", metadata={"format": "pt"})


# Geneformer. Its dictionaries give the data's gene 18 as an old id of gene 7.
CLS, EOS, N_POSITIONS = 2, 3, 9
TOKENS = {gene: 4 + position for position, gene in enumerate(MODEL_GENES)}
MEDIANS = {gene: 1.0 + gene % 3 for gene in MODEL_GENES}


def geneformer(folder, version):
    model, path, special = {
        "v1": ("Geneformer-V1-10M", "geneformer/gene_dictionaries_30m/{}_gc30M.pkl", {}),
        "v2": ("Geneformer-V2-316M", "geneformer/{}_gc104M.pkl", {"<cls>": CLS, "<eos>": EOS}),
    }[version]
    tokens = {IDS[gene]: np.int16(token) for gene, token in TOKENS.items()}
    dictionaries = {
        "token_dictionary": {"<pad>": 0, "<mask>": 1} | special | tokens,
        "gene_median_dictionary": {IDS[gene]: np.float64(MEDIANS[gene]) for gene in MEDIANS},
        "ensembl_mapping_dict": {each: each for each in IDS} | {IDS[18]: IDS[7]},
        "gene_name_id_dict": dict(zip(SYMBOLS, IDS, strict=True)),
    }
    for name, content in dictionaries.items():
        write(folder / path.format(name), content)
    tensors = Tensors()
    tensors.add_bert("bert.", 4 + len(TOKENS), N_POSITIONS, 3)
    tensors.add_linear("cls.predictions.transform.dense", WIDTH, WIDTH)
    write_bert(folder / model, tensors, "BertForMaskedLM", 4 + len(TOKENS), N_POSITIONS, 3)
    return tensors


# scGPT. The ids are not in the file's order, and the special tokens have the last ones.
VOCABULARY = {SYMBOLS[gene]: (4 * position) % 15 for position, gene in enumerate(MODEL_GENES)}
VOCABULARY = {"<cls>": 16, "<pad>": 15, "<eoc>": 17} | VOCABULARY


def scgpt(folder):
    import torch

    tensors = Tensors()
    tensors.add("encoder.embedding.weight", len(VOCABULARY), WIDTH)
    tensors.add_norm("encoder.enc_norm")
    tensors.add_linear("value_encoder.linear1", 1, WIDTH)
    tensors.add_linear("value_encoder.linear2", WIDTH, WIDTH)
    tensors.add_norm("value_encoder.norm")
    for layer in ("transformer_encoder.layers.0", "transformer_encoder.layers.1"):
        tensors.add_linear(f"{layer}.self_attn.Wqkv", WIDTH, 3 * WIDTH)
        tensors.add_linear(f"{layer}.self_attn.out_proj", WIDTH, WIDTH)
        tensors.add_linear(f"{layer}.linear1", WIDTH, INNER)
        tensors.add_linear(f"{layer}.linear2", INNER, WIDTH)
        tensors.add_norm(f"{layer}.norm1")
        tensors.add_norm(f"{layer}.norm2")
    tensors.add_linear("decoder.fc.0", WIDTH, WIDTH)
    sizes = {"embsize": WIDTH, "nheads": HEADS, "d_hid": INNER, "nlayers": 2}
    write(folder / "args.json", sizes | {"pad_token": "<pad>", "pad_value": -2, "n_bins": 51})
    write(folder / "vocab.json", VOCABULARY)
    torch.save(tensors.as_torch(), folder / "best_model.pt")
    return tensors


def census_scvi(folder, **settings):
    import torch

    tensors = Tensors()
    for layer, sizes in enumerate([(len(MODEL_GENES), INNER), (INNER, WIDTH)]):
        tensors.add_linear(f"z_encoder.encoder.fc_layers.Layer {layer}.0", *sizes)
        tensors.add_batch_norm(f"z_encoder.encoder.fc_layers.Layer {layer}.1", sizes[1])
    tensors.add_linear("z_encoder.mean_encoder", WIDTH, 5)
    tensors.add_linear("z_encoder.var_encoder", WIDTH, 5)
    arguments = {"non_kwargs": {"n_layers": 2}, "kwargs": {"model_kwargs": settings}}
    save = {
        "model_state_dict": tensors.as_torch(),
        "var_names": np.array([IDS[gene] for gene in MODEL_GENES], dtype=object),
        "attr_dict": {"init_params_": arguments},
    }
    torch.save(save, folder / "model.pt")
    return tensors


def scimilarity(folder):
    import torch

    tensors = Tensors()
    for block, sizes in enumerate([(len(MODEL_GENES), INNER), (INNER, WIDTH), (WIDTH, WIDTH)]):
        tensors.add_linear(f"network.{block}.1", *sizes)
        tensors.add_batch_norm(f"network.{block}.2", sizes[1])
        tensors.add(f"network.{block}.3.weight", 1)
    tensors.add_linear("network.3", WIDTH, 5)
    torch.save({"state_dict": tensors.as_torch()}, folder / "encoder.ckpt")
    (folder / "gene_order.tsv").write_text("".join(f"{SYMBOLS[gene]}\n" for gene in MODEL_GENES))
    return tensors


def genept(folder, seed=1):
    vectors = np.random.default_rng(seed).normal(size=(len(MODEL_GENES), 6))
    # Lists and rows of a matrix, which both flatten to one vector.
    by_symbol = {
        SYMBOLS[gene]: vector.tolist() if gene % 2 else vector[None]
        for gene, vector in zip(MODEL_GENES, vectors, strict=True)
    }
    write(folder / "GenePT_gene_embedding_ada_text.pickle", by_symbol)
    return vectors


WRITERS = {
    "census-scvi": census_scvi,
    "geneformer-v1": lambda folder: geneformer(folder, "v1"),
    "geneformer-v2": lambda folder: geneformer(folder, "v2"),
    "genept-w": genept,
    "scgpt": scgpt,
    "scimilarity": scimilarity,
}
