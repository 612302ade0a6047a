"""Our Leiden and Louvain beside igraph's, and on graphs whose answer is known."""

import random

import igraph
import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from bench.numerics.affinities import umap_graph
from bench.numerics.leiden import leiden, louvain
from bench.numerics.neighbours import nearest_neighbours

SEEDS = range(12)
both = pytest.mark.parametrize("cluster", [leiden, louvain])


@pytest.fixture(scope="module")
def graph():
    """Overlapping groups, so that seeds disagree."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(8, 6))[rng.integers(8, size=800)] + rng.normal(size=(800, 6))
    return umap_graph(nearest_neighbours(points, 15))


@pytest.fixture(scope="module")
def theirs(graph):
    """The same graph in igraph, with the weights of scanpy's doubled edges."""
    edges = sparse.triu(graph, format="coo")
    pairs = np.column_stack([edges.row, edges.col]).tolist()
    igraph.set_random_number_generator(random.Random(0))
    yield igraph.Graph(graph.shape[0], pairs, edge_attrs={"weight": (2 * edges.data).tolist()})
    igraph.set_random_number_generator(random)


def quality(theirs, clusterings, resolution):
    """Modularity and number of clusters, a row for each clustering."""
    return np.array(
        [(theirs.modularity(each, "weight", resolution), max(each) + 1) for each in clusterings]
    )


def standard_scores(ours, expected):
    noise = np.sqrt((ours.var(axis=0) + expected.var(axis=0)) / len(ours))
    return (ours.mean(axis=0) - expected.mean(axis=0)) / (noise + 1e-9)


@pytest.mark.parametrize("resolution", [0.3, 1, 3])
@pytest.mark.parametrize("iterations", [1, 2, None])
def test_leiden_is_igraphs_within_seed_noise(graph, theirs, resolution, iterations):
    found = leiden(graph, [(seed, resolution) for seed in SEEDS], iterations=iterations)
    expected = [
        theirs.community_leiden(
            "modularity", "weight", resolution=resolution, n_iterations=iterations or -1
        ).membership
        for _ in SEEDS
    ]
    gaps = standard_scores(*(quality(theirs, x, resolution) for x in (found.values(), expected)))
    assert np.abs(gaps).max() < 3.5


@pytest.mark.parametrize("resolution", [0.3, 1, 3])
def test_one_iteration_of_louvain_is_igraphs_within_seed_noise(graph, theirs, resolution):
    runs = [(seed, resolution) for seed in SEEDS]
    once, iterated = (
        quality(theirs, louvain(graph, runs, iterations=count).values(), resolution)
        for count in (1, 10)
    )
    expected = [theirs.community_multilevel("weight", resolution=resolution) for _ in SEEDS]
    expected = quality(theirs, [each.membership for each in expected], resolution)
    assert np.abs(standard_scores(once, expected)).max() < 3.5
    assert (iterated[:, 0] > once[:, 0]).all()


def test_leidens_clusters_are_connected(graph):
    edges = graph.tocoo()
    for clusters in leiden(graph, [(0, step / 2) for step in range(1, 30)]).values():
        within = clusters[edges.row] == clusters[edges.col]
        inner = sparse.coo_array((edges.data[within], (edges.row[within], edges.col[within])))
        assert connected_components(inner)[0] == len(set(clusters)) == clusters.max() + 1


@both
@pytest.mark.parametrize("resolution", [0.5, 4])
def test_after_convergence_no_move_and_no_merger_helps(graph, cluster, resolution):
    clusters = cluster(graph, [(0, resolution)], iterations=None)[0, resolution]
    strengths, members = graph.sum(axis=1), np.eye(clusters.max() + 1)[clusters]
    surplus = graph.toarray() - resolution * np.outer(strengths, strengths) / strengths.sum()
    np.fill_diagonal(surplus, 0)
    gains = surplus @ members
    assert (gains[members > 0] >= gains.max(axis=1).clip(0) - 1e-5).all()
    assert np.triu(members.T @ gains, 1).max() < 1e-5


@both
def test_planted_groups_are_found(cluster):
    rng, groups = np.random.default_rng(0), np.arange(300) % 6
    linked = np.triu(rng.random((300, 300)) < np.where(groups == groups[:, None], 0.4, 0.02), 1)
    for clusters in cluster(sparse.csr_array(linked | linked.T), [(0, 1), (1, 1)]).values():
        np.testing.assert_array_equal(clusters == clusters[:, None], groups == groups[:, None])


@both
def test_a_run_depends_on_nothing_else(graph, cluster):
    runs = [(seed, resolution) for seed in (0, 1) for resolution in (1.0, 2.0)]
    found = cluster(graph, runs, threads=3)
    np.testing.assert_equal(found, {run: cluster(graph, [run])[run] for run in runs})
    assert (found[0, 2.0] != found[1, 2.0]).any()
    with_loops = graph + sparse.eye_array(graph.shape[0], format="csr")
    np.testing.assert_equal(cluster(with_loops, runs), found)


@both
def test_cells_without_edges_stay_alone(cluster):
    assert cluster(sparse.csr_array((3, 3)), [(0, 1)])[0, 1].tolist() == [0, 1, 2]
    one_edge = sparse.csr_array(([1.0, 1.0], ([1, 3], [3, 1])), shape=(4, 4))
    assert cluster(one_edge, [(0, 1)])[0, 1].tolist() == [0, 1, 2, 1]
