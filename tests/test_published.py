"""Today's code gives the published scores. If it must not, raise the track's protocol version or
the method's revision, and publish the results again.

Everything goes through the command line and the documented tables, so that no rearrangement of the
code has a reason to edit these tests.
"""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

BENCH = Path(sys.executable).with_name("bench")
PUBLISHED = Path(__file__).parents[1] / "results"
RELEASED = Path(__file__).parent / "fixtures/released"
RELEASED_FOLDERS = [f"--{name}={RELEASED / name}" for name in ("results", "contributions")]

# What another processor's rounding can do to a score, from docs/reproducing.md.
USUAL_DIFFERENCE = 1e-4
LARGEST_DIFFERENCE = {"embedding": 0.07, "atlas": 0.03, "crafted": 0.01}


def bench(*arguments):
    done = subprocess.run([BENCH, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_without_jobs(source, target, jobs):
    target.mkdir(parents=True)
    for path in source.glob("*.parquet"):
        table = pq.read_table(path)
        if "job" in table.column_names:
            table = table.filter(~pc.field("job").isin(jobs))
        pq.write_table(table, target / path.name)


def scores_of(folder, jobs):
    scores = pd.read_parquet(folder / "scores.parquet", filters=[("job", "in", jobs)])
    return scores.set_index(["job", "seed", "metric"]).sort_index()


@pytest.mark.parametrize(
    ("track", "dataset", "methods", "options", "which_jobs"),
    [
        ("embedding", "pancreas-mouse", ["pca", "harmony"], [], "status == 'ok'"),
        (
            "atlas",
            "pancreas-human",
            ["scanpy-cell-ranger", "seurat-vst", "scry"],
            [],
            "route == 'symphony' and n_genes == 2000",
        ),
        (
            "crafted",
            "pancreas-mouse",
            ["gof-qq"],
            ["--design", "medium-add-300", "--repeats", "0"],
            "design == 'medium-add-300' and route != 'separation'",
        ),
    ],
    ids=["embedding", "atlas", "crafted"],
)
def test_published_jobs_give_the_same_scores_again(
    track, dataset, methods, options, which_jobs, tmp_path, monkeypatch
):
    monkeypatch.setenv("BENCH_CACHE_DIR", str(tmp_path / "cache"))
    published, again = PUBLISHED / track / dataset, tmp_path / "results" / track / dataset
    all_jobs = pd.read_parquet(published / "jobs.parquet")
    jobs = all_jobs[all_jobs["method"].isin(methods)].query(which_jobs)["job"].tolist()
    assert len(jobs) == len(methods)

    # The other jobs stay, or the atlas track would run its baselines too, for minutes.
    copy_without_jobs(published, again, jobs)
    options = [*options, *(f"--method={method}" for method in methods)]
    bench("run", track, "--dataset", dataset, *options, "--results", again.parents[1], "--jobs", 1)
    assert set(pd.read_parquet(again / "jobs.parquet")["job"]) == set(all_jobs["job"])

    expected, found = scores_of(published, jobs), scores_of(again, jobs)
    assert found["status"].to_dict() == expected["status"].to_dict()
    # Relative for the values above 1, such as Z-scores.
    difference = (found["value"] - expected["value"]).abs() / expected["value"].abs().clip(lower=1)
    assert difference.max() <= LARGEST_DIFFERENCE[track], difference.nlargest(5)
    # Rounding moves the odd value, where a change of protocol moves most of a metric's values,
    # and a change of method most of a job's.
    for level in ("metric", "job"):
        usual = difference.groupby(level).median()
        assert usual.max() <= USUAL_DIFFERENCE, usual.nlargest(5)


@pytest.mark.parametrize("track", ["embedding", "atlas", "crafted"])
def test_what_the_first_release_stored_still_ranks(track, tmp_path):
    bench("rank", "--track", track, *RELEASED_FOLDERS, "--out", tmp_path / "board.csv")
    board, expected = pd.read_csv(tmp_path / "board.csv"), pd.read_csv(RELEASED / f"{track}.csv")
    shared = expected.columns.intersection(["method", "badges"])
    if track == "atlas":
        # The release ordered them by the paper's score, and scored a baseline at one seed.
        board = board.set_index("method", drop=False).loc[expected["method"]].reset_index(drop=True)
        assert list(board)[: len(expected.columns)] == list(expected)
        same = ~expected["badges"].str.contains("baseline", na=False)
        assert board["overall"][same].tolist() == pytest.approx(expected["overall"][same].tolist())
    assert board[shared].equals(expected[shared])


def test_the_first_releases_contributions_pass_the_check():
    assert "Errors: 0" in bench("check", *RELEASED_FOLDERS)
