"""How often repeats call a lead that isn't there, and how often they find one that is.

python benchmarks/verdicts.py --scores scores.parquet

Each dataset's Harmony embedding is copied with a little noise, so that no copy is better than
another. In a few more copies, a fifth of the cells swap places. All are scored once on every
subsample, and sets of 2, 5 and 20 are drawn from that pool.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench import load_dataset
from bench.embedders.catalog import method_card
from bench.metrics.embedding.suite import score_embedding
from bench.ranking.repeats import Repeats
from bench.ranking.subsamples import Subsamples
from bench.tracks.embedding.embed import embed
from bench.tracks.embedding.ranking import WEIGHTING

DATASETS = [
    "pancreas-mouse",
    "pancreas-human",
    "cell-lines",
    "marrow-healthy",
    "worm-embryo",
    "skin",
]
EQUIVALENT = [f"copy {number}" for number in range(24)]
DAMAGED = [f"damaged {number}" for number in range(3)]
JITTER, MISPLACED = 0.01, 0.2
# By their size, how many sets are drawn. The larger ones overlap more, so fewer say as much.
SETS = {2: 40, 5: 20, 20: 10}


class Setting(NamedTuple):
    share: float
    repeats: int


SETTINGS = {
    "20 halves": Setting(0.5, 20),
    "20 tenths, as under a cap": Setting(0.1, 20),
    "5 samples of 80%": Setting(0.8, 5),
}


def copies_of(embedding: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
    spread = JITTER * embedding.std(axis=0)
    copies = {name: random.normal(embedding, spread) for name in [*EQUIVALENT, *DAMAGED]}
    for name in DAMAGED:
        moved = random.choice(len(embedding), int(MISPLACED * len(embedding)), replace=False)
        copies[name][moved] = copies[name][np.roll(moved, 1)]
    return {name: copy.astype(np.float32) for name, copy in copies.items()}


def score_pool(dataset_id: str, seed: int) -> Iterator[tuple]:
    dataset = load_dataset(dataset_id)
    strata = dataset.obs[["label", "batch"]]
    harmony = embed(method_card("harmony"), dataset, 1).embedding.values
    copies = copies_of(harmony, np.random.default_rng([seed, DATASETS.index(dataset_id)]))
    for setting, (share, repeats) in SETTINGS.items():
        subsamples = Subsamples(strata, share, seed=seed)
        for repeat in range(repeats):
            rows = subsamples.draw(repeat)
            labels, batches = (pd.factorize(strata[key].iloc[rows])[0] for key in strata)
            for name, copy in copies.items():
                for score in score_embedding(copy[rows], labels, batches, seeds=[repeat]):
                    yield setting, dataset_id, repeat, name, score.metric, score.value


def pool_scores(seed: int) -> pd.DataFrame:
    rows = [row for dataset in DATASETS for row in score_pool(dataset, seed)]
    return pd.DataFrame(rows, columns=["setting", "dataset", "repeat", "copy", "metric", "value"])


def rates(scores: pd.DataFrame, share: float, seed: int) -> dict[str, float]:
    """From one setting and dataset: by size of set, the shares with a false and a found lead."""
    values = scores.pivot(index=["repeat", "copy"], columns="metric", values="value")
    random = np.random.default_rng(seed)

    def compared(names: list[str]) -> Repeats:
        return Repeats(values[values.index.isin(names, level="copy")], WEIGHTING, share)

    def has_false_lead(size: int) -> bool:
        """The strict reading: any copy is said to beat any other."""
        leads = compared(list(random.choice(EQUIVALENT, size, replace=False))).leads
        return (leads["verdict"] == "better").any()

    def finds_damage(size: int) -> bool:
        damaged = random.choice(DAMAGED)
        repeats = compared([damaged, *random.choice(EQUIVALENT, size - 1, replace=False)])
        return not repeats.standings.at[damaged, "tied_with_best"]

    return {
        f"{name}, of {size}": sum(trial(size) for _ in range(sets)) / sets
        for name, trial in {"false": has_false_lead, "found": finds_damage}.items()
        for size, sets in SETS.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=Path, help="Keeps the pool's scores, to be used again.")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    path, seed = arguments.scores, arguments.seed
    scores = pd.read_parquet(path) if path and path.exists() else pool_scores(seed)
    if path:
        scores.to_parquet(path)
    for setting, rows in scores.groupby("setting", sort=False):
        share = SETTINGS[setting].share
        table = pd.DataFrame(
            {name: rates(own, share, seed) for name, own in rows.groupby("dataset")}
        )
        print(f"\n{setting}, in percent of the sets")
        print((100 * table.assign(all=table.mean(axis=1))).T.round(1).to_string())


if __name__ == "__main__":
    main()
