"""The methods' cards. Reading them imports none of the methods."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from bench.cards import Card, read_cards
from bench.errors import unknown

MethodType = Literal["zero-shot", "integration", "sees-labels", "control"]

# The columns of `obs` that each type of method is given. The rest is withheld.
VISIBLE_COLUMNS: dict[MethodType, tuple[str, ...]] = {
    "zero-shot": (),
    "integration": ("batch",),
    "sees-labels": ("batch", "label"),
    "control": ("label",),
}

# The ranked types, each with the method that it has to beat to be worth its cost.
BASELINE_OF_TYPE: dict[MethodType, str] = {"zero-shot": "pca", "integration": "harmony"}
UNRANKED_TYPES = VISIBLE_COLUMNS.keys() - BASELINE_OF_TYPE.keys()

# A module that each of the package's extras installs.
MODULE_OF_EXTRA = {"scvi": "scvi"}


class MethodCard(Card):
    type: MethodType
    baseline: bool = False
    """Whether the row carries the baseline badge."""
    summary: str
    recipe: str
    paper: str | None = None
    code: str | None = None
    function: str
    """`module:name` of a function from an AnnData and `parameters` to an `Embedding`."""
    parameters: dict[str, Any] = {}
    revision: int = 1
    """Raised when the function's output changes, so that its results are computed again."""
    starts_from: str | None = None
    """A method whose `Embedding` is passed to the function as `start`."""
    libraries: tuple[str, ...] = ()
    """Distributions whose versions are recorded with each result."""
    extra: str | None = None

    def missing(self) -> str | None:
        """What to install before this method can run here, if anything."""
        if self.extra and not find_spec(MODULE_OF_EXTRA[self.extra]):
            return f'the {self.extra} extra: pip install ".[{self.extra}]" in a Cellboard checkout'
        return None


@cache
def method_cards() -> dict[str, MethodCard]:
    return read_cards(Path(__file__).with_name("cards"), MethodCard)


def method_card(method_id: str) -> MethodCard:
    if method_id not in method_cards():
        raise unknown("method", method_id, method_cards())
    return method_cards()[method_id]
