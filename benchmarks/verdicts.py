"""How often repeats call a lead that isn't there, and how often they find one that is.

python benchmarks/verdicts.py --scores scores.parquet

Each dataset's Harmony embedding is copied with a little noise, so that no copy is better than
another. In a few more copies, a fifth of the cells swap places. All are scored once, on all the
cells and on every subsample, and sets of 2, 5 and 20 are drawn from that pool. A lead is false if
the verdict calls any of the equal copies beaten.

Copies are an easy case, so the rule is also tried on made-up scores that differ only by noise.
"""

import argparse
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from bench import load_dataset
from bench.embedders.catalog import method_card
from bench.ranking.repeats import least_real_leads
from bench.ranking.subsamples import Subsamples
from bench.tracks.embedding.cells import arrange
from bench.tracks.embedding.comparison.halves import score_halves
from bench.tracks.embedding.comparison.verdict import Verdict
from bench.tracks.embedding.embed import embed
from bench.tracks.embedding.scoring import by_method, score_cells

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
WHOLE = "all cells"
COLUMNS = ["setting", "dataset", "repeat", "copy", "metric", "value"]

CELLS, TRIALS = 400, 2000
# From cells × trials × methods of standard normal noise, to each method's score for each cell.
NOISES = {
    "independent": lambda noise: noise,
    "in similar pairs": lambda noise: noise[..., np.arange(noise.shape[2]) // 2] + noise / 4,
    "unequal": lambda noise: noise * np.where(np.arange(noise.shape[2]) % 4, 1, 3),
}


def copies_of(embedding: np.ndarray, random: np.random.Generator) -> dict[str, np.ndarray]:
    spread = JITTER * embedding.std(axis=0)
    copies = {name: random.normal(embedding, spread) for name in [*EQUIVALENT, *DAMAGED]}
    for name in DAMAGED:
        moved = random.choice(len(embedding), int(MISPLACED * len(embedding)), replace=False)
        copies[name][moved] = copies[name][np.roll(moved, 1)]
    return {name: copy.astype(np.float32) for name, copy in copies.items()}


def score_pool(dataset_id: str, setting: str) -> pd.DataFrame:
    """Every copy's scores, as `bench.compare` makes them."""
    dataset = load_dataset(dataset_id)
    harmony = embed(method_card("harmony"), dataset, 1).embedding.values
    copies = copies_of(harmony, np.random.default_rng([0, DATASETS.index(dataset_id)]))
    tables = {}
    for name, copy in copies.items():
        cells = arrange(name, copy, dataset.obs["label"], dataset.obs["batch"])
        if setting == WHOLE:
            tables[name] = score_cells(cells, seeds=[0], threads=1)["scores"].assign(repeat=0)
        else:
            tables[name] = score_halves(cells, **SETTINGS[setting]._asdict())
    table = by_method(tables).rename(columns={"method": "copy"})
    return table.assign(setting=setting, dataset=dataset_id)[COLUMNS]


def pool_scores(path: Path | None) -> pd.DataFrame:
    """Those that `path` holds are not computed again."""
    tables = [pd.read_parquet(path)] if path and path.exists() else []
    have = {key for table in tables for key in zip(table["dataset"], table["setting"], strict=True)}
    tables += [score_pool(*key) for key in product(DATASETS, [WHOLE, *SETTINGS]) if key not in have]
    scores = pd.concat(tables, ignore_index=True)
    if path:
        scores.to_parquet(path)
    return scores


def rates(scores: pd.DataFrame, setting: str) -> dict[str, float]:
    """From one dataset's scores: by size of set, the shares with a false and a found lead."""
    scores = scores.rename(columns={"copy": "method"})
    whole = scores[scores["setting"] == WHOLE].dropna().assign(status="ok", method_type=None)
    repeats = scores[scores["setting"] == setting].assign(share=SETTINGS[setting].share)
    random = np.random.default_rng(0)

    def best_of(names: list[str]) -> list[str]:
        verdict = Verdict(whole[whole["method"].isin(names)], repeats)
        assert verdict.tested
        return verdict.best

    def has_false_lead(size: int) -> bool:
        return len(best_of(list(random.choice(EQUIVALENT, size, replace=False)))) < size

    def finds_damage(size: int) -> bool:
        damaged = random.choice(DAMAGED)
        return damaged not in best_of(
            [damaged, *random.choice(EQUIVALENT, size - 1, replace=False)]
        )

    return {
        f"{name}, of {size}": sum(trial(size) for _ in range(sets)) / sets
        for name, trial in {"false": has_false_lead, "found": finds_damage}.items()
        for size, sets in SETS.items()
    }


def noise_rates(noise: str, size: int) -> dict[tuple[float, int], float]:
    """By share and number of repeats: how often any of `size` equal methods leads another."""
    cells = NOISES[noise](np.random.default_rng(0).normal(size=(CELLS, TRIALS, size)))
    found = {}
    for share, repeats in product([0.1, 0.5, 0.8], [5, 20]):
        subsamples = Subsamples(pd.DataFrame({"type": np.arange(CELLS) % 4}), share)
        trials = np.stack([cells[subsamples.draw(at)].mean(axis=0) for at in range(repeats)], 1)
        means, margins = trials.mean(axis=1), [least_real_leads(each, share) for each in trials]
        found[share, repeats] = (means[:, :, None] - means[:, None] > margins).any((1, 2)).mean()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=Path, help="Keeps the pool's scores, to be used again.")
    datasets = pool_scores(parser.parse_args().scores).groupby("dataset")
    for setting in SETTINGS:
        table = pd.DataFrame({name: rates(scores, setting) for name, scores in datasets})
        print(f"\n{setting}, in percent of the sets")
        print((100 * table.assign(all=table.mean(axis=1))).T.round(1).to_string())
    table = pd.DataFrame({key: noise_rates(*key) for key in product(NOISES, SETS)})
    print("\nFalse leads on noise alone, in percent of the trials")
    print((100 * table.rename_axis(["share", "repeats"])).T.round(1).to_string())


if __name__ == "__main__":
    main()
