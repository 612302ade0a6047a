"""DUBStepR: order well-correlated genes, and keep as many as pack the cells most densely."""

import numpy as np

from bench.errors import BenchError
from bench.numerics.compute import kernel, run_tasks
from bench.numerics.correlations import summarise_correlations
from bench.numerics.neighbours import nearest_neighbours
from bench.numerics.pca import Standardised, leading_eigenvectors
from bench.selectors.bins import equal_width_bins, standardised
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_MOST_SEEDS = 29
_SIZE_STEP = 25
_NEIGHBOURS = 10
# Past this many cells, the mean distance to neighbours is that of a sample of them.
_MOST_CELLS, _SAMPLED_CELLS = 20_000, 2_500


def dubstepr(counts: Counts, *, threads: int) -> Scores:
    """Scores are standardised correlation ranges, but genes are taken in an order of their own."""
    scores = _range_scores(counts, threads)
    candidates = np.flatnonzero(scores > 0.7)
    if len(candidates) < 2:
        raise BenchError(
            "dubstepr needs at least 2 genes that are more correlated than others of their "
            f"expression level, and found {len(candidates)} among {counts.n_genes:,}."
        )
    [(order, seeds)] = run_tasks(lambda genes: _ordered(counts, genes), [candidates], 1)
    sizes = np.arange(seeds, len(order) + 1, _SIZE_STEP)
    best = sizes[density_indices(counts, order, sizes, threads).argmin()]
    places = np.full(counts.n_genes, np.nan)
    places[order] = np.arange(len(order))
    return Scores(scores, ~np.isnan(places), order_by=(-places,), own_size=int(best))


def _range_scores(counts: Counts, threads: int) -> np.ndarray:
    symbols = counts.genes["symbol"].astype(str)
    excluded = symbols.str.match("MT-|RPS|RPL|(?i:ERCC-)").to_numpy(bool)
    kept = ~excluded & (counts.detected > 0.05 * counts.n_cells) & (counts.log_cp10k.variances > 0)
    genes, scores = np.flatnonzero(kept), np.full(counts.n_genes, np.nan)
    if len(genes) >= 3:
        ranges = _correlation_ranges(counts, genes, threads)
        bins = equal_width_bins(counts.log_cp10k.means[genes], min(20, len(genes) - 1))
        # As in the original, the j-th largest range falls in the bin of the j-th gene.
        falling = np.argsort(-ranges, kind="stable")
        scores[genes[falling]] = np.nan_to_num(standardised(np.log1p(ranges[falling]), bins))
    return scores


def _correlation_ranges(counts: Counts, genes: np.ndarray, threads: int) -> np.ndarray:
    """Each gene's second largest correlation with another, less three quarters of its smallest."""

    rarest_first = np.argsort(counts.detected[genes], kind="stable")
    columns = counts.log_cp10k.matrix()[:, genes[rarest_first]].tocsc()
    extremes = np.array(summarise_correlations(columns, _extremes, threads))
    second = np.sort(extremes[:, 1:].reshape(-1, len(genes)), axis=0)[-2]
    return (second - 0.75 * extremes[:, 0].min(axis=0))[np.argsort(rarest_first)]


@kernel
def _extremes(first: int, block: np.ndarray) -> np.ndarray:
    """Every gene's smallest, second largest and largest correlation within one block."""
    found = np.full((3, first + block.shape[1]), -1.0)
    smallest, second, largest = found[0], found[1], found[2]
    smallest[:] = 1
    for row in range(len(block)):
        for column in range(row + 1, block.shape[1]):
            value = block[row, column]
            for gene in (first + row, first + column):
                smallest[gene] = min(smallest[gene], value)
                second[gene] = max(second[gene], min(largest[gene], value))
                largest[gene] = max(largest[gene], value)
    return found


def _ordered(counts: Counts, genes: np.ndarray) -> tuple[np.ndarray, int]:
    """The genes in DUBStepR's order, and how many of the first are seed genes.

    After the seeds, the next gene is always the one most correlated with any gene before it.
    """
    lower = Standardised(counts.log_cp10k.matrix()[:, genes], scale=True).gram()
    correlations = (lower + np.tril(lower, -1).T) / np.float64(counts.n_cells - 1)
    seeds = _seeds(correlations)
    order, closeness = list(seeds), correlations[seeds].max(axis=0)
    closeness[seeds] = np.nan
    while len(order) < len(genes):
        order.append(gene := int(np.nanargmax(closeness)))
        closeness = np.maximum(closeness, correlations[gene])
        closeness[gene] = np.nan
    return genes[order], len(seeds)


def _seeds(correlations: np.ndarray) -> list[int]:
    """Stepwise regression: take the gene that explains most, until the gains level off."""
    centred = correlations - correlations.mean(axis=0)
    products = centred.T @ centred
    picked: list[int] = []
    gains = [np.sqrt(products.trace())]
    spent = 1e-10 * products.trace()
    while len(picked) < _MOST_SEEDS and (left := products.diagonal() > spent).any():
        squares = np.einsum("ij,ij->i", products, products)
        explained = squares / np.where(left, products.diagonal(), np.inf)
        picked.append(gene := int(explained.argmax()))
        gains.append(np.sqrt(explained[gene]))
        products -= np.outer(products[gene], products[gene] / products[gene, gene])
    if not picked:  # The genes are copies of one another.
        return [0]
    curve = np.log(np.pad(gains, (0, 100 - len(gains)), mode="edge"))
    elbow = 2 + np.abs(curve - np.linspace(curve[0], curve[-1], 100))[1:-1].argmax()
    return picked[:elbow]


def density_indices(
    counts: Counts, order: np.ndarray, sizes: np.ndarray, threads: int
) -> np.ndarray:
    """For each size, how far cells are from their neighbours in a PCA of that many genes."""
    table = Standardised(counts.log_cp10k.matrix()[:, order], scale=True, cap=10)
    # The Gram matrix of the first genes is a corner of this one, so it serves every size.
    [gram] = run_tasks(Standardised.gram, [table], 1)

    def index(size: int) -> float:
        loadings = leading_eigenvectors(gram[:size, :size], max(min(20, size - 1), 1))
        points = table.times(np.pad(loadings, [(0, len(order) - size), (0, 0)]))
        return _mean_distance(points) / np.sqrt(np.square(points).sum() / (len(points) - 1))

    return np.array(run_tasks(index, sizes, threads))


def _mean_distance(points: np.ndarray) -> float:
    if len(points) <= _MOST_CELLS:
        return nearest_neighbours(points, _NEIGHBOURS + 1).distances[:, 1:].mean()
    sample = np.random.default_rng(0).choice(len(points), _SAMPLED_CELLS, replace=False)
    norms = np.square(points).sum(axis=1, keepdims=True)
    others = np.hstack([-2 * points, norms], dtype=np.float32)
    nearest = []
    for cells in np.array_split(sample, 50):
        partial = np.hstack([points[cells], np.ones((len(cells), 1))], dtype=np.float32) @ others.T
        partial[np.arange(len(cells)), cells] = np.inf
        partial.partition(_NEIGHBOURS - 1)
        nearest.append(partial[:, :_NEIGHBOURS] + norms[cells])
    return np.sqrt(np.maximum(np.vstack(nearest), 0)).mean()
