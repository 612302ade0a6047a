"""Made-up contributions and results for the rules, and one real submission for the rest."""

import shutil
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml

from bench.cli import main
from bench.datasets.catalog import dataset_card
from bench.metrics.embedding.catalog import METRICS
from bench.results.schema import Job, Outcome
from bench.results.store import Store
from bench.tracks.embedding.protocol import PROTOCOL_VERSION, SEEDS

PANCREASES = ("pancreas-human", "pancreas-mouse")


def level_scores(dataset, value):
    """The same value for every metric that the dataset defines."""
    single = dataset_card(dataset).batches == 1
    return pd.DataFrame(
        [
            (seed, metric.id, None, "undefined", "One batch.")
            if single and metric.family == "batch"
            else (seed, metric.id, value, "ok", "")
            for seed in SEEDS
            for metric in METRICS.values()
        ],
        columns=["seed", "metric", "value", "status", "note"],
    )


def write_contribution(root, method="mine", datasets=PANCREASES, value=0.6, **fields):
    folder = root / "contributions" / method
    folder.mkdir(parents=True)
    embedding = {"file_type": "csv", "size": 9, "sha256": "a" * 64}
    card = {"format": 1, "id": method, "name": method.title(), "type": "zero-shot"}
    card["protocol"] = PROTOCOL_VERSION
    card["datasets"] = {
        each: {"fingerprint": dataset_card(each).fingerprint} | embedding for each in datasets
    }
    (folder / "method.yaml").write_text(yaml.safe_dump(card | fields, sort_keys=False))
    scores = pd.concat(
        {("embedding", each, method): level_scores(each, value) for each in datasets},
        names=["track", "dataset", "method", None],
    )
    scores.droplevel(-1).to_csv(folder / "scores.csv", lineterminator="\n")
    return folder


def write_published(root, method, datasets=PANCREASES, value=0.5, kind="zero-shot", **changes):
    for dataset in datasets:
        job = {"job": f"{method} {dataset}", "track": "embedding", "dataset": dataset}
        job |= {"method": method, "method_name": method, "method_type": kind, "parameters": "{}"}
        job |= {"fingerprint": dataset_card(dataset).fingerprint, "protocol": PROTOCOL_VERSION}
        outcome = Outcome({"scores": level_scores(dataset, value)})
        Store(root / "results", "embedding").write(Job(**job | changes), outcome)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty checkout to work in, with ways to fill it."""
    monkeypatch.chdir(tmp_path)
    return SimpleNamespace(
        path=tmp_path,
        contribute=lambda *args, **fields: write_contribution(tmp_path, *args, **fields),
        publish=lambda *args, **fields: write_published(tmp_path, *args, **fields),
        edit=edit,
    )


def run(arguments):
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr("sys.argv", ["bench", *arguments.split()])
        main()
    return ending.value.code


@pytest.fixture
def cli(here, capsys):
    """Runs `bench` in this process, checks its status and returns what it printed."""

    def cli(arguments, status=0):
        code, printed = run(arguments), "".join(capsys.readouterr())
        assert code == status, printed
        return printed

    return cli


@pytest.fixture(scope="session")
def first_submission(pancreas, tmp_path_factory):
    root = tmp_path_factory.mktemp("submitted")
    (root / "embeddings").mkdir()
    table = pd.DataFrame(pancreas.obsm["X_pca"][:, :10], pancreas.obs_names)
    table.sample(frac=1, random_state=0).to_csv(root / "embeddings" / "pancreas-mouse.csv")
    write_published(root, "pca", ["pancreas-mouse"], value=0.01)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        assert run("submit mine --name Mine --type zero-shot --embeddings embeddings") == 0
    return root


@pytest.fixture
def submitted(first_submission, here):
    """A copy of a checkout in which ten components of the mouse pancreas were submitted."""
    shutil.copytree(first_submission, here.path, dirs_exist_ok=True)
    here.card = here.path / "contributions/mine/method.yaml"
    here.scores = here.path / "contributions/mine/scores.csv"
    here.embedding = here.path / "embeddings/pancreas-mouse.csv"
    return here
