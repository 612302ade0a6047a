"""What a board says, in sentences: who is best, and whether that holds on the next dataset."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from bench.ranking.tiers import RELIABLE, Ranking
from bench.ranking.words import best_sentence, listed
from bench.report.wording import counted, number

_MOST_NAMED = 7


class Headline(NamedTuple):
    answer: str
    reliability: str = ""
    command: str = ""
    """Finds the answer for the reader's own data. Empty if the board's order repeats."""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.answer, self.reliability]))

    @property
    def lines(self) -> list[str]:
        """For a terminal."""
        return [str(self), *([f"To find out on yours: {self.command}"] if self.command else [])]


def headline(
    ranking: Ranking,
    name: Callable[[str], str],
    *,
    command: str,
    contributed: Collection[str] = (),
    entry: str = "method",
    unit: str = "dataset",
) -> Headline:
    """`name` gives an entry's name with its badges. `entry` and `unit` are what they are called.

    Rescoring can't show that the labels went unused, so a `contributed` entry is never the
    answer. One that leads is named beside it.
    """
    ours = ranking.without(contributed) if contributed else ranking
    answer = _answer(ours, name, entry, unit)
    leading = ranking.best if ranking.has_tiers else ranking.placed[:1]
    if theirs := [name(each) for each in leading if each in contributed]:
        answer += (
            f" That is among the {entry}s that maintainers ran from code. {listed(theirs)} "
            f"{'is' if len(theirs) == 1 else 'are'} at the top too, on the author's word."
        )
    return Headline(answer, reliability(ours.agreement, unit), "" if ours.reliable else command)


def _answer(ranking: Ranking, name: Callable[[str], str], entry: str, unit: str) -> str:
    placed, best = ranking.placed, [name(each) for each in ranking.best]
    if not placed:
        return f"No {entry} has results on every {unit}, so none is best."
    if len(placed) == 1:
        return f"{best[0]} is the only {entry} with a position."
    if not ranking.has_tiers:
        first = [name(each) for each in placed if ranking.standings.at[each, "position"] == 1]
        evidence = counted(ranking.n_units, unit)
        if ranking.n_groups < ranking.n_units:
            evidence += f" from {counted(ranking.n_groups, 'study', 'studies')}"
        return (
            f"{listed(first, _MOST_NAMED)} {'comes' if len(first) == 1 else 'come'} first on "
            f"{evidence}, which is too little evidence to call a lead real."
        )
    if len(best) == 1:
        return f"{best[0]} is best, and its lead is real."
    if len(best) == len(placed) > _MOST_NAMED:
        return f"All {len(best)} {entry}s are tied for best: none has a real lead."
    return best_sentence(best, _MOST_NAMED)


def reliability(
    agreement: float | None, unit: str, doubt: str = "the best choice depends on the dataset"
) -> str:
    """What a `Ranking.agreement` says. `doubt` is what follows if it is low."""
    if agreement is None:
        return ""
    halves, measure = f"Two halves of the {unit}s", f"correlation {number(agreement)}"
    if agreement >= RELIABLE:
        return f"{halves} agree on the order ({measure})."
    return f"{halves} differ on the order ({measure}), so {doubt}."
