"""Time the thirteen metrics beside scib-metrics, scanpy and scikit-learn, and compare the values.

python benchmarks/embedding_metrics.py 20k
"""

import argparse
import resource
import sys
from functools import partial

import numpy as np
import pandas as pd
from clock import Clock
from embedding_shapes import Arrays, simulate
from joblib import cpu_count

from bench.metrics.embedding.catalog import METRICS
from bench.metrics.embedding.suite import score_embedding


def baseline_of(dataset_id: str) -> Arrays:
    """A real dataset's PCA, as the board scores it."""
    from bench import load_dataset
    from bench.embedders.catalog import method_card
    from bench.tracks.embedding.cells import arrange
    from bench.tracks.embedding.embed import embed

    dataset = load_dataset(dataset_id)
    values = embed(method_card("pca"), dataset, 1).embedding.values
    cells = arrange("pca", values, dataset.obs["label"], dataset.obs["batch"])
    return cells.values, cells.labels, cells.batches


CASES = {
    "tiny": partial(simulate, 1_200, n_labels=3),
    "20k": partial(simulate, 20_000),
    "marrow-aml": partial(baseline_of, "marrow-aml"),
    "100k": partial(simulate, 100_000),
    "wide": partial(simulate, 20_000, 1_280),
    "500k": partial(simulate, 500_000, n_labels=40, n_batches=20),
    "500k-dominant": partial(simulate, 500_000, n_labels=40, n_batches=20, largest=0.4),
}
MOST_CELLS_FOR_PEER = 200_000


def tolerance(metric: str) -> float:
    if METRICS[metric].family == "clustering":
        return 0.1  # The two draw different random numbers, so they differ as two seeds do.
    return 0.02 if metric in ("kBET", "Acc@kNN") else 0.001


def report(name: str, figures: np.ndarray, unit: str = "s") -> None:
    print(f"{name:<24}{figures[0]:8.2f} {unit} wall {figures[1]:8.2f} {unit} CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=CASES)
    parser.add_argument("--threads", type=int, default=cpu_count())
    parser.add_argument(
        "--ours-only", action="store_true", help=f"always so above {MOST_CELLS_FOR_PEER:,} cells"
    )
    parser.add_argument(
        "--default-neighbours",
        action="store_true",
        help="also time the peer's searches with pynndescent, and charge it for the faster of each",
    )
    options = parser.parse_args()
    points, labels, batches = CASES[options.case]()
    sizes = np.bincount(labels)
    print(f"{points.shape}: {len(sizes)} labels of up to {sizes.max():,} cells", end=", ")
    print(f"{batches.max() + 1} batches, {options.threads} threads")

    score_embedding(*CASES["tiny"](), threads=options.threads)
    clock = Clock()
    scores = score_embedding(points, labels, batches, threads=options.threads, exact=True)
    report("Cellboard", our_cost := clock.read())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # Bytes on macOS, KiB on Linux.
    print(f"  peak memory: {peak * (1 if sys.platform == 'darwin' else 1024) / 1e9:.2f} GB")
    if failures := [f"{each.metric}: {each.note}" for each in scores if each.status != "ok"]:
        sys.exit("\n".join(failures))
    table = pd.DataFrame({"Cellboard": {each.metric: each.value for each in scores}})
    if options.ours_only or len(points) > MOST_CELLS_FOR_PEER:
        print(table.round(6))
        return

    from embedding_peer import Peer

    new_peer = partial(Peer, options.threads, options.default_neighbours)
    new_peer().score(*CASES["tiny"]())
    peer = new_peer()
    table["peer"] = pd.Series(peer.score(points, labels, batches), dtype=float)
    report("Peer, warmed up", peer_cost := peer.clock.read())
    report("Cellboard is faster by", peer_cost / our_cost, "×")

    table["difference"] = (table["Cellboard"] - table["peer"]).abs()
    table["tolerance"] = table.index.map(tolerance)
    print(table.round(6))
    if not (table["difference"] <= table["tolerance"]).all():
        sys.exit("The values disagree.")


if __name__ == "__main__":
    main()
