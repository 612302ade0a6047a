"""The one downloader, against a server in this process."""

import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version

import pytest

from bench.errors import Unavailable
from bench.web import download

BODY = bytes(range(256)) * 1000


class Handler(BaseHTTPRequestHandler):
    """The path is the status to answer with, or `moved`, `zipped` or `cut`."""

    def do_GET(self):
        self.server.agents.append(self.headers["User-Agent"])
        case = self.path[1:]
        body = {"200": BODY, "cut": BODY, "zipped": gzip.compress(BODY)}.get(case, b"")
        self.send_response(int(case) if case.isdigit() else 302 if case == "moved" else 200)
        self.send_header("Content-Length", len(body) + (case == "cut"))
        if case == "moved":
            self.send_header("Location", "/200")
        if case == "zipped":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.agents, server.address = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("case", ["200", "moved", "zipped"])
def test_the_whole_file_arrives_under_our_own_name(server, tmp_path, case):
    download(f"{server.address}/{case}", tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == BODY
    assert set(server.agents) == {f"cellboard/{version('cellboard')}"}


@pytest.mark.parametrize("status", ["202", "204", "206", "403", "404", "503"])
def test_an_answer_that_is_not_the_file_is_a_refusal(server, tmp_path, status):
    with pytest.raises(Unavailable, match=rf"sent no file, but {status} .*\. Try later\.$"):
        download(f"{server.address}/{status}", tmp_path / "file", advice="Try later.")
    assert not (tmp_path / "file").exists()


def test_a_file_that_ends_early_is_an_error(server, tmp_path):
    with pytest.raises(Unavailable, match="Can't download"):
        download(f"{server.address}/cut", tmp_path / "file")


def test_progress_ends_at_the_files_size(server, tmp_path):
    heard = []
    download(f"{server.address}/200", tmp_path / "file", lambda *sizes: heard.append(sizes))
    assert heard[-1] == (len(BODY), len(BODY)) and len(heard) > 1
