import signal
from contextlib import closing
from functools import partial

import numpy as np
import psutil

from bench.runner.machine import Machine, log_of
from bench.runner.run import run, split_by_stored
from tests.runner.fakes import behave, run_tasks, task


def test_each_job_fails_alone_with_its_reason_and_is_not_run_again(store):
    stopped = f"The process was stopped from outside ({signal.strsignal(signal.SIGTERM)})."
    expected = {
        "raises": ("failed", "KeyError: 'gene'"),
        "exits": ("failed", "The process ended early, with status 3."),
        "segfaults": ("failed", f"The process crashed ({signal.strsignal(signal.SIGSEGV)})."),
        "killed": ("failed", "The process was killed, most likely for lack of memory."),
        "greedy": ("failed", "The process ran out of memory."),
        "lacks": ("skipped", "no extra"),
        "imports": ("skipped", "ModuleNotFoundError: No module named 'an_absent_extra'"),
        "fills": ("skipped", "OSError: [Errno 28] No space left on device"),
        "terminated": ("skipped", stopped),
        "declines": ("undefined", "no symbols"),
        "works": ("ok", "call 1"),
    }
    tasks = list(map(task, expected))
    endings = run(tasks, store, workers=2)
    assert {each.job.method: (each.status, each.note) for each in endings} == expected
    assert {job.method: (job.status, job.note) for job in store.read("jobs").itertuples()} == {
        how: ending for how, ending in expected.items() if ending[0] != "skipped"
    }
    assert "Traceback" in log_of(tasks[0].job).read_text()
    failed = store.read("scores").query("method == 'raises'")
    assert len(failed) == 4 and failed["value"].isna().all()

    def pending(**options):
        return [each.job.method for each in split_by_stored(tasks, store, **options)[0]]

    assert pending() == ["lacks", "imports", "fills", "terminated"]
    assert pending(retry_failed=True) == list(expected)[:-2]


def test_a_job_past_the_timeout_is_stopped_and_the_run_goes_on(store):
    tasks = [task("hangs", group="lung"), task("declines", group="lung")]
    assert [(each.status, each.note) for each in run(tasks, store, workers=1, timeout=3)] == [
        ("failed", "Stopped at the time limit of 3 s."),
        ("undefined", "no symbols"),
    ]


def test_a_dataset_that_cannot_be_had_is_no_methods_failure(store):
    absent = partial(task, dataset="liver", prepare=partial(behave, "segfaults", None, 1))
    endings = run([absent("works"), absent("raises"), task("declines")], store, workers=2)
    assert sorted(each.status for each in endings) == ["skipped", "skipped", "undefined"]
    assert store.read("jobs")["dataset"].tolist() == ["lung"]


def test_a_group_shares_a_process_until_a_job_fails(store):
    plan = [
        ("works 1", None, "call 1"),
        ("works 2", "a", "call 1"),
        ("declines", "a", "no symbols"),
        ("works 3", "a", "call 3"),
        ("raises", "a", "KeyError: 'gene'"),
        ("works 4", "a", "call 1"),
        ("leaky", "a", "call 1"),  # It dies in a used process, and so gets a fresh one.
        ("works 5", "b", "call 1"),
        ("works 6", None, "call 1"),
    ]
    tasks = [task(how, group=group) for how, group, _ in plan]
    notes = {each.job.method: each.note for each in run(tasks, store, workers=1)}
    assert notes == {how: note for how, _, note in plan}
    assert log_of(tasks[3].job).read_text() == "chatter from works 3\n"


def test_a_finished_datasets_process_ends_when_the_next_one_starts():
    others = set(psutil.Process().children())
    with closing(Machine(threads=1, timeout=None)) as machine:
        for dataset in ("lung", "liver"):
            machine.attempt(task("declines", dataset=dataset, group=dataset))
            assert len(set(psutil.Process().children()) - others) == 1


def test_peak_memory_is_the_jobs_and_not_the_runners(store):
    ballast = np.ones(400 * 2**20, np.uint8)
    run([task("works")], store)
    assert 0 < store.read("jobs")["peak_memory_mb"].item() < ballast.nbytes / 2**20


def test_a_run_ends_with_a_summary_and_can_retry_its_failures(store, tmp_path, capsys):
    flaky = task("flaky", mark=tmp_path / "mark", route="symphony", n_genes=500, design="sparse")
    tasks = [flaky, task("declines")]

    def printed(status, tasks=tasks, **options):
        assert run_tasks(store, tasks, **options) == status
        return "".join(capsys.readouterr())

    name = "lung / flaky / symphony / 500 genes / sparse"
    assert name in printed(0, dry_run=True) and not store.root.exists()
    first = printed(1, [*tasks, task("lacks 1"), task("lacks 2")], jobs=1)
    assert "Done: 1 failed, 1 undefined, 2 skipped." in first
    assert f"{name} failed: RuntimeError: not this time" in first
    assert "lung / lacks 1 and 1 more skipped: no extra" in first
    assert "0 to run, 2 already" in printed(1)
    assert "1 to run, 1 already" in printed(0, retry_failed=True)
    assert store.read("scores").query("method == 'flaky'")["status"].tolist() == ["ok"]


def test_a_job_that_others_left_no_memory_is_run_again_alone(store, tmp_path):
    tasks = [task(f"crowded {memory}", mark=tmp_path / memory) for memory in ("host", "GPU")]
    assert run_tasks(store, tasks, jobs=2) == 0
    assert store.read("jobs")["status"].tolist() == ["ok", "ok"]


def test_mkl_gets_one_thread_however_many_the_job_has(store, monkeypatch):
    monkeypatch.setattr("bench.runner.machine.cpu_count", lambda: 4)
    run_tasks(store, [task("threads")])
    assert store.read("jobs")["note"].item() == "1 4"
