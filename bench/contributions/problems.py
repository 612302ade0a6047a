"""What is wrong with a contribution, and where."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path

from bench.errors import BenchError


@dataclass(frozen=True, order=True)
class Problem:
    path: Path
    line: int
    """0 for the file as a whole."""
    message: str
    warning: bool = False

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}" if self.line else self.path
        return printable(f"{place}: {'warning' if self.warning else 'error'}: {self.message}")


class Weight(IntEnum):
    NOTE = auto()
    DOUBT = auto()
    """The check warns of it, as of the two below."""
    FLAG = auto()
    """The row takes no position, even once it is rescored."""
    SAW_LABELS = auto()
    """It is also shown with the methods that saw the labels."""


@dataclass(frozen=True)
class Finding:
    """What the audit, or a comparison with the other rows, says of a contribution."""

    text: str
    weight: Weight


def printable(text: str) -> str:
    """A stranger's text must not steer the terminal, or start a line of its own in a log."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problem for problem in problems if not problem.warning)


def refuse(summary: str, problems: Iterable[Problem]) -> None:
    """Raise one error that lists them all, unless they are only warnings."""
    if errors := errors_in(problems):
        raise BenchError("\n".join([summary, *map(str, errors)]))
