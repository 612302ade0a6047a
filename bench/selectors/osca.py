"""Bioconductor's workflow: batchelor's `multiBatchNorm`, then scran's `modelGeneVar` by batch."""

from itertools import combinations, product

import numpy as np
from scipy.optimize import leastsq

from bench.errors import BenchError
from bench.numerics.compute import run_tasks
from bench.numerics.normalisation import Normalised
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores
from bench.selectors.smoothing import inverse_density_weights, weighted_lowess, weighted_median

LOWEST_MEAN = 0.1
FEWEST_GENES = 4


def osca(counts: Counts, *, threads: int) -> Scores:
    batches = counts.by_batch
    scaled = [
        (batch, factor)
        for batch, factor in zip(batches, downscaling(batches, threads), strict=True)
        if batch.n_cells > 1
    ]
    if not scaled:
        raise BenchError("osca needs a batch of at least 2 cells, and every batch has one.")
    excess = np.mean(run_tasks(lambda task: _excess_variance(*task), scaled, threads), axis=0)
    return Scores(excess, qualifies=excess > 0)


def downscaling(batches: list[Counts], threads: int) -> np.ndarray:
    """The factor that brings each batch down to the coverage of the shallowest."""
    averages = run_tasks(
        lambda batch: batch.spread(batch.cp10k.means * batch.depths.mean() / 1e4, absent=0.0),
        batches,
        threads,
    )
    ratios = np.ones((len(batches), len(batches)))
    for a, b in combinations(range(len(batches)), 2):
        first, second = averages[a], averages[b]
        shares = first / first.sum() + second / second.sum()
        abundant = shares * (first.sum() + second.sum()) / 4 >= 1
        with np.errstate(divide="ignore"):
            ratio = second[abundant] / first[abundant]
            medians = (np.median(ratio), np.median(1 / ratio)) if abundant.any() else np.inf
        if not np.isfinite(medians).all():
            raise BenchError(
                f"osca can't bring a batch of {batches[a].n_cells:,} cells and one of "
                f"{batches[b].n_cells:,} to the same coverage: it needs genes with a mean count "
                "of at least 1, and most of them detected in both batches."
            )
        ratios[[a, b], [b, a]] = medians
    return ratios[:, ratios.min(axis=0).argmin()]


def _excess_variance(batch: Counts, factor: float) -> np.ndarray:
    logged = Normalised(batch.matrix, factor * batch.log2_mean.scale, 2)
    means, variances = logged.means, logged.variances
    fitted = np.flatnonzero((means >= LOWEST_MEAN) & (variances > 1e-8))
    if len(fitted) < FEWEST_GENES:
        raise BenchError(
            f"osca needs {FEWEST_GENES} genes that vary and have a mean log count of at least "
            f"{LOWEST_MEAN} in each batch, and one of {batch.n_cells:,} cells has {len(fitted)}."
        )
    fitted = fitted[np.lexsort([variances[fitted], means[fitted]])]
    return batch.spread(variances - _trend(means[fitted], variances[fitted], means), absent=0.0)


def _trend(means: np.ndarray, variances: np.ndarray, at: np.ndarray) -> np.ndarray:
    """A curve through the variances of ascending `means`, corrected by a lowess of what is left."""
    weights = inverse_density_weights(means)
    parameters = _fit_curve(means, variances, weights)
    leftover = np.log(variances / _curve(means, *parameters))
    smooth = weighted_lowess(means, leftover, weights)
    unlogging = weighted_median(np.exp(leftover - smooth), weights)
    return unlogging * _curve(at, *parameters) * np.exp(np.interp(at, means, smooth))


def _curve(means: np.ndarray, height: float, offset: float, power: float) -> np.ndarray:
    # The bound keeps the curve above zero at the steepest powers that the search tries.
    return height * means / (np.exp(np.minimum(power * np.log(means), 200)) + offset)


def _fit_curve(means: np.ndarray, variances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    lowest = slice(int(np.clip(0.1 * len(means), 1, 100)))
    slope = means[lowest] @ variances[lowest] / (means[lowest] @ means[lowest])
    grid = product(2 ** np.linspace(0, 10, 10), 2 ** np.linspace(-5, 5, 10))
    start = min(
        (np.array([slope * offset, offset, power]) for power, offset in grid),
        key=lambda parameters: np.square(variances - _curve(means, *parameters)).sum(),
    )
    # The optimiser works on the logarithms of each parameter's distance above these.
    floors = np.array([0, 0, 1])
    if (start <= floors).any():
        return start

    def residuals(logs: np.ndarray) -> np.ndarray:
        return np.sqrt(weights) * (variances - _curve(means, *(floors + np.exp(logs))))

    with np.errstate(all="ignore"):
        logs, *_, status = leastsq(residuals, np.log(start - floors), full_output=True, maxfev=2000)
        optimum = floors + np.exp(logs)
        converged = status in (1, 2, 3, 4) and np.isfinite(np.log(_curve(means, *optimum))).all()
    return optimum if converged else start
