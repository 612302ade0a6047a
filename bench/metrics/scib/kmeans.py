"""How well k-means, asked for as many clusters as there are labels, finds the labels."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from bench.metrics.embedding.clustering import concordance
from bench.numerics.compute import run_tasks
from bench.numerics.neighbours import unit_exponent

STARTS = 10


def kmeans_concordance(
    points: np.ndarray, labels: np.ndarray, *, threads: int = 1
) -> dict[str, float]:
    """NMI and ARI, each the mean over `STARTS` runs of k-means from k-means++ centres.

    Benchmarker reports one run, whose ARI can move by 0.1 with the order of the rows. The mean
    estimates the same thing with less noise, whereas the best of the runs would score higher.
    """
    centred = points - points.mean(axis=0, dtype=np.float64)
    points = np.ldexp(centred, unit_exponent(centred)).astype(np.float32)
    openmp = ThreadpoolController().select(user_api="openmp")

    def run(seed: int) -> dict[str, float]:
        # On several threads, scikit-learn adds up a centre in an order that varies.
        with openmp.limit(limits=1):
            model = KMeans(int(labels.max()) + 1, n_init=1, random_state=seed).fit(points)
        return concordance(labels, model.labels_)

    with warnings.catch_warnings():
        # Fewer distinct points than labels give fewer clusters, which are scored like any others.
        warnings.simplefilter("ignore", ConvergenceWarning)
        runs = run_tasks(run, range(STARTS), threads)
    return {name: float(np.mean([each[name] for each in runs])) for name in ("NMI", "ARI")}
