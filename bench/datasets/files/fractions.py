"""Whether a matrix with fractions holds estimated counts, or normalised values.

Aligners such as alevin share a read among genes, which leaves most counts whole. Ambient-RNA
corrections such as SoupX take a little off each count. Normalising moves values anywhere.
"""

import numpy as np
from scipy import sparse

from bench.datasets.counts import Matrix, canonical, why_not_counts

_NOISE = 1e-3
"""What arithmetic, such as undoing a logarithm, may add to a whole number."""
_SAMPLED_CELLS = 2000
_LARGEST_LOG = 20
"""Of counts per million, in base 2."""


def whole_counts(matrix: Matrix, *, called_counts: bool = False) -> tuple[sparse.csr_matrix, int]:
    """The counts, and how many had to be rounded. Raises `NotCounts` for other values.

    A matrix that its owner `called_counts` is believed, unless it is plainly normalised.
    """
    if (fault := why_not_counts(matrix)) is None:
        return canonical(matrix), 0
    if not -_NOISE < matrix.min() <= matrix.max() < np.inf or not matrix.max():
        raise NotCounts(fault)
    estimates = canonical(matrix)
    if not _are_estimates(_sample(estimates), called_counts):
        raise NotCounts(fault)
    counts = estimates.copy()
    np.rint(counts.data, out=counts.data)
    changed = int(np.count_nonzero(counts.data != estimates.data))
    return canonical(counts), changed


class NotCounts(Exception):
    """Its message completes a sentence about the matrix, such as "X has negative values"."""


def _sample(matrix: sparse.csr_matrix) -> sparse.csr_matrix:
    """Cells that have values, evenly spread by their totals so that their order has no say."""
    totals = np.asarray(matrix.sum(axis=1)).ravel()
    rows = np.argsort(totals)[np.count_nonzero(totals <= 0) :]
    return matrix[rows[:: max(1, len(rows) // _SAMPLED_CELLS)]].astype(float)


def _are_estimates(cells: sparse.csr_matrix, called_counts: bool) -> bool:
    values = cells.data
    if not np.rint(values).any():
        return False
    is_whole = np.isclose(values, np.rint(values), rtol=1e-5, atol=_NOISE)
    if is_whole.all():
        return True
    if _have_one_total(cells):
        return False
    if is_whole.mean() > 0.5:
        return not _are_logs_or_roots(values[~is_whole])
    if _are_just_below_whole(values):
        return True
    return called_counts and values.max() > _LARGEST_LOG and not _repeat_within_cells(cells)


def _have_one_total(cells: sparse.csr_matrix) -> bool:
    """As they are, or with a logarithm undone: the mark of CPM, TPM and scanpy's recipe."""
    versions = [cells]
    if cells.max() <= _LARGEST_LOG:
        versions += [(cells * np.log(base)).expm1() for base in (np.e, 2, 10)]
    totals = (np.asarray(version.sum(axis=1)) for version in versions)
    return any(np.mean(abs(each / np.median(each) - 1) < 0.01) > 0.9 for each in totals)


def _are_logs_or_roots(fractions: np.ndarray) -> bool:
    """log2(1 + x) and square roots leave ones whole, but have telltale values between 1 and 2."""
    small = fractions[(fractions > 1) & (fractions < 2), None]
    telltale = abs(small - [np.log2(3), np.sqrt(2), np.sqrt(3)]) < 0.02
    return bool(len(small) and telltale.any(axis=1).all())


def _are_just_below_whole(values: np.ndarray) -> bool:
    """Whether the values up to 1, and those from 1 to 2, crowd at the top of their range."""
    ones = values[values <= 1 + _NOISE]
    twos = values[(values > 1 + _NOISE) & (values <= 2 + _NOISE)]
    if not 2 * len(ones) > len(twos) > 0:
        return False
    return bool(np.median(ones) > 0.7 and np.mean(twos > 1.6) > 0.6)


def _repeat_within_cells(cells: sparse.csr_matrix) -> bool:
    """Dividing by a size factor leaves equal counts of one cell equal. A correction doesn't."""
    distinct = sum(len(np.unique(row)) for row in np.split(cells.data, cells.indptr[1:-1]))
    return 2 * distinct < cells.nnz
