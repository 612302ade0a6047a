"""Every download that Cellboard makes itself: datasets, model weights and contributed files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import requests
import urllib3

from bench.errors import Unavailable

OnBytes = Callable[[int, int], None]
"""Told how many bytes of a download have come, and of how many (0 if the server doesn't say)."""

_SECONDS_OF_SILENCE = 30


@contextmanager
def opened(url: str, *, advice: str = "") -> Iterator[urllib3.HTTPResponse]:
    """The file at `url`, to read as it arrives. Only HTTP and HTTPS, after a redirect too."""
    # Zenodo has refused the name that requests gives itself.
    headers = {"User-Agent": f"cellboard/{version('cellboard')}"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=_SECONDS_OF_SILENCE) as reply:
            # Other kinds of success bring no file: figshare turns scripts away with an empty 202.
            if reply.status_code != requests.codes.ok:
                raise OSError(f"the server sent no file, but {reply.status_code} {reply.reason}")
            reply.raw.decode_content = True
            yield reply.raw
    except (OSError, urllib3.exceptions.HTTPError) as error:
        raise Unavailable(f"Can't download {url}: {error}. {advice}".strip()) from error


def download(url: str, target: Path, on_bytes: OnBytes | None = None, *, advice: str = "") -> None:
    """`on_bytes` hears of each piece before it is written, and can refuse it by raising."""
    with opened(url, advice=advice) as body, target.open("wb") as file:
        total = body.length_remaining or 0
        for piece in body.stream(2**16, decode_content=True):
            if on_bytes:
                on_bytes(file.tell() + len(piece), total)
            file.write(piece)
