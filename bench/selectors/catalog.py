"""The gene selectors' cards. Reading them imports none of the selectors."""

from functools import cache
from pathlib import Path
from typing import Literal

from bench.cards import Function, ProcedureCard, read_cards
from bench.errors import unknown

Approach = Literal[
    "control",
    "prior list",
    "simple",
    "excess variance",
    "model",
    "excess zeros",
    "goodness of fit",
    "correlation",
    "embedding",
    "graph",
    "supervised",
    "stable genes",
]
Visible = Literal["counts", "batches", "labels", "gene names"]


class SelectorCard(ProcedureCard):
    family: Approach
    sees: tuple[Visible, ...]
    """What the selector is given. Anything else is withheld from it."""
    size: int | None
    """How many genes it selects unless asked for a number. None if it chooses for itself."""
    takes_n: bool = True
    """False if it puts its genes in no order, and so can only choose its own number."""
    randomised: bool = False
    control: bool = False
    """A yardstick for the others, which nobody would use to find informative genes."""
    agreement: str
    """How closely it matches its original, and how that was measured."""
    differences: tuple[str, ...] = ()
    """Where the sources conflict or we depart from them, and what we follow."""
    function: Function
    """`module:name` of a function that returns `Scores`. See `bench.selectors.select`."""
    gene_list: str | None = None
    """A published list of genes, which the function fetches by calling its `gene_list`."""
    named: str = ""
    """What `--method` takes for a user's own selector, in any folder."""

    @property
    def is_own(self) -> bool:
        return callable(self.function)


@cache
def selector_cards() -> dict[str, SelectorCard]:
    return read_cards(Path(__file__).with_name("cards"), SelectorCard)


def selector_card(selector_id: str) -> SelectorCard:
    if selector_id not in selector_cards():
        raise unknown("selector", selector_id, selector_cards())
    return selector_cards()[selector_id]
