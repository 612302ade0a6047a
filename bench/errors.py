"""The errors that a user is meant to read: each is one message, shown without a traceback."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class BenchError(ValueError):
    """Input that can't be used. The message names the cause."""


class Unavailable(BenchError):
    """This machine lacks something (an extra, a download). Never stored as a method's failure."""


class NotApplicable(BenchError):
    """A method has no meaning on this dataset. Its scores are stored as undefined."""


def known(kind: str, name: str, names: Collection[str]) -> str:
    """`name`, which is refused unless it is among `names`."""
    if name not in names:
        raise unknown(kind, name, names)
    return name


def unknown(kind: str, name: str, names: Iterable[str]) -> BenchError:
    """The error for a name that doesn't exist, with the nearest ones that do."""
    by_folded = {str(option).casefold(): str(option) for option in names}
    if near := get_close_matches(str(name).casefold(), by_folded):
        hint = f"Did you mean {' or '.join(repr(by_folded[match]) for match in near)}?"
    elif by_folded:
        hint = f"Choose from: {', '.join(by_folded.values())}."
    else:
        hint = "There are none."
    return BenchError(f"Unknown {kind} {name!r}. {hint}")
