import itertools
import resource
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from bench.errors import BenchError
from bench.results.parquet import read_table
from bench.results.schema import FORMAT_KEY, TABLES, Job, Outcome, UserFile
from bench.results.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path, "embedding")


def write(store, method, value, fingerprint="f1", *, job=None, genes=None, **more):
    """A value of None is a failure."""
    job = Job(
        job or f"{method}-{value}-{fingerprint}", "embedding", "lung", method, method, "zero-shot",
        fingerprint, 1, "{}", **more,
    )  # fmt: skip
    status = "failed" if value is None else "ok"
    row = {"seed": 0, "metric": "ARI", "value": value, "status": status, "note": ""}
    tables = {"scores": pd.DataFrame([row])}
    if genes:
        tables["genes"] = pd.DataFrame({"genes": [genes]})
    store.write(job, Outcome(tables, {"seconds": 1.5}))


def files(store):
    return {path: path.read_bytes() for path in store.root.rglob("*") if path.is_file()}


def values(store):
    return store.read("scores").set_index("method")["value"].to_dict()


def test_an_empty_folder_reads_as_empty_tables(store):
    for name, schema in TABLES.items():
        assert list(store.read(name).columns) == schema.names
        assert store.read(name).empty


def test_a_new_job_replaces_its_own_method_alone(store):
    for method, value in [("a", 0.1), ("b", 0.2), ("a", 0.3)]:
        write(store, method, value)
    assert values(store) == {"a": 0.3, "b": 0.2}
    assert store.read("jobs")[["method", "seconds"]].values.tolist() == [["a", 1.5], ["b", 1.5]]


def test_one_method_keeps_a_job_for_each_size(store):
    for n_genes, value in [(100, 0.1), (None, 0.2), (200, 0.3), (100, 0.4)]:
        write(store, "a", value, n_genes=n_genes)
    assert store.read("scores")["value"].tolist() == [0.4, 0.3, 0.2]


def test_results_of_other_data_are_neither_mixed_in_nor_lost(store):
    write(store, "a", 0.1)
    write(store, "b", 0.2, fingerprint="f2")
    assert values(store) == {"b": 0.2}
    write(store, "c", 0.3)
    assert values(store) == {"a": 0.1, "c": 0.3}


def test_writers_at_the_same_time_lose_no_rows(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda index: write(store, f"m{index}", 0.5), range(12)))
    assert len(values(store)) == 12


def test_a_shelf_is_never_overwritten(store):
    write(store, "a", 0.1)
    shutil.copytree(store.root / "embedding/lung", store.root / "superseded/embedding/lung-f1-1")
    before = files(store)
    with pytest.raises(BenchError, match="Move one of the two away"):
        write(store, "b", 0.2, fingerprint="f2")
    assert files(store) == before


def test_a_slot_keeps_no_rows_in_tables_that_its_new_job_lacks(store):
    write(store, "a", 0.1, genes=["A"])
    write(store, "b", 0.2, genes=["B"])
    write(store, "a", 0.3)
    assert pd.read_parquet(store.root / "embedding/lung/genes.parquet")["method"].tolist() == ["b"]


def test_a_failure_never_replaces_the_same_jobs_success(store):
    write(store, "a", 0.1, job="same")
    write(store, "a", None, job="same")
    assert values(store) == {"a": 0.1}


@pytest.mark.parametrize("fingerprint", ["f1", "f2"])
def test_a_full_disk_changes_nothing(store, fingerprint):
    write(store, "a", 0.1, genes=["A"])
    before = files(store)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    # Room for the small tables, but not for the genes.
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        with pytest.raises(BenchError, match=r"Can't write to .*embedding"):
            write(store, "a", 0.2, fingerprint, genes=[f"G{n**3}" for n in range(25_000)])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files(store) == before


