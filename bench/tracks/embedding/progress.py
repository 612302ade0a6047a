"""Shows how far scoring has got: as a bar in a terminal or a notebook, and to a log anywhere."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from tqdm import tqdm

from bench.terminal.escapes import plain
from bench.terminal.output import errors

log = logging.getLogger(__name__)


class Progress:
    """Counts finished pieces of work, and names the step under way. Any thread may call it."""

    def __init__(self, bar: tqdm) -> None:
        self._bar, self._lock, self._step = bar, Lock(), ""

    def show(self, subject: str, step: str, share: float = 0) -> None:
        text = f"{plain(subject)}: {step}"
        with self._lock:
            started, self._step = text != self._step, text
            self._bar.set_description_str(f"{text} {share:.0%}" if 0 < share < 1 else text, started)
            self._bar.update(0)
        if started:
            log.info(text)

    def advance(self, pieces: float) -> None:
        with self._lock:
            self._bar.update(min(pieces, self._bar.total - self._bar.n))


@contextmanager
def progress_of(pieces: int) -> Iterator[Progress]:
    """The bar is gone when the work ends. It is plain text, so a notebook needs no widgets."""
    watched = errors.is_jupyter or sys.stderr.isatty()
    layout = "{percentage:3.0f}% |{bar:20}| {elapsed} {desc}"
    with tqdm(total=pieces, bar_format=layout, leave=False, miniters=0, disable=not watched) as bar:
        yield Progress(bar)
