"""Simulated embeddings, with their labels and batches. Variances fall as in a PCA."""

from functools import partial

import numpy as np
import pandas as pd

Arrays = tuple[np.ndarray, np.ndarray, np.ndarray]


def simulate(
    cells: int,
    dimensions: int = 50,
    n_labels: int = 20,
    n_batches: int = 6,
    largest: float = 0,
    apart: float = 0.7,
    batch_effect: float = 0.15,
) -> Arrays:
    """Cell types of Zipf sizes, which overlap unless they are set further `apart`.

    `largest` is the first type's share of the cells, in place of Zipf's.
    """
    random = np.random.default_rng(0)
    shares = 1 / np.arange(1, n_labels + 1)
    if largest:
        shares[0] = shares[1:].sum() * largest / (1 - largest)
    labels = pd.factorize(random.choice(n_labels, cells, p=shares / shares.sum()))[0]
    batches = pd.factorize(random.integers(n_batches, size=cells))[0]
    types = apart * random.normal(size=(n_labels, dimensions))
    return _scatter(types[labels], batches, batch_effect, random), labels, batches


def trajectory(cells: int, dimensions: int = 50, n_labels: int = 12, n_batches: int = 6) -> Arrays:
    """Cells along one winding path, labelled by stages that run into each other."""
    random = np.random.default_rng(0)
    time = random.beta(1.3, 1.3, cells)
    stages = ((time + random.normal(0, 0.01, cells)) * n_labels).astype(int).clip(0, n_labels - 1)
    waves = np.arange(1, 7)
    bends = 6 * random.normal(size=(len(waves), dimensions)) / waves[:, None]
    path = np.cos(np.pi * time[:, None] * waves) @ bends
    batches = pd.factorize(random.integers(n_batches, size=cells))[0]
    return _scatter(path, batches, 0.08, random), pd.factorize(stages)[0], batches


def _scatter(
    centres: np.ndarray, batches: np.ndarray, batch_effect: float, random: np.random.Generator
) -> np.ndarray:
    cells, dimensions = centres.shape
    centres += batch_effect * random.normal(size=(batches.max() + 1, dimensions))[batches]
    centres += random.normal(size=(cells, dimensions))
    return (centres / np.sqrt(np.arange(1, dimensions + 1))).astype(np.float32)


# This batch effect keeps kBET away from 0 and 1, where any estimate would be right.
SHAPES = {
    "separated": partial(simulate, apart=1.5, batch_effect=0.08),
    "trajectory": trajectory,
    "dominant": partial(simulate, largest=0.6, batch_effect=0.08),
}
