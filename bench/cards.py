"""What all cards share: each is a frozen, typed record, kept as one YAML file named by its id."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict

from bench.errors import Unavailable

# The modules that each of the package's extras installs.
MODULES_OF_EXTRA = {
    "scvi": ("scvi",),
    "scanorama": ("scanorama",),
    "fastmnn": ("scranpy",),
    "pretrained": ("sentence_transformers", "torch", "transformers"),
}


Function = str | Callable[..., Any]
"""One of ours, as `module:name`, or a user's own. A card's file can only hold the first."""


def how_to_install(extra: str) -> str:
    return f'pip install ".[{extra}]" in a Cellboard checkout'


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Card(Record):
    id: str
    name: str


class ProcedureCard(Card):
    """What is said of anything that a track runs and compares: an embedder or a gene selector."""

    summary: str = ""
    recipe: str = ""
    paper: str | None = None
    code: str | None = None
    parameters: dict[str, Any] = {}
    more_parameters: dict[str, Any] = {}
    """Those that enter a job's id only when changed, so adding one makes no result stale."""
    takes_any_parameter: bool = False
    revision: int | str = 1
    """Changed when the method's output changes, so that its results are computed again."""
    libraries: tuple[str, ...] = ()
    """Distributions whose versions are recorded with each result."""
    extra: str | None = None

    @property
    def all_parameters(self) -> dict[str, Any]:
        return self.parameters | {
            n: v for n, v in self.more_parameters.items() if n not in self.parameters
        }

    def takes(self, parameter: str) -> bool:
        return self.takes_any_parameter or parameter in self.all_parameters

    def missing(self) -> str | None:
        """What to install before this method can run here, if anything."""
        if self.extra and not all(map(find_spec, MODULES_OF_EXTRA[self.extra])):
            return f"the {self.extra} extra: {how_to_install(self.extra)}"
        return None

    def require_installed(self) -> None:
        if missing := self.missing():
            raise Unavailable(f"{self.name} needs {missing}.")


CardT = TypeVar("CardT", bound=Card)


def read_cards(folder: Path, model: type[CardT]) -> dict[str, CardT]:
    """Every card under `folder`, by id."""
    return {
        path.stem: model(id=path.stem, **yaml.safe_load(path.read_bytes()))
        for path in sorted(folder.rglob("*.yaml"), key=lambda path: path.stem)
    }
