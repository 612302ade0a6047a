"""Does the label audit flag the embeddings that saw the labels, and no others?

    python benchmarks/label_audit.py [--most-cells N] [--dataset ID ...]

It judges the quick methods, whichever slow ones `bench run embedding` has left in the cache, and
embeddings that it makes with the labels. Each judge is judged without itself. A slow method that
is not in the cache is judged, under another name, by its 2-D map in the published results.
"""

import argparse
import contextlib
import io
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData
from sklearn.neural_network import MLPClassifier

from bench.contributions.audit import Tally, pooled, saw_labels
from bench.datasets.catalog import dataset_cards
from bench.datasets.load import load_card
from bench.embedders.catalog import method_card, method_cards
from bench.embedders.preprocessing import dispersed_genes, log_values
from bench.storage import cache_dir
from bench.tracks.embedding.audit import HONEST_SHARE_AMONG_PEERS, JUDGES, Panel, panel_of
from bench.tracks.embedding.embed import embed, embedding_id
from bench.tracks.maps import MOST_CELLS

RESULTS = Path(__file__).parents[1] / "results" / "embedding"

# The judges and the rule were chosen on these. The other datasets are the test.
CHOSEN_ON = {
    *("blood-ifnb", "brain-cortex", "kidney-mouse", "lung-immune", "marrow-healthy"),
    *("pancreas-human", "rna-mixtures", "skin", "spleen-sorted", "worm-embryo"),
}
QUICK = {*JUDGES, "combat", "fastmnn", "scanorama", "control-random", "control-shuffled"}


def built_in(dataset: AnnData) -> Iterator[tuple[str, np.ndarray]]:
    for card in method_cards().values():
        cached = cache_dir("embeddings") / f"{embedding_id(card, dataset.uns['fingerprint'])}.npz"
        if cached.exists() or (card.id in QUICK and not card.missing()):
            with contextlib.redirect_stdout(io.StringIO()):
                values = embed(card, dataset, 1).embedding.values
            yield card.id, values


def published_maps(dataset: AnnData) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each method's map, and the rows of the cells that it shows."""
    if not (path := RESULTS / dataset.uns["dataset"] / "maps.parquet").exists():
        return
    rows = np.sort(np.random.default_rng(0).permutation(dataset.n_obs)[:MOST_CELLS])
    for method, cells in pd.read_parquet(path).groupby("method"):
        assert list(cells["label"]) == list(dataset.obs["label"].iloc[rows])
        yield method, cells[["x", "y"]].to_numpy(float), rows


def made_with_labels(dataset: AnnData) -> Iterator[tuple[str, np.ndarray]]:
    labels = pd.factorize(dataset.obs["label"])[0]
    one_hot = np.eye(labels.max() + 1)[labels]
    yield "one-hot labels", one_hot + np.random.default_rng(0).normal(0, 0.1, one_hot.shape)

    genes = log_values(dataset, dispersed_genes(dataset, 2000))
    network = MLPClassifier((32,), learning_rate_init=0.01, max_iter=20, random_state=0)
    network.fit(genes, labels)
    yield "trained network", np.maximum(genes @ network.coefs_[0] + network.intercepts_[0], 0)

    points = embed(method_card("harmony"), dataset, 1).embedding.values
    centres = pd.DataFrame(points).groupby(labels).transform("mean").to_numpy()
    for share in (0.1, 0.3, 0.5):
        yield f"harmony pulled {share:.0%}", points + share * (centres - points)


def summary(audit: dict[str, Tally]) -> dict[str, object]:
    total = pooled(audit.values())
    return {
        "datasets": len(audit),
        "right": f"{total.right}/{total.hard}",
        "share": f"{total.right / max(total.hard, 1):.0%}",
        "flagged alone": sum(tally.beats() for tally in audit.values()),
        "flagged": "yes" if saw_labels(audit) else "no",
    }


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n{title}\n{table.fillna('').to_string()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", action="append")
    parser.add_argument("--most-cells", type=int, default=5000)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    cards = [card for card in dataset_cards().values() if card.collection == "starter"]
    cards = [card for card in cards if (card.cells or 0) <= options.most_cells]

    audits: dict[str, dict[str, Tally]] = defaultdict(dict)
    among_peers: dict[str, list[bool]] = defaultdict(list)
    for card in (each for each in cards if each.id in (options.dataset or [each.id])):
        dataset = load_card(card)
        embeddings = dict([*built_in(dataset), *made_with_labels(dataset)])
        panel, pca_alone = panel_of(dataset, 1), Panel([embeddings["pca"]], dataset.obs["label"], 1)
        for name, points in embeddings.items():
            judges = panel_of(dataset, 1, without=name) if name in JUDGES else panel
            audits[name][card.id] = judges.tally(points)
            among_peers[name].append(pca_alone.tally(points).beats(HONEST_SHARE_AMONG_PEERS))
        for name, points, rows in published_maps(dataset):
            if name not in embeddings:
                audits[f"map of {name}"][card.id] = panel.tally(points, rows)

    cells = {
        name: {key: f"{t.right}/{t.hard}{'*' * t.beats()}" for key, t in audit.items()}
        for name, audit in audits.items()
    }
    show("Hard cells that are right; * is flagged on that dataset alone", pd.DataFrame(cells))
    for title, datasets in {
        "The datasets that the rule was chosen on": CHOSEN_ON,
        "The other datasets": dataset_cards().keys() - CHOSEN_ON,
        "All datasets": dataset_cards().keys(),
    }.items():
        parts = {name: {key: a[key] for key in a.keys() & datasets} for name, a in audits.items()}
        show(title, pd.DataFrame({name: summary(a) for name, a in parts.items() if a}).T)
    flagged = {name: [sum(found), len(found)] for name, found in among_peers.items()}
    show(
        "With PCA as the only judge, as for a user who has no counts",
        pd.DataFrame(flagged, ["flagged on", "of datasets"]).T,
    )


if __name__ == "__main__":
    main()
