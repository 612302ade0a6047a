"""Milo against R's edgeR, a cell-by-cell reading of its definition, and planted populations."""

import random
import shutil
import subprocess

import numba
import numpy as np
import pytest
from scipy import sparse, stats

from bench.errors import NotApplicable
from bench.metrics.atlas.milo import abundance_p_values, milo, neighbourhoods, spatial_fdr
from bench.numerics.affinities import umap_graph
from bench.numerics.neighbours import nearest_neighbours

pytestmark = pytest.mark.filterwarnings("error")

EDGER = """
if (!requireNamespace("edgeR") || !requireNamespace("statmod")) quit(status = 77)
library(edgeR)
for (file in commandArgs(TRUE)) {
  rows <- as.matrix(read.table(file))
  design <- model.matrix(~ rows[1, ])
  counts <- estimateDisp(calcNormFactors(DGEList(rows[-1, ])), design)
  test <- glmQLFTest(glmQLFit(counts, design, robust = TRUE), coef = 2)
  writeLines(format(test$table$PValue, digits = 15), file)
}
"""

APART, HIDDEN = 3, 4


def atlas(seed=0):
    """Three shared labels, and two that only the query has: one apart, one spread among them."""
    rng = np.random.default_rng(seed)
    batches = np.repeat(np.arange(8), 300)
    is_query = batches >= 5
    labels = rng.integers(3, size=len(batches))
    points = rng.normal(size=(len(batches), 4))
    unseen = is_query & (rng.random(len(batches)) < 0.2)
    labels[unseen] = APART
    points[:, 0] += 20 * labels
    hidden = is_query & ~unseen & (rng.random(len(batches)) < 0.15)
    labels[hidden] = HIDDEN
    return points, batches, is_query, labels, unseen | hidden


def searched_milo(points, *cells, **options):
    return milo(points, nearest_neighbours(points, 50), *cells, **options)


def counts_of(points, batches):
    neighbours = nearest_neighbours(points, 5 * (batches.max() + 1))
    index_cells, counts = neighbourhoods(points, umap_graph(neighbours), batches)
    return counts, neighbours.distances[index_cells, -1]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_p_values_and_calls_are_edgers(pancreas, tmp_path):
    # The two mice, each cut in three: real counts, with zeros where the mice don't mix.
    thirds = 3 * pancreas.obs["batch"].cat.codes.to_numpy(int) + np.arange(pancreas.n_obs) % 3
    real = counts_of(pancreas.obsm["X_pca"], thirds)
    cases = [(*real, np.arange(6) >= 3), (*real, np.arange(6) == 5)]
    cases.append((*counts_of(*atlas()[:2]), np.arange(8) >= 5))
    files = [tmp_path / f"{number}.txt" for number in range(len(cases))]
    for file, (counts, _, in_query) in zip(files, cases, strict=True):
        np.savetxt(file, np.vstack([in_query, counts]), fmt="%d")
    r = subprocess.run(["Rscript", "-", *files], input=EDGER, capture_output=True, text=True)
    if r.returncode == 77:
        pytest.skip("needs the R packages edgeR and statmod")
    assert r.returncode == 0, r.stderr

    calls = []
    for file, (counts, radii, in_query) in zip(files, cases, strict=True):
        ours, theirs = abundance_p_values(counts, in_query), np.loadtxt(file)
        np.testing.assert_allclose(ours, theirs, rtol=1e-4)
        calls.extend(called := spatial_fdr(theirs, radii) < 0.1)
        assert np.array_equal(spatial_fdr(ours, radii) < 0.1, called)
    assert 0 < np.mean(calls) < 1


def test_population_that_lies_apart_is_found_and_one_that_is_hidden_is_not():
    result = searched_milo(*atlas())
    assert np.isnan(result.per_label[:APART]).all()
    assert result.per_label[APART] > 0.95 and result.per_label[HIDDEN] < 0.1
    assert result.value == result.per_label[APART:].mean()


def test_unseen_label_with_no_index_cell_scores_zero():
    points, batches, is_query, labels, _ = atlas()
    points[-1], labels[-1] = 1000, 7
    result = searched_milo(points, batches, is_query, labels, labels == 7)
    assert result.value == result.per_label[7] == 0


def test_threads_batch_codes_and_scale_change_nothing():
    points, batches, *rest = atlas(seed=1)
    numba_threads = numba.get_num_threads()
    expected = searched_milo(points, batches, *rest).per_label
    found = searched_milo(points * 1024, 20 - 2 * batches, *rest, threads=3).per_label
    np.testing.assert_array_equal(found, expected)
    assert numba.get_num_threads() == numba_threads


def test_without_a_third_batch_or_an_unseen_label_there_is_no_test():
    points, batches, is_query, labels, unseen = atlas()
    with pytest.raises(NotApplicable, match="The reference has 1 and the query 1"):
        searched_milo(points, is_query.astype(int), is_query, labels, unseen)
    with pytest.raises(NotApplicable, match="no unseen"):
        searched_milo(points, batches, is_query, labels, np.zeros_like(unseen))


def test_identical_neighbourhoods_give_no_test():
    with pytest.raises(NotApplicable, match="alike"):
        abundance_p_values(np.ones((3, 3)), np.arange(3) == 2)


def test_batch_that_is_in_no_neighbourhood_is_left_out():
    counts, _ = counts_of(*atlas()[:2])
    in_query = np.arange(8) >= 5
    padded = abundance_p_values(np.pad(counts, [(0, 0), (0, 1)]), np.append(in_query, True))
    np.testing.assert_array_equal(padded, abundance_p_values(counts, in_query))


def test_neighbourhoods_are_those_of_a_loop_over_cells():
    points, batches = (values[::4] for values in atlas()[:2])
    graph = umap_graph(nearest_neighbours(points, 12))
    adjacent = [np.flatnonzero(row) for row in graph.toarray()]
    expected = {
        cells[np.linalg.norm(points[cells] - np.median(points[cells], axis=0), axis=1).argmin()]
        for cells in adjacent
    }
    index_cells, counts = neighbourhoods(points, graph, batches)
    assert list(index_cells) == sorted(expected)
    for cell, row in zip(index_cells, counts, strict=True):
        assert list(row) == list(np.bincount(batches[adjacent[cell]], minlength=8))


def test_of_many_cells_20000_are_sampled():
    cells = np.arange(25_000)
    partners = sparse.csr_array((np.ones(len(cells)), (cells, cells ^ 1)))
    index_cells, _ = neighbourhoods(cells[:, None], partners, cells % 3)
    assert set(index_cells ^ 1) == set(random.Random(1).sample(range(25_000), 20_000))


def test_fdr_with_equal_radii_is_benjamini_and_hochbergs():
    p_values = np.random.default_rng(0).random(200) ** 3
    expected = stats.false_discovery_control(p_values)
    np.testing.assert_allclose(spatial_fdr(p_values, np.full(200, 0.3)), expected)


def test_neighbourhood_of_no_radius_has_no_weight():
    p_values = np.array([0.001, 0.02, 0.5])
    np.testing.assert_allclose(spatial_fdr(p_values, np.array([0, 1, 1])), [0.04, 0.04, 0.5])
    assert list(spatial_fdr(p_values, np.zeros(3))) == [1, 1, 1]
