"""The name that a user's file is stored under. Other data never gets the same one."""

import re
from collections.abc import Iterator
from itertools import count, zip_longest
from pathlib import Path

from bench.datasets.catalog import dataset_cards
from bench.datasets.files.read import name_of
from bench.results.schema import UserFile
from bench.results.store import Store

_LONGEST_ADDITION = 60


class Names:
    """Gives names to the files of one run."""

    def __init__(self, store: Store) -> None:
        self._sources = store.sources()
        self._fingerprints = dict(store.read("jobs")[["dataset", "fingerprint"]].to_numpy())
        self._given: dict[str, str] = {}

    def give(self, path: Path, source: UserFile, fingerprint: str) -> tuple[str, str]:
        """The name, and what the user should know of it, if anything."""
        own = _as_name(name_of(path))
        # A file must never take the place of one of our datasets, on any file system.
        own += "-file" if own.casefold() in dataset_cards() else ""
        if name := self._earlier_name(own, source, fingerprint):
            remark = ""
        else:
            taken = {each.casefold() for each in [*self._sources, *self._fingerprints]}
            taken |= dataset_cards().keys()
            name = next(each for each in self._ideas(own, source) if each.casefold() not in taken)
            remark = self._remark(path, own, name, fingerprint)
        if not still_holds(self._sources.get(name)):
            self._sources[name] = source
        self._fingerprints[name] = self._given[name] = fingerprint
        return name, remark

    def _earlier_name(self, own: str, source: UserFile, fingerprint: str) -> str | None:
        """That of the same file read the same way, changed or not, or else of a copy of it."""
        same_file = [name for name, each in self._sources.items() if each == source]
        # The first release left out the cells with no label, whose part comes after the hyphen.
        alike = (fingerprint, fingerprint.partition("-")[0])
        unchanged = [name for name, each in self._fingerprints.items() if each in alike]
        copies = [
            name
            for name in unchanged
            if name == own
            or (name in self._sources and name_of(self._sources[name].path) == name_of(source.path))
        ]
        names = [*(name for name in same_file if name in unchanged), *same_file, *copies]
        return next((n for n in names if self._given.get(n, fingerprint) == fingerprint), None)

    def _ideas(self, own: str, source: UserFile) -> Iterator[str]:
        """The file's own name, then one that says how it differs, and then that one numbered."""
        yield own
        if twins := [name for name, each in self._sources.items() if each.path == source.path]:
            twin = min(twins, key=len)
            name = f"{twin}-{_other_options(source, self._sources[twin])}"
        else:
            name = _other_place(own, Path(source.path), self._sources.get(own))
        yield _as_name(name)
        yield from (_as_name(f"{name}-{number}") for number in count(2))

    def _remark(self, path: Path, own: str, name: str, fingerprint: str) -> str:
        remarks = [
            f"{path} holds the same data as {other!r}, so a ranking of both counts it twice."
            for other, each in self._fingerprints.items()
            if each == fingerprint
        ][:1]
        if name != own:
            other = self._sources.get(own)
            held = " ".join([other.path, *other.arguments()]) if other else "other data"
            remarks.append(f"{path} is stored as {name!r}, since {own!r} is {held}. Both are kept.")
        return "\n".join(remarks)


def still_holds(recorded: UserFile | None) -> bool:
    """A dataset follows its file when that is moved, and stays with it when it is copied."""
    return recorded is not None and Path(recorded.path).exists()


def _other_place(own: str, path: Path, other: UserFile | None) -> str:
    """With the nearest folder that differs from the other's, or else with the file's ending."""
    theirs = Path(other.path).parent.parts if other else ()
    folders = zip_longest(reversed(path.parent.parts[1:]), reversed(theirs[1:]))
    folder = next((mine for mine, their in folders if mine and mine != their), None)
    return f"{folder[:_LONGEST_ADDITION]}-{own}" if folder else path.name


def _other_options(source: UserFile, other: UserFile) -> str:
    words: list[str] = []
    for option in source.options | other.options:
        if (values := source.options.get(option)) != other.options.get(option):
            name = option.removeprefix("--")
            shown = map(name_of, values or ()) if name == "cells" else values
            words += [name, *(shown or ())] if values else ["no", name]
    return "-".join(words)[:_LONGEST_ADDITION]


def _as_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text)
