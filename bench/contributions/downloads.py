"""A contributor's file, which must have the size and hash that its card gives."""

from pathlib import Path

from bench import web
from bench.contributions.cards import SubmittedFile
from bench.errors import BenchError
from bench.storage import sha256


def refuse_swapped(path: Path, expected: SubmittedFile, *, origin: object) -> None:
    if (size := path.stat().st_size) != expected.size:
        fault = f"it has {size:,} bytes, and the card says {expected.size:,}"
    elif (digest := sha256(path)) != expected.sha256:
        fault = f"its SHA-256 is {digest}, and the card says {expected.sha256}"
    else:
        return
    raise BenchError(f"{origin} is not the file that was submitted: {fault}.")


def download(url: str, expected: SubmittedFile, target: Path) -> None:
    def refuse_longer(size: int, _total: int) -> None:
        if size > expected.size:
            raise BenchError(
                f"{url} is not the file that was submitted: it has more than the "
                f"{expected.size:,} bytes that the card says."
            )

    web.download(url, target, refuse_longer)
    refuse_swapped(target, expected, origin=url)
