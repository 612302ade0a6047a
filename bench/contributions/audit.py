"""The label audit's verdict: whether an embedding gets too many of the hard cells right."""

from collections.abc import Iterable, Mapping
from math import log
from typing import Annotated, Self

from pydantic import Field, model_validator

from bench.cards import Record

# benchmarks/label_audit.py shows how these part honest embeddings from the rest.
HONEST_SHARE = 0.25
_ODDS = 1_000
_FEWEST_HARD = 8

Count = Annotated[int, Field(ge=0, le=10**9)]


class Tally(Record):
    """How an embedding does on the hard cells: those that every honest judge mislabels."""

    hard: Count
    right: Count
    """The hard cells that a vote of their neighbours labels correctly."""
    lucky: Count
    """How many of those its noise could explain: as large a share as it gets wrong of the cells
    that every judge gets right."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if max(self.right, self.lucky) > self.hard:
            raise ValueError("neither right nor lucky can be more than hard")
        return self

    def beats(self, honest_share: float = HONEST_SHARE) -> bool:
        """Whether the tally is far likelier at its own share than at the best honest one."""
        if self.hard < _FEWEST_HARD:
            return False
        expected, wrong = honest_share * self.hard + self.lucky, self.hard - self.right
        if self.right <= expected:
            return False
        sides = (self.right, expected), (wrong, self.hard - expected)
        return sum(seen * log(seen / usual) for seen, usual in sides if seen) > log(_ODDS)

    def __str__(self) -> str:
        return (
            f"{self.right:,} of the {self.hard:,} cells that every honest judge mislabels "
            f"({self.right / max(self.hard, 1):.0%})"
        )


Audit = Mapping[str, Tally]
"""By dataset."""


def pooled(tallies: Iterable[Tally]) -> Tally:
    counts = [tally.model_dump() for tally in tallies]
    totals = {name: sum(each[name] for each in counts) for name in Tally.model_fields}
    return Tally.model_construct(None, **totals)


def saw_labels(audit: Audit) -> bool:
    """Each dataset also counts alone, or honest embeddings of the others would hide it."""
    return any(tally.beats() for tally in [pooled(audit.values()), *audit.values()])


def is_conclusive(audit: Audit) -> bool:
    """Whether there were enough hard cells for the audit to flag anything."""
    return pooled(audit.values()).hard >= _FEWEST_HARD


def audit_in_words(audit: Audit) -> str:
    total = pooled(audit.values())
    if total.beats():
        return f"The label audit found that it saw the cell types. {evidence(total)}"
    if telling := [dataset for dataset, tally in audit.items() if tally.beats()]:
        found = f"The label audit found that it saw the cell types of {', '.join(telling)}."
        return f"{found} {evidence(pooled(audit[dataset] for dataset in telling))}"
    if not is_conclusive(audit):
        return (
            "The label audit can't tell whether it saw the cell types. Its datasets have too few "
            f"cells that every honest judge mislabels: {total.hard}."
        )
    return f"The label audit did not find that it saw the cell types. It gets right {total}."


def evidence(tally: Tally) -> str:
    return (
        f"It gets right {tally}. Without the labels, an embedding is expected to get under "
        f"{HONEST_SHARE:.0%} of them."
    )