@pytest.mark.parametrize("others", [{}, {"b": 0.2}])
def test_a_write_cut_off_at_any_step_shows_one_whole_job_or_none(tmp_path, monkeypatch, others):
    """A retry is the hard case: its rows have the same job id as the failure's."""
    move, seen = Path.replace, []
    for steps in range(4):
        store = Store(tmp_path / str(steps), "embedding")
        for method, value in others.items():
            write(store, method, value)
        write(store, "a", None, job="same")
        taken = itertools.count()

        def die(file, target, steps=steps, taken=taken):
            if next(taken) == steps:
                raise KeyboardInterrupt
            move(file, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "replace", die)
            write(store, "a", 0.1, job="same", genes=["A"])
        jobs, scores = (store.read(name).query("method == 'a'") for name in ("jobs", "scores"))
        seen.append([*jobs["status"], *scores["status"]])
        assert store.read("genes").empty and values(store).items() >= others.items()

        write(store, "a", None, job="same")
        assert store.read("genes").empty and len(store.read("jobs")) == 1 + len(others)
    assert seen == [["failed", "failed"], [], [], []]


def test_newer_and_damaged_tables_are_refused_by_name(store):
    write(store, "a", 0.1)
    path = store.root / "embedding/lung/scores.parquet"
    pq.write_table(pq.read_table(path).replace_schema_metadata({FORMAT_KEY: "99"}), path)
    with pytest.raises(BenchError, match=r"scores\.parquet is in format 99"):
        store.read("scores")
    path.write_bytes(b"rubbish")
    with pytest.raises(BenchError, match=r"scores\.parquet is damaged"):
        write(store, "b", 0.2)
    assert path.read_bytes() == b"rubbish"


@pytest.mark.parametrize("fingerprint", ["f1", "f2"], ids=["changed method", "changed data"])
def test_a_failed_rerun_leaves_the_success_and_marks_it_as_stale(store, fingerprint):
    write(store, "a", 0.1, genes=["A"])
    before = files(store)
    write(store, "a", None, fingerprint)
    assert files(store).items() > before.items() and values(store) == {"a": 0.1}
    [warning] = store.stale_warnings()
    assert warning.startswith("lung / a: the latest run failed")

    write(store, "a", 0.2, fingerprint)
    assert values(store) == {"a": 0.2} and not store.stale_warnings()


def test_a_failure_with_no_success_to_lose_is_stored_like_any_job(store):
    write(store, "a", 0.1)
    write(store, "b", None)
    assert store.read("jobs")["status"].tolist() == ["ok", "failed"]
    assert not store.stale_warnings()


def test_two_runs_cannot_give_one_name_to_two_files(store):
    lung = UserFile("/lung/adata.h5ad", {"--label": ["type"], "--batch": ["donor", "assay"]})
    store.record_source("adata", lung, in_place_of=None)
    with pytest.raises(BenchError, match="has just taken the name"):
        store.record_source("adata", UserFile("/liver/adata.h5ad", {}), in_place_of=None)
    assert store.sources()["adata"].arguments("--batch") == ["--batch", "donor", "--batch", "assay"]


def test_no_flipped_bit_in_pages_or_footer_changes_a_table_unnoticed(store):
    write(store, "a", 0.1)
    path = store.root / "embedding/lung/scores.parquet"
    sound, expected = path.read_bytes(), read_table(path, TABLES["scores"])
    assert pq.read_table(path, page_checksum_verification=True).equals(expected)
    unnoticed = 0
    for at in range(0, len(sound), 3):
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1 :])
        try:
            assert read_table(path, TABLES["scores"]).equals(expected)
            unnoticed += 1
        except BenchError as error:
            assert "scores.parquet is damaged" in str(error)
    assert unnoticed < 20  # Those that hit the checksum's own name.


def test_jobs_stored_together_equal_those_stored_one_by_one(tmp_path):
    ended = []
    for dataset, method, n_genes in itertools.product("yx", "ba", [200, None]):
        job = Job(f"{dataset}{method}{n_genes}", "t", dataset, method, "", "", "f", 1, "{}")
        row = {"seed": 0, "metric": "ARI", "value": len(ended), "status": "ok", "note": ""}
        ended.append((replace(job, n_genes=n_genes), Outcome({"scores": pd.DataFrame([row])})))
    together, apart = Store(tmp_path / "together", "t"), Store(tmp_path / "apart", "t")
    together.write_all(ended)
    for job, outcome in ended:
        apart.write(job, outcome)
    assert together.read("scores").equals(apart.read("scores")) and len(apart.read("jobs")) == 8
