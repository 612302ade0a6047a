"""Selectors by dispersion, a gene's variance over its mean: two of Seurat's and two of scanpy's."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.numerics.compute import run_tasks
from bench.numerics.normalisation import Normalised
from bench.selectors.bins import equal_width_bins, standardised
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_MAD_PER_DEVIATION = 0.6744897501960817


def seurat_disp(counts: Counts) -> Scores:
    return Scores(np.nan_to_num(_log_dispersions(counts.cp10k)))


def seurat_mvp(counts: Counts) -> Scores:
    log_means, dispersions = np.log1p(counts.cp10k.means), seurat_disp(counts).values
    scaled = standardised(dispersions, equal_width_bins(log_means))
    qualifies = (log_means > 0.1) & (log_means < 8) & (scaled > 1)
    return Scores(scaled, qualifies, order_by=(dispersions,))


def scanpy_seurat(counts: Counts) -> Scores:
    return Scores(scaled_dispersions(counts.cp10k))


def scaled_dispersions(cp10k: Normalised) -> np.ndarray:
    """scanpy's `dispersions_norm`. Genes with no counts have NaN, and still widen the bins."""
    bins, dispersions = equal_width_bins(np.log1p(cp10k.means)), _log_dispersions(cp10k)
    varies = np.isfinite(dispersions)
    alone = np.bincount(bins, varies)[bins] == 1
    scaled = np.where(alone, 1, np.nan_to_num(standardised(dispersions, bins)))
    return np.where(varies, scaled, np.nan)


def cell_ranger(counts: Counts) -> Scores:
    means = counts.log_cp10k.means
    dispersions = pd.Series(counts.log_cp10k.variances / means)
    bins = np.percentile(means, np.arange(10, 105, 5)).searchsorted(means)
    excess = dispersions - dispersions.groupby(bins).transform("median")
    spread = excess.abs().groupby(bins).transform("median") / _MAD_PER_DEVIATION
    # Genes that differ by rounding alone have no spread either.
    return Scores((excess / spread).where(spread > 1e-10, 0).to_numpy())


def scanpy_seurat_by_batch(counts: Counts, *, n_genes: int, threads: int) -> Scores:
    return _by_batch(counts, scanpy_seurat, n_genes, threads)


def cell_ranger_by_batch(counts: Counts, *, n_genes: int, threads: int) -> Scores:
    return _by_batch(counts, cell_ranger, n_genes, threads)


def _log_dispersions(cp10k: Normalised) -> np.ndarray:
    """NaN for a gene that doesn't vary."""
    variances = cp10k.variances
    return np.log(np.where(variances > 0, variances, np.nan) / cp10k.means)


def _by_batch(
    counts: Counts, selector: Callable[[Counts], Scores], n_genes: int, threads: int
) -> Scores:
    """Order genes by how many batches select them (ties for last place count), then by score."""
    n_batches, by_batch = np.zeros(counts.n_genes), []
    batches = counts.by_batch
    for batch, scores in zip(batches, run_tasks(selector, batches, threads), strict=True):
        lowest = scores.values[scores.best(n_genes)].min(initial=np.inf)
        n_batches[batch.expressed] += scores.values >= lowest
        by_batch.append(batch.spread(scores.values, absent=0))
    mean_score = pd.DataFrame(np.array(by_batch)).mean().to_numpy()
    return Scores(mean_score, order_by=(n_batches, mean_score))
