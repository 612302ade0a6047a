"""What every track's verdict says alike."""

from collections.abc import Iterable


def listed(names: Iterable[str], most: int = 5) -> str:
    """As a sentence lists them, with no more than `most` named.

    >>> listed("abc"), listed("abcdef", most=3)
    ('a, b and c', 'a, b and 4 others')
    """
    names = list(names)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def best_sentence(tied: Iterable[str], most: int = 5) -> str:
    """From the names of those that are tied with the best, best first.

    >>> best_sentence(["Harmony"]), best_sentence(["Harmony", "scVI"])
    ('Harmony is best.', 'Harmony and scVI are tied for best.')
    """
    tied = list(tied)
    return f"{listed(tied, most)} {'is' if len(tied) == 1 else 'are tied for'} best."
