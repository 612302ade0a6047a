import hashlib
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest

from bench.contributions.check import check
from bench.contributions.rows import with_contributions
from bench.results.load import load_results
from bench.tracks.embedding.board import boards

VERIFY = "verify mine --embeddings embeddings"
RECORD = Path("results/verified/mine/record.json")


def combined():
    return with_contributions(
        load_results(Path("results"), "embedding"), check(Path("contributions")).sound.values()
    )


def raise_score(submitted, metric, by):
    """Returns the true mean."""
    scores = pd.read_csv(submitted.scores)
    rows = scores["metric"] == metric
    scores.assign(value=scores["value"] + by * rows).to_csv(submitted.scores, index=False)
    return scores["value"][rows].mean()


def test_the_board_shows_rescored_values_until_a_file_is_edited(submitted, cli):
    true = raise_score(submitted, "ASW", 0.004)
    assert combined().badges == {"mine": ("community",)}
    assert "largest difference is 0.004" in cli(VERIFY)
    assert combined().badges == {"mine": ("community", "rescored")}
    shown = boards(combined().tables)[0].values.set_index(["method", "metric"])["value"]
    assert shown["mine", "ASW"] == pytest.approx(true, abs=1e-12)
    record = json.loads(RECORD.read_text())
    assert record["format"] == 1
    assert (
        record["sha256"]["scores.csv"] == hashlib.sha256(submitted.scores.read_bytes()).hexdigest()
    )

    for path, old, new in [(submitted.scores, ",ok,", ",ok,Hi"), (submitted.card, "Mine", "New")]:
        verified = path.read_bytes()
        submitted.edit(path, old, new)
        assert combined().badges == {"mine": ("community",)}
        assert f"{path.name}: warning: Changed since it was verified" in cli("check")
        path.write_bytes(verified)

    # Neither a copy of the record in its own folder, nor one from the future, counts.
    RECORD.rename("contributions/mine/record.json")
    assert combined().badges == {"mine": ("community",)}
    RECORD.write_text(json.dumps(record | {"format": 2}))
    assert "later format" in cli("check", status=1)


@pytest.mark.parametrize(
    ("metric", "by", "option"),
    [("ARI", 0.006, ""), ("ASW", 0.006, "--other-machine"), ("ARI", 0.11, "--other-machine")],
)
def test_an_edited_score_is_refused_by_name(submitted, cli, metric, by, option):
    raise_score(submitted, metric, by)
    assert f"{metric} of pancreas-mouse, seed 2: submitted" in cli(f"{VERIFY} {option}", status=1)
    assert not Path("results/verified").exists()


def test_the_wide_tolerance_is_asked_for(submitted, cli):
    raise_score(submitted, "ARI", 0.05)
    assert "--other-machine" in cli(VERIFY, status=1)
    cli(f"{VERIFY} --other-machine")
    assert json.loads(RECORD.read_text())["largest_difference"] == pytest.approx(0.05)


def test_a_swapped_embedding_is_refused_by_name(submitted, cli):
    submitted.edit(submitted.embedding, ",0,1,", ",1,0,")
    printed = cli(VERIFY, status=1)
    assert "pancreas-mouse.csv is not the file that was submitted: its SHA-256" in printed


def test_verify_needs_a_sound_contribution_and_its_files(submitted, cli):
    assert "'../mine' can't be an id" in cli("verify ../mine", status=1)
    assert "Did you mean 'mine'" in cli("verify mime", status=1)
    assert "no url for pancreas-mouse" in cli("verify mine", status=1)
    raise_score(submitted, "GC", 2)
    assert "out of its range" in cli(VERIFY, status=1)


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/to-a-file":
            self.send_response(302)
            self.send_header("Location", Path(self.directory, "pancreas-mouse.csv").as_uri())
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(submitted, monkeypatch):
    """Points the card at a path on a loopback server of the embeddings' folder."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(Handler, directory=submitted.embedding.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"url: http://127.0.0.1:{server.server_port}/"
        yield lambda path: submitted.edit(submitted.card, "url:", address + path)
        server.shutdown()


def test_a_download_is_verified(serve, cli):
    serve("pancreas-mouse.csv")
    cli("verify mine")
    assert combined().badges == {"mine": ("community", "rescored")}


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        ("pancreas-mouse.csv", lambda data: data + b"\n" * 10**6, "it has more than the"),
        ("pancreas-mouse.csv", lambda data: data[:100], "it has 100 bytes"),
        ("pancreas-mouse.csv", lambda data: data.replace(b"1", b"2"), "its SHA-256 is"),
        ("gone.csv", bytes, "404"),
        ("to-a-file", bytes, "Can't download"),
    ],
)
def test_a_wrong_download_is_refused(submitted, serve, cli, path, change, message):
    serve(path)
    submitted.embedding.write_bytes(change(submitted.embedding.read_bytes()))
    assert message in cli("verify mine", status=1)
    assert not RECORD.exists()
