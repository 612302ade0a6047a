"""The label audit, of a contributed embedding or of a user's own."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.contributions.audit import Tally, evidence
from bench.datasets.cells import groups_of
from bench.datasets.files.layers import find_counts
from bench.datasets.form import SINGLE_BATCH
from bench.embedders.catalog import method_card
from bench.errors import BenchError
from bench.metrics.embedding.hard_cells import hard_and_easy, plain_components, right_by_vote
from bench.tracks.embedding.embed import embed

# The quick methods that need no extra, so that every installation has the same judges.
JUDGES = ("pca", "pearson-pca", "harmony")

# A user's other embeddings may all be poor, so an honest one can put many of their errors right.
HONEST_SHARE_AMONG_PEERS = 0.8
_MOST_HARD_AMONG_PEERS = 0.25
_MOST_CELLS, _FEWEST_CELLS = 5_000, 100
_USUAL_PCA = "X_pca"


class Panel:
    """Judges that never saw the labels, and the cells that they agree on."""

    def __init__(self, judges: Iterable[np.ndarray], labels: pd.Series, threads: int) -> None:
        self._labels, self._threads = pd.factorize(labels)[0], threads
        self.hard, self._easy = hard_and_easy(judges, self._labels, threads=threads)

    def tally(self, embedding: np.ndarray, rows: np.ndarray | slice = slice(None)) -> Tally:
        """`rows` are the cells that the embedding holds, if not all."""
        right = right_by_vote(embedding, self._labels[rows], threads=self._threads)
        on_hard, on_easy = right[self.hard[rows]], right[self._easy[rows]]
        noise = 1 - on_easy.mean() if len(on_easy) else 1
        return Tally(hard=len(on_hard), right=int(on_hard.sum()), lucky=round(noise * len(on_hard)))


def panel_of(dataset: AnnData, threads: int, *, without: str | None = None) -> Panel:
    """For one of the board's datasets. The judges' embeddings are kept in the cache."""
    cards = [method_card(judge) for judge in JUDGES if judge != without]
    built_in = [embed(card, dataset, threads).embedding.values for card in cards]
    return Panel([*plain_components(dataset.X), *built_in], dataset.obs["label"], threads)


def label_warnings(
    adata: AnnData,
    embeddings: Mapping[str, np.ndarray],
    *,
    label: str,
    batch: str | Sequence[str] | None,
    threads: int,
) -> dict[str, str]:
    """A warning for each of a user's embeddings that seems to have seen the labels.

    Their rows are in `adata`'s order. A sample of the cells is judged, and nothing is cached.
    """
    batches = groups_of(adata.obs, batch) if batch else SINGLE_BATCH
    obs = pd.DataFrame({"label": groups_of(adata.obs, label), "batch": batches})
    rows = np.flatnonzero((obs != "").all(axis=1))
    rows = rows[np.argsort(np.asarray(adata.obs_names[rows], dtype=str), kind="stable")]
    rows = np.random.default_rng(0).permutation(rows)[:_MOST_CELLS]
    points = {name: _dense_rows(values, rows) for name, values in embeddings.items()}
    finite = np.all([np.isfinite(each).all(axis=1) for each in points.values()], axis=0)
    if finite.sum() < _FEWEST_CELLS:
        return {}
    rows, points = rows[finite], {name: each[finite] for name, each in points.items()}
    obs = obs.iloc[rows].rename(index=str)
    try:
        counts = find_counts(adata[rows]).counts
    except BenchError:
        usual = _dense_rows(adata.obsm[_USUAL_PCA], rows) if _USUAL_PCA in adata.obsm else None
        found = _judged_by_peers(points, usual, obs["label"], threads)
    else:
        found = _judged_on_counts(points, AnnData(counts, obs=obs.astype("category")), threads)
    return {
        name: f"{name} seems to have seen the labels in {label!r}, or they were made from its "
        f"clusters. Either way, its scores flatter it. {reason}"
        for name, reason in found
    }


def _judged_on_counts(
    suspects: Mapping[str, np.ndarray], cells: AnnData, threads: int
) -> Iterator[tuple[str, str]]:
    judges, labels = plain_components(cells.X), cells.obs["label"]
    # These two take a moment, and clear most honest embeddings before the others have to run.
    panel = Panel(judges, labels, threads)
    if suspects := {name: each for name, each in suspects.items() if panel.tally(each).beats()}:
        with warnings.catch_warnings(action="ignore"):
            for card in map(method_card, JUDGES):
                judges.append(embed(card, cells, threads, cached=False).embedding.values)
        panel = Panel(judges, labels, threads)
    for name, points in suspects.items():
        if (tally := panel.tally(points)).beats():
            yield name, evidence(tally)


def _judged_by_peers(
    suspects: Mapping[str, np.ndarray], pca: np.ndarray | None, labels: pd.Series, threads: int
) -> Iterator[tuple[str, str]]:
    """With no counts, the judges are the user's PCA, or else two or more of the others."""
    for name, points in suspects.items():
        judges = [each for each in suspects.values() if not np.array_equal(each, points)]
        if pca is not None and np.isfinite(pca).all() and not np.array_equal(pca, points):
            judges.append(pca)
        elif len(judges) < 2:
            continue
        panel = Panel(judges, labels, threads)
        tally = panel.tally(points)
        if tally.beats(HONEST_SHARE_AMONG_PEERS) and panel.hard.mean() <= _MOST_HARD_AMONG_PEERS:
            reason = (
                f"It gets right {tally}. With no counts, the judges were your other embeddings."
            )
            yield name, reason


def _dense_rows(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    if sparse.issparse(values):
        return sparse.csr_array(values)[rows].toarray()
    return np.asarray(values)[rows].astype(float).reshape(len(rows), -1)
