import random
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from bench.errors import BenchError
from bench.results.merge import merge
from bench.results.schema import TABLES, Job, Outcome, UserFile
from bench.results.store import Store


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def store(folder, track="embedding"):
    return Store(Path(folder), track)


def write(folder, method, value, version=1, *, dataset="lung", track="embedding", **changes):
    """A value of None is a failure. The job has a row in every table."""
    job = Job(f"{dataset}-{method}-{version}", track, dataset, method, method, "", "f", 1, "{}")
    status = "failed" if value is None else "ok"
    row = {"metric": "ARI", "value": value, "status": status, "note": "", "label": "T"}
    names = ["scores"] if value is None else TABLES.keys() - {"jobs"}
    tables = {name: pd.DataFrame([row]) for name in names}
    time.sleep(0.002)  # Jobs are ordered by the millisecond in which they ended.
    store(folder, track).write(replace(job, **changes), Outcome(tables))


def joined(*folders, into="all"):
    return merge(list(map(Path, folders)), Path(into))


def values(folder):
    return store(folder).read("scores").set_index("method")["value"].to_dict()


def files(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*.parquet")}


@pytest.mark.parametrize("seed", range(4))
def test_any_history_of_jobs_merges_to_what_one_folder_would_hold(seed):
    choose = random.Random(seed)
    for version in range(14):
        job = choose.choice("abc"), choose.choice([None, version / 10]), version
        dataset = choose.choice(["lung", "liver"])
        for folder in ("one", choose.choice(["x", "y", "all"])):
            write(folder, *job, dataset=dataset)
    joined(*choose.sample(["x", "y"], 2))
    merged, one = (
        store(each).read_all() | {"failures": store(each).failed_reruns()}
        for each in ("all", "one")
    )
    for name in one:
        both = (each[name].drop(columns="finished", errors="ignore") for each in (merged, one))
        pd.testing.assert_frame_equal(*both)

    before = files(".")
    assert joined("x", "y", "all")["embedding"].added == []
    assert files(".") == before


def test_a_replaced_success_is_kept_and_an_old_copy_never_brings_it_back():
    write("all", "a", 0.1)
    joined("all", into="old")
    write("new", "a", 0.2, version=2)
    [backup] = joined("new", "old")["embedding"].backups
    joined("old")
    assert values("all") == {"a": 0.2}
    assert pd.read_parquet(backup / "scores.parquet")["value"].tolist() == [0.1]


def test_a_job_that_failed_on_one_machine_keeps_its_success_from_another():
    write("x", "a", 0.1)
    write("all", "a", None)
    joined("x")
    assert values("all") == {"a": 0.1} and not store("all").stale_warnings()


def test_of_two_copies_of_a_job_the_one_with_repeats_is_kept():
    write("x", "a", 0.1)
    write("all", "a", 0.1)
    Path("all/embedding/lung/repeats.parquet").unlink()
    joined("x")
    assert len(store("all").read("repeats")) == 1


def test_a_job_that_is_one_repeat_is_carried_and_outlasts_a_failure():
    write("x", "a", 0.1)
    Path("x/embedding/lung/scores.parquet").unlink()
    write("all", "a", None, version=2)
    joined("x")
    assert store("all").read("repeats")["value"].tolist() == [0.1]
    assert len(store("all").stale_warnings()) == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fingerprint": "g"}, "'lung' in y are of other data than those in all"),
        ({"protocol": 2}, "'lung' in y are of another protocol than those in all"),
        ({"protocol": 2, "dataset": "skin"}, "y has protocol 2"),
    ],
)
def test_other_data_or_protocols_are_refused_before_anything_changes(change, message):
    write("all", "a", 0.1)
    write("x", "a", 0.1, dataset="bladder")
    write("y", "b", 0.2, **change)
    before = files(".")
    with pytest.raises(BenchError, match=message):
        joined("x", "y")
    assert files(".") == before


def test_crafted_results_of_other_settings_are_refused():
    write("x", "a", 0.1, track="crafted", parameters='{"subsamples": 10}')
    write("y", "b", 0.1, track="crafted", parameters='{"subsamples": 100}')
    with pytest.raises(BenchError, match=r"'lung' in x and y differ in .*number of subsamples"):
        joined("x", "y")


def test_damage_and_wrong_folders_are_refused_before_anything_changes():
    write("x", "a", 0.1, dataset="bladder")
    write("y", "a", 0.1)
    with pytest.raises(BenchError, match="x/embedding is not a results folder"):
        joined("x/embedding")
    Path("y/embedding/lung/maps.parquet").write_bytes(b"")
    with pytest.raises(BenchError, match=r"maps\.parquet is damaged"):
        joined("x", "y")
    assert not Path("all").exists()


def test_a_users_data_keeps_its_source_and_stays_out_of_the_published_folder():
    Path("mkdocs.yml").write_text("plugins: [cellboard]")
    source = UserFile("/data/lung.h5ad", {"--label": ["type"]})
    store("x").record_source("lung", source, in_place_of=None)
    for _ in ("its path alone", "its results too"):
        with pytest.raises(BenchError, match=r"published.*'lung' in x"):
            joined("x", into="x/../results")
        write("x", "a", 0.1)
    write("y", "a", 0.1, dataset="skin")
    with pytest.raises(BenchError, match="other data than its card describes"):
        joined("y", into="results")
    assert not Path("results").exists()

    joined("x", into="my-results")
    assert store("my-results").sources() == {"lung": source}
    assert Path("my-results/.gitignore").exists()
