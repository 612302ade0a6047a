"""The crafted designs: how many cells get a signal, in which genes, and what is added."""

from itertools import product
from math import inf
from typing import Literal, NamedTuple

GROUPS = {"common": 30, "rare": 5}
"""The crafted cells, in percent of the host's."""
SIZES = (10, 25, 50, 100, 300, 600)


class Region(NamedTuple):
    """The genes whose fraction of zeros in the host's cells lies strictly between two bounds."""

    above: float
    below: float
    meaning: str


class Recipe(NamedTuple):
    region: str
    kind: Literal["add", "poisson", "proportional"]
    amount: float

    @property
    def name(self) -> str:
        changes = {
            "add": f"{self.amount:g} counts more",
            "poisson": f"about {self.amount:g} counts more",
            "proportional": f"about {self.amount + 1:g} times the counts",
        }
        return f"{self.region} genes, {changes[self.kind]}"


class Design(NamedTuple):
    recipe: Recipe
    size: int
    """The number of crafted genes."""
    group: str = "common"

    @property
    def region(self) -> str:
        return self.recipe.region

    @property
    def percent(self) -> int:
        return GROUPS[self.group]

    @property
    def id(self) -> str:
        suffix = "" if self.group == "common" else f"-{self.group}"
        return f"{self.region}-{self.recipe.kind}-{self.size}{suffix}"

    @property
    def name(self) -> str:
        return f"{self.size} {self.recipe.name}, in a {self.group} group"


REGIONS = {
    "sparse": Region(0.9, inf, "detected in under 10% of the host's cells"),
    "medium": Region(0.45, 0.55, "detected in about half of the host's cells"),
    "dense": Region(-inf, 0.1, "detected in over 90% of the host's cells"),
}

RECIPES = (
    Recipe("sparse", "poisson", 0.5),
    Recipe("medium", "add", 2),
    Recipe("medium", "poisson", 1.5),
    Recipe("medium", "proportional", 3),
    Recipe("dense", "add", 10),
    Recipe("dense", "proportional", 1.5),
)

_DESIGNS = (Design(recipe, size, group) for group, recipe, size in product(GROUPS, RECIPES, SIZES))
DESIGNS = {design.id: design for design in _DESIGNS}

PAPERS_DESIGNS = {
    name: design
    for name, design in DESIGNS.items()
    if design.group == "common" and design.size >= 50
}
"""The 24 of Liu et al. 2025."""
