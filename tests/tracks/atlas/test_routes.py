import numpy as np
import pytest

from bench.embedders.routes import symphony
from bench.embedders.routes.catalog import route_card, route_cards
from bench.metrics.atlas.catalog import METRICS
from bench.selectors.catalog import selector_card
from bench.tracks.atlas.mapping import Integration
from bench.tracks.atlas.scoring import SplitDataset


@pytest.fixture(params=route_cards())
def route(request, monkeypatch):
    card = route_card(request.param)
    if card.extra:
        pytest.importorskip("scvi")
        from bench.embedders.routes import arches

        monkeypatch.setattr(arches, "MOST_EPOCHS", 30)
        monkeypatch.setattr(arches, "SCANVI_EPOCHS", 2)
        monkeypatch.setattr(arches, "DRAWS", 5)
        monkeypatch.setattr(arches, "QUERY_EPOCHS", dict.fromkeys(arches.QUERY_EPOCHS, 2))
    return card


@pytest.fixture
def use_empty_cache(monkeypatch, tmp_path_factory):
    """Otherwise a second fit would only be the first one, read back."""
    return lambda: monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))


def with_other_query(dataset, split, *, counts):
    """The query's labels shuffled, and if `counts`, fewer cells, with other counts."""
    rng = np.random.default_rng(1)
    changed = dataset.copy()
    rows = np.flatnonzero(changed.obs["batch"].isin(split.query_batches))
    changed.obs.loc[changed.obs_names[rows], "label"] = rng.permutation(
        changed.obs["label"].iloc[rows]
    )
    if not counts:
        return changed
    values = changed.X.toarray()
    values[rows] = rng.poisson(rng.gamma(1, 20, changed.n_vars), (len(rows), changed.n_vars))
    changed.X = type(dataset.X)(values)
    return changed[np.delete(np.arange(changed.n_obs), rows[::7])].copy()


@pytest.mark.parametrize("selector", ["seurat-vst", "scanpy-cell-ranger-batch", "wilcoxon"])
def test_nothing_from_the_query_reaches_selection(small, split, selector):
    first, second = (
        SplitDataset(dataset, split).selections.select(selector_card(selector))
        for dataset in (small, with_other_query(small, split, counts=True))
    )
    assert first["selected"].any() and first.equals(second)


def test_nothing_from_the_query_reaches_training_nor_its_labels_mapping(
    small, split, route, use_empty_cache
):
    def fit(dataset):
        use_empty_cache()
        parts = SplitDataset(dataset, split)
        atlas = Integration(route, parts.reference, np.arange(400) < 150, seed=1, threads=1)
        return atlas.mapped(parts.query).embedding, atlas.integrated().embedding

    query, reference = fit(small)
    _, beside_other_query = fit(with_other_query(small, split, counts=True))
    under_other_labels, _ = fit(with_other_query(small, split, counts=False))
    np.testing.assert_equal(beside_other_query.values, reference.values)
    np.testing.assert_equal(beside_other_query.state, reference.state)
    np.testing.assert_equal(under_other_labels.values, query.values)


def test_marker_genes_beat_noise(small, split, route):
    dataset, genes = SplitDataset(small, split), np.arange(400)
    markers, noise = (
        dataset.score_genes(selected, route, seeds=[1]).tables["scores"].set_index("metric")
        for selected in (genes < 100, genes >= 300)
    )
    assert markers["value"]["F1-micro"] > 0.95 and noise["value"]["F1-micro"] < 0.6


def test_all_metrics_include_reconstruction_where_there_is_a_model(small, split, route):
    outcome = SplitDataset(small, split).score_genes(
        np.arange(400) < 100, route, seeds=[1], all_metrics=True
    )
    scores = outcome.tables["scores"].set_index("metric")
    assert list(scores.index) == list(METRICS) and outcome.status == "ok"
    if route.reconstruct:
        assert 0.8 < scores["value"]["Reconstruction"] < 1
    else:
        assert scores["status"]["Reconstruction"] == "undefined"


def test_symphony_corrects_a_query_as_symphonypy_does():
    theirs = pytest.importorskip("symphonypy._utils")
    rng = np.random.default_rng(0)
    points, batches = rng.normal(size=(90, 30)), rng.integers(3, size=90)
    sizes, sums = rng.uniform(5, 40, 8), rng.normal(size=(8, 30)) * 20
    centres = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    memberships = theirs._assign_clusters(points, 0.1, centres, 8)
    design = np.vstack([np.ones(90), np.eye(3)[batches].T])
    expected = theirs._correct_query(points, design, memberships, sizes, sums, np.eye(4))
    np.testing.assert_allclose(symphony.correct(points, batches, sizes, sums), expected, atol=1e-5)
