"""The methods' cards. Reading them imports none of the methods."""

import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import Any, Literal

from bench.cards import Function, ProcedureCard, Record, read_cards
from bench.embedders.command import DEFAULT_TIME_LIMIT, Command
from bench.embedders.weights import Pretraining, Weights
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

_CARDS = Path(__file__).with_name("cards")


class Slow(Record):
    """The cost of a method that a run on a user's file leaves out unless it is named."""

    cpu_seconds_per_1000_cells: float
    """The median over the published jobs."""
    up_to_cells: int | None = None
    """Where the time stops growing, as scVI then trains for fewer epochs."""

    def cpu_seconds(self, n_cells: int) -> float:
        return self.cpu_seconds_per_1000_cells * min(n_cells, self.up_to_cells or n_cells) / 1000


class MethodCard(ProcedureCard):
    type: MethodType
    baseline: bool = False
    """Whether the row carries the baseline badge."""
    function: Function | None = None
    """`module:name` of a function from an AnnData and `parameters` to an `Embedding`."""
    command: Command | None = None
    """In place of a function: a program that reads counts and writes an embedding."""
    recorded_command: tuple[str, ...] = ()
    """Stands for one of our commands in jobs' ids. As for a function, `revision` marks a change."""
    time_limit: float = DEFAULT_TIME_LIMIT
    """For the command, in seconds."""
    folder: Path = _CARDS
    """Where the command runs."""
    starts_from: str | None = None
    """A method whose `Embedding` is passed to the function as `start`."""
    shares_steps: bool = False
    """Whether the function takes `once`, through which recipes share the steps that agree."""
    changes_counts: bool = True
    """False spares a copy of the matrix."""
    peak_kb_per_cell: float = 10
    """Roughly the memory that it needs beside the counts, to plan how many jobs run at a time."""
    weights: Weights | None = None
    """Pretrained weights, whose folder is passed to the function as `weights`."""
    pretraining: Pretraining | None = None
    fewest_cells_per_batch: int = 1
    """The method doesn't apply to a dataset with a smaller batch."""
    r_package: str | None = None
    program: str | None = None
    """A program that the function calls."""
    setup: str | None = None
    """What else a user must provide, for a method that we have never run."""
    ignores_labels: bool = False
    """Though its type would allow them."""
    slow: Slow | None = None
    variant_of: str | None = None
    """The id of the method, if this card is that method with `chosen` parameters."""
    chosen: dict[str, Any] = {}
    arguments: tuple[str, ...] = ()
    """What names this row on the command line, if its id doesn't."""

    @property
    def is_own(self) -> bool:
        return callable(self.function) or self.folder != _CARDS

    @property
    def genes(self) -> Any:
        """What takes the place of a built-in method's choice of genes, if anything."""
        return None if self.is_own else self.chosen.get("genes")

    @property
    def runs_own_function(self) -> bool:
        return callable(self.function) or getattr(self.genes, "is_own", False)

    @property
    def columns_used(self) -> tuple[str, ...]:
        return () if self.ignores_labels else VISIBLE_COLUMNS[self.type]

    @property
    def uses_labels(self) -> bool:
        return "label" in self.columns_used

    @property
    def runs_by_default(self) -> bool:
        """False for a model that we haven't run, which may take gigabytes to download."""
        return not self.setup and (not self.weights or self.weights.tried)

    def missing(self) -> str | None:
        if extra := super().missing():
            return extra
        if self.r_package and not _has_r_package(self.r_package):
            return f"R, with the {self.r_package} package"
        if self.program and not shutil.which(self.program):
            return f"the program {self.program!r}"
        if self.command and not _has_program(self.command[0], self.folder):
            return f"the program {self.command[0]!r}"
        return None


def _has_program(program: str, folder: Path) -> bool:
    return bool(shutil.which(folder / program if "/" in program else program))


@cache
def _has_r_package(name: str) -> bool:
    if not shutil.which("Rscript"):
        return False
    probe = ["Rscript", "--default-packages=base", "-e", f"find.package('{name}')"]
    return subprocess.run(probe, capture_output=True).returncode == 0


@cache
def method_cards() -> dict[str, MethodCard]:
    return read_cards(_CARDS, MethodCard)


@cache
def bridged_cards() -> dict[str, MethodCard]:
    """Methods that scFoundry runs. Their ids stay free for users' own cards and contributions."""
    return read_cards(Path(__file__).with_name("foundry") / "cards", MethodCard)


def runnable_cards() -> dict[str, MethodCard]:
    return method_cards() | bridged_cards()


def method_card(method_id: str) -> MethodCard:
    if method_id not in runnable_cards():
        raise unknown("method", method_id, runnable_cards())
    return runnable_cards()[method_id]
