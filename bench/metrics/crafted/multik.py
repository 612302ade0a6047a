"""MultiK: the numbers of clusters that recur, and hold the same cells, across subsamples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from bench.metrics.crafted.components import seurat_components
from bench.metrics.crafted.consensus import ABSENT, relative_pac
from bench.metrics.crafted.seurat_clusters import cluster_at_resolutions
from bench.numerics.compute import run_tasks

RESOLUTIONS = tuple(step / 20 for step in range(1, 41))
_SUBSAMPLE_SHARE = 0.8
_MOST_OPTIMA = 3


class Candidate(NamedTuple):
    k: int
    runs: int
    """How many clusterings had k clusters."""
    rpac: float
    """How ambiguous they are about which cells belong together; 0 if they all agree."""


@dataclass(frozen=True)
class MultiK:
    candidates: list[Candidate]
    optimal: list[int]
    """From the low-resolution answer to the high-resolution one."""


def multik(
    expression: sparse.csr_matrix, *, subsamples: int = 100, seed: int = 0, threads: int = 1
) -> MultiK:
    """How many clusters log-normalised cells × genes hold.

    Each subsample gets its own PCA and graph, and is clustered at 40 resolutions. The result does
    not depend on `threads`.
    """
    cells = expression.shape[0]
    random = np.random.default_rng(seed)
    size = round(_SUBSAMPLE_SHARE * cells)
    samples = [np.sort(random.permutation(cells)[:size]) for _ in range(subsamples)]

    def cluster(sample: np.ndarray) -> np.ndarray:
        runs = np.full((len(RESOLUTIONS), cells), ABSENT, np.int32)
        runs[:, sample] = cluster_at_resolutions(seurat_components(expression[sample]), RESOLUTIONS)
        return runs

    runs = np.concatenate(run_tasks(cluster, samples, threads))
    ks = runs.max(axis=1) + 1
    frequencies = np.bincount(ks)

    def measure(k: int) -> Candidate:
        return Candidate(k, int(frequencies[k]), relative_pac(runs[ks == k]))

    # Where no k is frequent enough, the most frequent stands in.
    frequent = np.flatnonzero(frequencies >= min(subsamples, int(frequencies.max())))
    candidates = run_tasks(measure, frequent.tolist(), threads)
    return MultiK(candidates, optimal_ks(candidates))


def optimal_ks(candidates: Sequence[Candidate]) -> list[int]:
    """Up to three ks on the upper hull of runs against stability, from the most frequent onwards.

    >>> optimal_ks([Candidate(3, 200, 0.0), Candidate(5, 250, 0.3), Candidate(7, 400, 0.4)])
    [3, 7]
    """
    walk = [min(candidates, key=lambda each: (-each.runs, each.rpac, each.k))]
    while len(walk) < _MOST_OPTIMA:
        here = walk[-1]
        # Step to the k that loses the fewest runs per gain in stability; of equals, the stablest.
        steps = [
            (round((here.runs - each.runs) / (here.rpac - each.rpac), 6), each.rpac, each)
            for each in candidates
            if each.rpac < here.rpac
        ]
        if not steps:
            break
        walk.append(min(steps)[-1])
    return sorted(each.k for each in walk)
