"""Marker genes of the known cell types, by a rank-sum test of each against the rest."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import false_discovery_control

from bench.errors import NotApplicable
from bench.numerics.compute import kernel, run_tasks
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores


def wilcoxon(counts: Counts, *, threads: int, genes_per_label: int) -> Scores:
    assert counts.labels is not None
    labels, n_cells = counts.labels, counts.n_cells
    inside = np.bincount(labels)
    outside = n_cells - inside
    if len(inside) < 2:
        raise NotApplicable("wilcoxon compares cell types, and all cells have the same label.")

    logged = counts.log_cp10k.matrix().tocsc()

    def tally(gene: int) -> np.ndarray:
        entries = slice(*logged.indptr[gene : gene + 2])
        values, cells = logged.data[entries], logged.indices[entries]
        order = np.argsort(values)
        return _tally(values[order], labels[cells[order]], inside)

    tallies = np.stack(run_tasks(tally, range(counts.n_genes), threads), axis=1)
    z, detected, sums = tallies  # each genes × labels
    adjusted = false_discovery_control(2 * ndtr(-np.abs(z)), axis=0)
    elsewhere = sums.sum(axis=1, keepdims=True) - sums
    fold = np.log2((np.expm1(sums / inside) + 1e-9) / (np.expm1(elsewhere / outside) + 1e-9))
    marks = (
        (detected / inside > 0.1)
        & ((counts.detected[:, None] - detected) / outside < 0.8)
        & (fold > 1)
        & (adjusted <= 0.01)
    )
    fold[~marks] = np.nan
    chosen = np.zeros(counts.n_genes, bool)
    for of_label in fold.T:
        chosen[Scores(of_label).best(genes_per_label)] = True
    return Scores(np.fmax.reduce(fold, axis=1), qualifies=chosen)


@kernel
def _tally(values: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each label's z, cells and sum, from a gene's positive values in ascending order."""
    tally = np.zeros((3, len(sizes)))
    n_cells = float(sizes.sum())
    zeros = n_cells - len(values)
    ties, first = zeros**3 - zeros, 0
    for last in range(1, len(values) + 1):
        if last < len(values) and values[last] == values[first]:
            continue
        for label in labels[first:last]:
            # Ranks are relative to the zeros' shared rank, so the zeros need no visit.
            tally[0, label] += (zeros + first + last) / 2
            tally[1, label] += 1
            tally[2, label] += values[first]
        ties += float(last - first) ** 3 - (last - first)
        first = last
    untied = 1 - ties / (n_cells**3 - n_cells)
    for label, size in enumerate(sizes):
        variance = untied * size * (n_cells - size) * (n_cells + 1) / 12
        surplus = tally[0, label] - size * len(values) / 2
        tally[0, label] = surplus / np.sqrt(variance) if variance > 0 else 0
    return tally
