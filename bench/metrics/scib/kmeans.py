"""How well k-means, asked for as many clusters as there are labels, finds the labels."""

import numpy as np
from sklearn.cluster import kmeans_plusplus

from bench.metrics.embedding.clustering import concordance
from bench.numerics.compute import Advance, inlined, kernel, run_tasks, unwatched
from bench.numerics.neighbours import unit_exponent

STARTS = 10
_MOST_ROUNDS = 300
_BLOCK_ROWS = 256


def kmeans_concordance(
    points: np.ndarray, labels: np.ndarray, *, threads: int = 1, advance: Advance = unwatched
) -> dict[str, float]:
    """NMI and ARI, each the mean over `STARTS` runs of k-means from k-means++ centres.

    Benchmarker reports one run, whose ARI can move by 0.1 with the order of the rows. The mean
    estimates the same thing with less noise, whereas the best of the runs would score higher.
    """
    centred = points - points.mean(axis=0, dtype=np.float64)
    np.ldexp(centred, unit_exponent(centred), out=centred)
    single, norms = np.ascontiguousarray(centred, np.float32), np.square(centred).sum(axis=1)

    def run(seed: int) -> dict[str, float]:
        count = int(labels.max()) + 1
        _, first = kmeans_plusplus(centred, count, x_squared_norms=norms, random_state=seed)
        return concordance(labels, lloyd(single, single[first]))

    runs = run_tasks(run, range(STARTS), threads, advance)
    return {name: float(np.mean([each[name] for each in runs])) for name in ("NMI", "ARI")}


def lloyd(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Each cell's cluster, once moving the centres to their cells' means moves no cell.

    Both arrays are of single precision. Most cells are not looked at in most rounds (Hamerly 2010),
    which makes this several times faster than scikit-learn's. A cell's *margin* is how much nearer
    it is to its own centre than to the next, and it stays put until the centres have moved so far.
    """
    clusters, margins = np.full(len(points), -1), np.zeros(len(points))
    sums, sizes = np.zeros(centres.shape), np.zeros(len(centres), np.int64)
    norms, stale = np.einsum("ij,ij->i", points, points), np.arange(len(points))
    for _ in range(_MOST_ROUNDS):
        lengths = np.einsum("ij,ij->i", centres, centres)
        if not _assign(points, norms, stale, centres, lengths, clusters, margins, sums, sizes):
            break
        means = (sums / np.maximum(sizes, 1)[:, None]).astype(np.float32)
        shifts, centres = np.linalg.norm(means - centres, axis=1), means
        margins -= (shifts + shifts.max())[clusters]
        stale = np.flatnonzero(margins <= 0)
    return clusters


@kernel
def _assign(
    points: np.ndarray,
    norms: np.ndarray,
    stale: np.ndarray,
    centres: np.ndarray,
    lengths: np.ndarray,
    clusters: np.ndarray,
    margins: np.ndarray,
    sums: np.ndarray,
    sizes: np.ndarray,
) -> bool:
    """Give the `stale` cells to their nearest centres, and say whether any moved.

    `norms` and `lengths` are the squared ones of `points` and `centres`. The last four are updated.
    """
    moved, block = False, np.empty((_BLOCK_ROWS, points.shape[1]), np.float32)
    for start in range(0, len(stale), _BLOCK_ROWS):
        cells = stale[start : start + _BLOCK_ROWS]
        for row in range(len(cells)):
            source, target = points[cells[row]], block[row]
            for dimension in range(len(source)):
                target[dimension] = source[dimension]
        products = np.dot(block[: len(cells)], centres.T)
        for row, cell in enumerate(cells):
            new, least, next_least = 0, np.float32(np.inf), np.float32(np.inf)
            for centre in range(len(centres)):
                square = lengths[centre] - np.float32(2) * products[row, centre]
                new = centre if square < least else new
                least, next_least = min(least, square), min(next_least, max(least, square))
            own, other = max(norms[cell] + least, 0), max(norms[cell] + next_least, 0)
            margins[cell] = np.sqrt(other) - np.sqrt(own)
            old = clusters[cell]
            if new != old:
                moved, clusters[cell] = True, new
                _add(points[cell], new, 1, sums, sizes)
                if old >= 0:
                    _add(points[cell], old, -1, sums, sizes)
    return moved


@inlined
def _add(point: np.ndarray, cluster: int, sign: int, sums: np.ndarray, sizes: np.ndarray) -> None:
    sizes[cluster] += sign
    for dimension in range(len(point)):
        sums[cluster, dimension] += sign * point[dimension]
