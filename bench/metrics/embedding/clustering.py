"""Cluster-label concordance: choose a Leiden clustering, then compare it with the labels."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import sqrt

import numpy as np
from scipy import sparse

from bench.numerics.compute import Advance, unwatched
from bench.numerics.leiden import leiden

RESOLUTIONS = tuple(step / 10 for step in range(1, 31))
FURTHER_RESOLUTIONS = (3.5, 4.0, 4.5, 5.0, 5.5, 6.0)
_LANDMARKS = (0.1, 0.4, 0.7, 1.0, 1.4, 1.9, 2.4, 3.0)


def choose_clusterings(
    graph: sparse.csr_array,
    labels: np.ndarray,
    seeds: Sequence[int],
    *,
    threads: int = 1,
    skipping: bool = False,
    advance: Advance = unwatched,
) -> dict[int, np.ndarray]:
    """By seed, the clustering nearest the labels in number of groups; among equals, in NMI.

    With `skipping`, a few resolutions are tried first, and the rest only where they could win.
    """
    first = _LANDMARKS if skipping else RESOLUTIONS
    part = 0.5 if skipping else 1
    found = leiden(
        graph, list(product(seeds, first)), threads=threads, advance=lambda at: advance(part * at)
    )
    if skipping:
        rest = [
            (seed, resolution)
            for seed in seeds
            for resolution in _promising({each: found[seed, each] for each in first}, labels)
        ]
        found |= leiden(graph, rest, threads=threads, advance=lambda at: advance((1 + at) / 2))
    scans = {
        seed: [found[run] for run in product([seed], RESOLUTIONS) if run in found] for seed in seeds
    }

    def too_coarse(seed: int) -> bool:
        return max(clusters.max() for clusters in scans[seed]) < labels.max()

    further = list(product(filter(too_coarse, seeds), FURTHER_RESOLUTIONS))
    found = leiden(graph, further, threads=threads)
    for seed, resolution in further:
        if too_coarse(seed):
            scans[seed].append(found[seed, resolution])
    return {seed: _best_match(scan, labels) for seed, scan in scans.items()}


def _promising(tried: dict[float, np.ndarray], labels: np.ndarray) -> Iterator[float]:
    """The resolutions between those tried that may match the labels as well as the best so far.

    The number of clusters rises with the resolution, but for chance. Between two clusterings that
    are nearly the same, there is nothing new to find.
    """
    excess = {each: int(clusters.max() - labels.max()) for each, clusters in tried.items()}
    best = min(map(abs, excess.values()))
    for low, high in pairwise(tried):
        fewest, most = sorted((excess[low], excess[high]))
        within_reach = fewest <= best and most >= -best
        if within_reach and (fewest < most or concordance(tried[low], tried[high])["NMI"] < 0.99):
            yield from (each for each in RESOLUTIONS if low < each < high)


def _best_match(scan: list[np.ndarray], labels: np.ndarray) -> np.ndarray:
    misses = np.abs([clusters.max() - labels.max() for clusters in scan])
    nearest = (scan[run] for run in np.flatnonzero(misses == misses.min()))
    return max(nearest, key=lambda clusters: concordance(labels, clusters)["NMI"])


def concordance(labels: np.ndarray, clusters: np.ndarray) -> dict[str, float]:
    """ARI, NMI, HOM, COM and FMI of two codings of the same cells, as scikit-learn defines them.

    >>> concordance(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]))
    {'ARI': 1.0, 'NMI': 1.0, 'HOM': 1.0, 'COM': 1.0, 'FMI': 1.0}
    """
    joint = labels.astype(np.int64) * (int(clusters.max()) + 1) + clusters
    sizes = [np.unique(codes, return_counts=True)[1] for codes in (labels, clusters, joint)]
    of_labels, of_clusters, of_both = map(_entropy, sizes)
    information = min(max(of_labels + of_clusters - of_both, 0.0), of_labels, of_clusters)
    # Python's integers, since products of pair counts overflow 64 bits.
    in_label, in_cluster, in_both = (int((size * (size - 1) // 2).sum()) for size in sizes)
    pairs = len(labels) * (len(labels) - 1) // 2
    chance = in_label * in_cluster
    return {
        "ARI": _share(2 * (in_both * pairs - chance), (in_label + in_cluster) * pairs - 2 * chance),
        "NMI": _share(2 * information, of_labels + of_clusters),
        "HOM": _share(information, of_labels),
        "COM": _share(information, of_clusters),
        "FMI": in_both / sqrt(chance) if in_both else 0.0,
    }


def _entropy(sizes: np.ndarray) -> float:
    shares = np.sort(sizes) / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 1.0
