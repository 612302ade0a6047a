import sys

import numpy as np
import pytest

from bench.embedders.catalog import MethodCard, method_cards
from bench.embedders.embedding import Embedding
from bench.errors import BenchError, Unavailable
from bench.results.store import Store
from bench.runner.inputs import resolve
from bench.storage import cache_dir
from bench.tracks.embedding.embed import embed, embedding_id
from bench.tracks.embedding.jobs import tasks

CALLS = []


def spy(counts, *, value=0.0, rows=None):
    CALLS.append(counts)
    return Embedding(np.full((rows or counts.n_obs, 2), value), note="seen")


@pytest.fixture
def dataset(pancreas, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    CALLS.clear()
    return pancreas[:40, :500].copy()


def card(**fields):
    return MethodCard(**{"id": "spy", "name": "Spy", "type": "zero-shot"} | fields)


def spying(**fields):
    return card(function=f"{__name__}:spy", **fields)


@pytest.mark.parametrize("real", method_cards().values(), ids=list(method_cards()))
def test_a_method_is_given_only_what_its_type_allows(dataset, real):
    allowed = {
        "zero-shot": set(),
        "integration": {"batch"},
        "sees-labels": {"batch", "label"},
        "control": {"label"},
    }
    embed(spying(type=real.type), dataset, 1)
    [seen] = CALLS
    assert set(seen.obs) == allowed[real.type]
    assert not seen.obsm and set(seen.uns) == {"species"}
    assert not set(seen.obs_names) & {*dataset.obs_names, *dataset.obs["source_id"]}
    if real.starts_from:
        assert allowed[method_cards()[real.starts_from].type] <= allowed[real.type]


def test_an_embedding_is_made_once_unless_its_inputs_change_or_its_file_is_damaged(dataset):
    first, again = embed(spying(), dataset, 1), embed(spying(), dataset, 2)
    assert len(CALLS) == 1
    assert (again.cost, again.threads, again.embedding.note) == (first.cost, 1, "seen")
    assert embed(spying(parameters={"value": 2.0}), dataset, 1).embedding.values[0, 0] == 2
    for path in cache_dir("embeddings").glob("*.npz"):
        path.write_bytes(path.read_bytes()[:200])
    assert embed(spying(), dataset, 1).embedding.values.shape == (40, 2)
    assert len(CALLS) == 3


@pytest.mark.parametrize(
    ("parameters", "message"), [({"rows": 2}, r"shape \(2, 2\) for 40"), ({"value": np.nan}, "NaN")]
)
def test_a_malformed_embedding_is_refused_and_not_cached(dataset, parameters, message):
    with pytest.raises(BenchError, match=message):
        embed(spying(parameters=parameters), dataset, 1)
    assert not list(cache_dir("embeddings").glob("*.npz"))


def command_card(folder, script, **fields):
    (folder / "method.py").write_text(script)
    arguments = ["{counts.h5ad}", "{embedding.csv}", "{report.json}", "{scale}", "$HOME; echo"]
    command = [sys.executable, "method.py", *arguments]
    return card(command=command, folder=folder, parameters={"scale": 2}, **fields)


def test_a_command_gets_no_shell_or_secrets_and_joins_on_id(dataset, tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET_TOKEN", "hush")
    script = """
import json, os, sys, anndata
_, counts, out, report, scale, text = sys.argv
adata = anndata.read_h5ad(counts)
(adata.to_df().sum(axis=1) * int(scale)).to_frame("d1")[::-1].to_csv(out)
note = [list(adata.obs), text, "SECRET_TOKEN" in os.environ]
json.dump({"note": note, "libraries": {"mine": "1.0"}}, open(report, "w"))
"""
    result = embed(command_card(tmp_path, script, type="integration"), dataset, 1).embedding
    np.testing.assert_array_equal(result.values, 2 * dataset.X.sum(axis=1))
    assert result.note == "[['batch'], '$HOME; echo', False]"
    assert result.libraries == {"mine": "1.0"}


@pytest.mark.parametrize(
    ("script", "time_limit", "message"),
    [
        ("raise SystemExit('no model here')", 60, "status 1. no model here"),
        ("pass", 60, "without writing embedding.csv"),
        ("import time; time.sleep(600)", 0.2, "time limit of 0.2 s"),
    ],
)
def test_a_command_that_fails_says_why(dataset, tmp_path, script, time_limit, message):
    with pytest.raises(BenchError, match=message):
        embed(command_card(tmp_path, script, time_limit=time_limit), dataset, 1)


def test_an_edited_script_makes_a_new_job(tmp_path):
    ids = [embedding_id(command_card(tmp_path, script), "f") for script in ("1", "2", "1")]
    assert ids[0] == ids[2] != ids[1]


def test_a_missing_program_is_not_the_methods_failure(dataset):
    with pytest.raises(Unavailable, match="needs the program 'no-such-program'"):
        embed(card(command=["no-such-program", "{counts.h5ad}", "{embedding.csv}"]), dataset, 1)


def test_a_method_that_starts_from_another_is_queued_after_all_the_rest(tmp_path):
    inputs = resolve(["skin", "cell-lines"], store=Store(tmp_path, "embedding"))
    queue = tasks(inputs, [method_cards()[name] for name in ("scanvi", "scvi", "pca")])
    assert [task.job.method for task in queue] == ["scvi", "pca"] * 2 + ["scanvi"] * 2
