"""An author's file for one dataset: found, read and scored."""

from abc import ABC, abstractmethod
from collections import defaultdict
from pathlib import Path
from pkgutil import resolve_name
from typing import ClassVar

from anndata import AnnData

from bench.contributions.audit import Tally
from bench.contributions.rules import Rules
from bench.contributions.scores import Field, ScoreRow
from bench.datasets.catalog import DatasetCard, dataset_card
from bench.errors import BenchError
from bench.results.load import Tables


class Entry(ABC):
    endings: ClassVar[tuple[str, ...]]
    size: str
    """In words."""
    genes: list[str] | None = None
    """For the contribution to keep, in place of a link to the file."""

    @abstractmethod
    def __init__(self, dataset: DatasetCard, path: Path) -> None:
        """Raises BenchError if the file can't be scored."""

    @staticmethod
    @abstractmethod
    def cells(dataset: DatasetCard) -> AnnData:
        """The cells that the author's method is given."""

    @abstractmethod
    def score(self, route: str | None, threads: int) -> Tables: ...

    def audit(self, threads: int) -> Tally | None:
        """The evidence on whether it saw the labels, if the track has a way to tell."""
        return None

    def figures(self, threads: int) -> Tables:
        """What the site shows beside the scores, once they are verified."""
        return {}


def kind_of_entry(rules: Rules) -> type[Entry]:
    return resolve_name(rules.entry)


def files_in(folder: Path, rules: Rules) -> dict[str, list[Path]]:
    """The files that could be entries, by their names without the ending."""
    if not folder.is_dir():
        raise BenchError(f"There is no folder {folder}. Name the one that holds the files.")
    files = defaultdict(list)
    for path in sorted(folder.iterdir()):
        if path.suffix.lower() in kind_of_entry(rules).endings and not path.name.startswith("."):
            files[path.stem.casefold()].append(path)
    return dict(files)


def read_entries(files: dict[str, Path], rules: Rules) -> dict[str, Entry]:
    """By dataset. All files are read first, and all faults told."""
    entries, faults = {}, []
    for dataset, path in files.items():
        try:
            entries[dataset] = kind_of_entry(rules)(dataset_card(dataset), path)
        except BenchError as error:
            faults.append(str(error))
    if faults:
        raise BenchError("\n".join(faults))
    return entries


def as_scores(field: Field, tables: Tables) -> list[ScoreRow]:
    return [
        ScoreRow(
            field,
            row.seed,
            row.metric,
            row.value if row.status == "ok" else None,
            row.status,
            " ".join(row.note.split()),
        )
        for row in tables["scores"].itertuples()
    ]
