"""Benchmarker's ten default metrics of one embedding, under its names, and its three means."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from bench.metrics.atlas.bio import isolated_labels
from bench.metrics.embedding.suite import Progress, score_embedding
from bench.metrics.scib.kmeans import kmeans_concordance
from bench.metrics.scib.pcr import pcr_comparison
from bench.metrics.scores import Measurement, Score, attempt
from bench.numerics.compute import unwatched

BIO = ("Isolated labels", "KMeans NMI", "KMeans ARI", "Silhouette label", "cLISI")
BATCH = ("BRAS", "iLISI", "KBET", "Graph connectivity", "PCR comparison")
BIO_WEIGHT = 0.6

# Which of the thirteen metrics each column is, or is made from.
_SHARED = {
    "Isolated labels": "ASW",
    "Silhouette label": "ASW",
    "cLISI": "cLISI",
    "BRAS": "BRAS",
    "iLISI": "iLISI",
    "KBET": "kBET",
    "Graph connectivity": "GC",
}


def scib_metrics(
    points: np.ndarray,
    labels: np.ndarray,
    batches: np.ndarray | None,
    share_before: Callable[[], float],
    *,
    threads: int = 1,
    exact: bool = False,
    progress: Progress = unwatched,
) -> dict[str, Score]:
    """The metrics of `BIO` and `BATCH` (Luecken et al. 2022), for `score_embedding`'s arrays.

    `share_before` gives the `batch_share` of the unintegrated data, or raises `NotApplicable`.
    That can take a PCA of all genes, so it is called only if there are batches to compare.
    """
    batches = np.zeros_like(labels) if batches is None else batches
    wanted = tuple(dict.fromkeys(_SHARED.values()))
    found = score_embedding(
        points, labels, batches, metrics=wanted, threads=threads, exact=exact, progress=progress
    )
    shared = {score.metric: score for score in found}
    silhouette = shared["ASW"]

    @cache
    def kmeans() -> dict[str, float]:
        progress("K-means", 0)
        advance = partial(progress, "K-means")
        return kmeans_concordance(points, labels, threads=threads, advance=advance)

    def isolated_width() -> float:
        return np.asarray(silhouette.per_label)[isolated_labels(labels, batches)].mean()

    def pcr() -> float:
        return pcr_comparison(points, batches, share_before())

    scores = {column: shared[metric] for column, metric in _SHARED.items()} | {
        "Isolated labels": _from_kin(silhouette, lambda: (isolated_width() + 1) / 2),
        "Silhouette label": _from_kin(silhouette, lambda: (silhouette.value + 1) / 2),
        "KMeans NMI": _from_kin(shared["cLISI"], lambda: kmeans()["NMI"], note=""),
        "KMeans ARI": _from_kin(shared["cLISI"], lambda: kmeans()["ARI"], note=""),
        "PCR comparison": _from_kin(shared["iLISI"], pcr, note=""),
    }
    return {name: replace(scores[name], metric=name, per_label=None) for name in BIO + BATCH}


def _from_kin(kin: Score, measure: Callable[[], float], note: str | None = None) -> Score:
    """A metric that needs of the cells what `kin` needs, and so has no value where it has none.

    Its value has the note of `kin` too, unless it is given its own.
    """
    if kin.status != "ok":
        return kin
    note = kin.note if note is None else note
    return attempt(kin.metric, lambda: Measurement(measure(), note=note))


def aggregates(scores: dict[str, Score]) -> dict[str, float]:
    """Benchmarker's means. They pass over an undefined metric, but a failed one makes them NaN.

    A metric is undefined for all embeddings or none, so their means stay comparable.
    """

    def mean(names: tuple[str, ...]) -> float:
        return float(np.mean([scores[n].value for n in names if scores[n].status != "undefined"]))

    bio = mean(BIO)
    if not compares_batches(scores):
        return {"Batch correction": np.nan, "Bio conservation": bio, "Total": bio}
    batch = mean(BATCH)
    total = BIO_WEIGHT * bio + (1 - BIO_WEIGHT) * batch
    return {"Batch correction": batch, "Bio conservation": bio, "Total": total}


def compares_batches(scores: dict[str, Score]) -> bool:
    """Graph connectivity never looks at the batches, so alone it is no measure of correction."""
    return any(scores[n].status != "undefined" for n in BATCH if n != "Graph connectivity")
