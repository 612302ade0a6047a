"""`bench.compare`, on real embeddings and on awkward data."""

import pickle
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

import bench
from bench.errors import BenchError
from bench.tracks.embedding.cells import arrange
from bench.tracks.embedding.comparison import halves

COLUMNS = {"label": "type", "batch": "donor"}
QUICK = {"repeats": 5, "controls": False}


def cells(n=120):
    random, types = np.random.default_rng(0), np.arange(n) % 3
    counts = random.poisson(random.lognormal(1.2, 0.6, (3, 80))[types])
    obs = {"type": np.array(list("ABC"))[types], "donor": np.array(list("pq"))[np.arange(n) % 2]}
    noise = random.normal(size=(n, 4))
    return AnnData(
        sparse.csr_matrix(counts, dtype=np.float32),
        pd.DataFrame(obs, [f"c{row}" for row in range(n)], dtype=object),
        pd.DataFrame(index=[f"g{column}" for column in range(80)]),
        obsm={"good": noise + 8 * np.eye(4)[types], "noise": noise},
    )


def first_genes(counts):
    return counts.X[:, :10].toarray()


@pytest.fixture(scope="module")
def result():
    return bench.compare(cells(), **COLUMNS)


@pytest.mark.parametrize("seed", range(2))
def test_real_jittered_copies_tie_and_one_with_misplaced_cells_is_found(pancreas, seed):
    """`benchmarks/verdicts.py` in small."""
    adata, random = pancreas[seed::4, ::10].copy(), np.random.default_rng(seed)
    pca = np.array(adata.obsm["X_pca"])
    copies = {name: random.normal(pca, 0.01 * pca.std(axis=0)) for name in [*"abcd", "damaged"]}
    moved = random.choice(len(pca), len(pca) // 5, replace=False)
    copies["damaged"][moved] = copies["damaged"][np.roll(moved, 1)]
    result = bench.compare(adata, copies, label="label", batch="batch", controls=False)
    assert sorted(result.best) == list("abcd") and not result.warnings
    assert "They all beat damaged, by keeping cell types apart" in result.sentence


def test_scores_and_ranks_are_those_of_score_and_rank(result):
    scores = bench.score(cells(), **COLUMNS)
    pd.testing.assert_frame_equal(result.scores, scores)
    ranks = bench.rank(scores).drop(columns="dataset")
    pd.testing.assert_frame_equal(result.standings[ranks.columns], ranks, check_dtype=False)
    assert result.best == ["good"] and str(result).startswith("good is best. It beats noise")
    assert result.label_scores.groupby("method")["label"].nunique().tolist() == [3, 3]


def test_the_controls_keep_the_winners_biology_or_none(result):
    controls = result.controls.pivot(index="method", columns="metric", values="value")
    best = result.scores.query("method == 'good'").set_index("metric")["value"]
    assert controls.at["control-shuffled", "ASW"] == pytest.approx(best["ASW"])
    assert abs(controls.at["control-random", "ARI"]) < 0.1


def test_a_notebook_shows_the_figure_and_a_result_can_be_pickled(result):
    assert result._repr_html_().startswith('<img src="data:image/png;base64,iVBOR')
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_neither_threads_nor_the_order_of_cells_or_methods_changes_the_standings(result):
    shuffled = cells()[np.random.default_rng(1).permutation(120)]
    again = bench.compare(shuffled, ["noise", "good"], **COLUMNS, threads=1, controls=False)
    pd.testing.assert_frame_equal(again.standings, result.standings)


def test_methods_are_run_without_the_labels_and_one_that_raises_fails_alone(capfd):
    adata, seen = cells(), []
    adata.obs.loc[["c5", "c9"], "type"] = None
    adata.X = sparse.csr_matrix(adata.X.toarray() * (np.arange(120) != 7)[:, None])
    before = pickle.dumps(adata)

    def mine(counts):
        seen.append((list(counts.obs), list(counts.obsm)))
        return first_genes(counts)

    def broken(counts):
        raise RuntimeError("no GPU")

    methods = [broken, "good", ("pca", {"n_components": 5}), mine]
    result = bench.compare(adata, methods, **COLUMNS, **QUICK)
    assert seen == [(["batch"], [])] and pickle.dumps(adata) == before
    assert list(result.embeddings) == ["good", "pca (n_components=5)", "mine"]
    counted = np.arange(120) != 7
    assert np.array_equal(result.embeddings["mine"][counted], first_genes(adata)[counted])
    assert result.standings["status"].tolist() == ["ranked"] * 3 + ["failed"]
    assert result.verdict.tested and "broken failed" in str(result) and "no GPU" in str(result)
    assert "3 cells with no label" in str(result) and capfd.readouterr() == ("", "")


@pytest.mark.parametrize("wrong", [np.ones((3, 2)), np.full((120, 2), np.nan), None, "text"])
def test_a_function_that_returns_no_embedding_fails_alone(wrong):
    result = bench.compare(cells(), {"bad": lambda _: wrong, "good": "good"}, **COLUMNS, **QUICK)
    assert result.standings["status"].tolist() == ["ranked", "failed"]
    assert result.sentence == "Only good is ranked, so there is nothing to compare."


def test_with_nothing_to_rank_there_is_still_a_result():
    result = bench.compare(cells(), lambda counts: 1 / 0, **COLUMNS)
    assert result.best == [] and "No method is ranked" in str(result) and result._repr_png_()


def test_an_embedding_that_saw_the_labels_is_shown_and_not_ranked():
    result = bench.compare(cells(), saw_labels="good", **COLUMNS, **QUICK)
    assert result.standings["status"].tolist() == ["ranked", "saw the labels"]
    assert result.best == bench.rank(result.scores)["method"].tolist() == ["noise"]


def test_an_unmarked_embedding_that_saw_the_labels_gets_a_warning(pancreas):
    adata, random = pancreas[::3, ::10].copy(), np.random.default_rng(0)
    # Only an embedding that saw the labels can know the wrong ones among them.
    adata.obs["label"] = adata.obs["label"].mask(random.random(adata.n_obs) < 0.15, "alpha")
    one_hot = pd.get_dummies(adata.obs["label"]).to_numpy(float)
    adata.obsm["leak"] = random.normal(one_hot, 0.01)
    with pytest.warns(UserWarning, match="leak seems to have seen the labels"):
        result = bench.compare(adata, label="label", repeats=0, controls=False)
    assert list(result.warnings) == ["leak"] and result.warnings["leak"] in str(result)
    *texts, key = (text.get_text() for text in result.figure().axes[0].texts)
    assert {"leak†", "X_pca"} <= set(texts) and "† Seems to have seen" in " ".join(key.split())


def test_weights_decide_between_biology_and_mixing():
    adata = cells()
    adata.obsm["good"][:, 3] += 4 * (adata.obs["donor"] == "p")
    only_batch = {"clustering": 0, "local": 0, "separation": 0}
    assert bench.compare(adata, **COLUMNS, weights={"batch": 0}, **QUICK).best == ["good"]
    assert bench.compare(adata, **COLUMNS, weights=only_batch, **QUICK).best == ["noise"]
    with pytest.raises(BenchError, match="weight of 0"):
        bench.compare(adata, label="type", weights=only_batch, **QUICK)


@pytest.mark.filterwarnings("ignore:.* names are not unique")
def test_identical_embeddings_share_first_place_without_batches_or_unique_ids():
    adata = cells()
    adata.obs_names = ["cell"] * 120
    table = bench.compare(adata, {"a": "good", "b": "good"}, label="type", **QUICK).standings
    assert (
        table[["position", "tied_with_best", "share_won"]].to_numpy().tolist()
        == [[1, True, 0.5]] * 2
    )
    assert table["batch"].isna().all()


@pytest.mark.parametrize("n", [4, 5, 6, 9, 14])
def test_a_few_cells_give_standings_and_a_figure(n):
    result = bench.compare(cells(n), **COLUMNS, repeats=5)
    assert sorted(result.standings["method"]) == ["good", "noise"]
    assert result.verdict.tested == (n >= 6) and result._repr_png_()


@pytest.mark.parametrize(
    ("methods", "options", "message"),
    [
        (["good", "harmny"], {}, "Did you mean 'harmony'"),
        (["god"], {}, "Did you mean 'good'"),
        ([("harmony", {"teta": 2})], {}, "theta"),
        ([], {}, "nothing to compare"),
        ([lambda _: 0, lambda _: 1], {}, "Two methods would be called '<lambda>'"),
        ({"a": 3}, {}, "Give a key of obsm"),
        ({"a": np.ones((3, 2))}, {}, "for 120 cells"),
        ({"a": np.full((120, 2), np.nan)}, {}, "NaN"),
        (None, {"repeats": 3}, "5 or more"),
        (None, {"repeats": -1}, "5 or more"),
        (None, {"saw_labels": ["scanvi"]}, "'scanvi'"),
        (None, {"weights": {"bacth": 1}}, "Did you mean 'batch'"),
        (None, {"weights": {"batch": -1}}, "0 or more"),
        (None, {"weights": {"batch": float("nan")}}, "0 or more"),
    ],
)
def test_a_mistake_is_named(methods, options, message):
    with pytest.raises(BenchError, match=message):
        bench.compare(cells(), methods, **COLUMNS, **options)


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    bench.compare(cells(), **COLUMNS, **QUICK)
    shown = capsys.readouterr()
    assert shown.out == "" and "noise: Scoring halves of the cells" in shown.err


@pytest.mark.parametrize("ids", [range(120), [0] * 120])
def test_every_embedding_gets_the_same_halves_with_a_share_of_each_group(ids):
    adata = cells()
    labels, batches = (adata.obs[key].set_axis(list(map(str, ids))) for key in COLUMNS.values())
    drawn = []
    for key in adata.obsm:
        arranged = arrange(key, adata.obsm[key], labels, batches)
        drawn.append([sorted(arranged.rows[half]) for half in halves.draw_halves(arranged, 3)])
    assert drawn[0] == drawn[1] and drawn[0][0] != drawn[0][1]
    assert adata.obs.iloc[drawn[0][0]].value_counts().tolist() == [10] * 6


def test_the_cap_gives_way_where_it_would_leave_batches_too_small_to_test(monkeypatch):
    monkeypatch.setattr(halves, "CAP", 100)
    labels = pd.Series(np.arange(2000) // 1000).astype(str)

    def size(n_batches):
        batches = pd.Series(np.arange(2000) % n_batches).astype(str)
        return len(halves.draw_halves(arrange("", np.ones(2000), labels, batches), 1)[0])

    assert (size(2), size(30), size(1000)) == (100, 400, 100)


def test_another_cap_gives_other_checksums_and_names_the_cell_types_that_it_thins(monkeypatch):
    obs = pd.DataFrame({"type": ["B"] * 140 + ["T"] * 134 + ["rare"] * 22 + ["too rare"] * 4})
    points = np.random.default_rng(0).normal(size=(300, 3))
    adata = AnnData(obs=obs.rename(index=str), obsm={"a": points, "b": -points})

    def verdict():
        return bench.compare(adata, label="type", repeats=5, controls=False).verdict

    full = verdict()
    monkeypatch.setattr(halves, "CAP", 60)
    capped = verdict()
    assert "rare" not in full.covers and "under 10 cells of rare, so" in capped.covers
    mixed = pd.concat([full.repeats.query("method == 'a'"), capped.repeats.query("method == 'b'")])
    assert capped.tested and not replace(full, repeats=mixed).tested
