"""What `--dataset` names: one of ours by its id, or a user's file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Unpack

from anndata import AnnData

from bench.datasets.catalog import DatasetCard, dataset_card, dataset_cards
from bench.datasets.download import OnBytes
from bench.datasets.files.load import FileOptions, load_file
from bench.datasets.load import cached_path, fetch_sources, load_card
from bench.errors import BenchError, Unavailable
from bench.results.schema import UserFile
from bench.results.store import Store
from bench.runner.isolation import isolated
from bench.runner.naming import Names
from bench.storage import cache_dir

_USUAL_BYTES_PER_CELL = 16_000


@dataclass(frozen=True)
class Input:
    """A dataset that any process can load. Its id and fingerprint make it a key for caches."""

    id: str
    fingerprint: str
    """Empty until `obtain` finds it, if neither a card nor stored results give it."""
    read: Callable[[], AnnData] = field(compare=False)
    remark: str = field(default="", compare=False)
    """What a user should know of how their file was read."""
    card: DatasetCard | None = field(default=None, compare=False)
    source: UserFile | None = field(default=None, compare=False)
    """For a user's file, which has no card."""
    n_cells: int = field(default=0, compare=False)
    n_bytes: int = field(default=0, compare=False)
    """The cells of a user's file, and the memory of its counts."""

    def load(self) -> AnnData:
        try:
            dataset = self.read()
        except (BenchError, OSError) as error:
            raise Unavailable(str(error)) from error
        if (found := dataset.uns["fingerprint"]) == self.fingerprint:
            return dataset
        if not self.card:
            raise Unavailable(f"The file of {self.id!r} changed during the run.")
        raise Unavailable(
            f"Dataset {self.id!r} has the fingerprint {found}, but its stored results have "
            f"{self.fingerprint}, so new scores would not compare. To start it again, use another "
            f"results folder, or move {self.id} out of this one."
        )

    def check_has_all_genes(self) -> None:
        if self.card and self.card.preselected_genes:
            raise BenchError(
                f"Dataset {self.id!r} has only preselected genes, so it can't test a way of "
                "choosing genes. Use it with: bench run embedding"
            )

    def prepare(self) -> None:
        """A user's file needs nothing, and was read when the run was planned."""
        if self.card:
            self.load()

    def size(self) -> tuple[int, int]:
        """Its cells and the bytes of its counts, or 0 for what is not yet known."""
        if not self.card:
            return self.n_cells, self.n_bytes
        path = cached_path(self.card)
        n_bytes = path.stat().st_size if path.exists() else 0
        return self.card.cells or n_bytes // _USUAL_BYTES_PER_CELL, n_bytes


@dataclass(frozen=True)
class Variant:
    """A track's own options that make other data of the same file, such as another split."""

    options: dict[str, list[str]] = field(default_factory=dict)
    fingerprint: Callable[[str], str] = str
    """From the file's fingerprint to the one that the track stores."""
    unscored: bool = False
    """Whether it also takes the cells that lack a label or a batch."""


def resolve(
    names: Sequence[str],
    *,
    store: Store,
    variant: Variant | None = None,
    label: str | None = None,
    **options: Unpack[FileOptions],
) -> list[Input]:
    """Downloads nothing. Where a card pins no fingerprint, that of the results in `store` holds."""
    given = [name for name, value in {"label": label, **options}.items() if value]
    if given and not any(map(is_file, names)):
        raise BenchError(f"--{given[0]} says how to read a file, and no --dataset is a file.")
    stored = dict(store.read("jobs")[["dataset", "fingerprint"]].to_numpy())
    from_file = partial(_from_file, Names(store), variant or Variant(), label, options)
    inputs = [
        from_file(Path(name)) if is_file(name) else _from_card(name, stored)
        for name in dict.fromkeys(names)
    ]
    # Two paths may lead to the same data.
    return list(dict.fromkeys(inputs))


def obtain(
    inputs: Sequence[Input], *, on_start: Callable[[str], None], on_bytes: OnBytes
) -> tuple[list[Input], dict[str, str]]:
    """The inputs that can be had, each with its fingerprint, and by id why the others can't.

    `on_start` is told the id of each one that has to be downloaded or read through.
    """
    ready, lacks = [], {}
    for each in inputs:
        try:
            ready.append(_obtain(each, on_start, on_bytes))
        except (BenchError, OSError) as error:
            lacks[each.id] = str(error)
    return ready, lacks


def _obtain(data: Input, on_start: Callable[[str], None], on_bytes: OnBytes) -> Input:
    if not data.card or (data.fingerprint and cached_path(data.card).exists()):
        return data
    on_start(data.id)
    if not cached_path(data.card).exists():
        fetch_sources(data.card, on_bytes)
    if data.fingerprint:
        return data
    # In a process of its own, so that a dataset too large for memory takes nothing else with it.
    log = cache_dir("logs") / f"{data.id}.log"
    found = isolated(partial(_fingerprint, data.card), threads=1, log=log)
    return replace(data, fingerprint=found)


def _fingerprint(card: DatasetCard) -> str:
    return load_card(card).uns["fingerprint"]


def is_file(name: str) -> bool:
    return name not in dataset_cards() and (bool(Path(name).suffix) or Path(name).exists())


def _from_card(dataset_id: str, stored: dict[str, str]) -> Input:
    card = dataset_card(dataset_id)
    # A track may add to a stored fingerprint, after a hyphen.
    fingerprint = card.fingerprint or stored.get(card.id, "").partition("-")[0]
    return Input(card.id, fingerprint, partial(load_card, card), card=card)


def _from_file(
    names: Names, variant: Variant, label: str | None, options: FileOptions, path: Path
) -> Input:
    if label is None:
        raise BenchError(f"Name the column of cell types in {path} with --label.")
    load = partial(load_file, label=label, unscored=variant.unscored)
    dataset = load(path, **options)
    # A job may run in another folder.
    if cells := options.get("cells"):
        options = options | {"cells": Path(cells).expanduser().absolute()}
    read = partial(load, path.expanduser().absolute(), **options)
    typed = {
        f"--{name}": list(value) if isinstance(value, list | tuple) else [str(value)]
        for name, value in {"label": label, **options}.items()
        if value
    }
    if cells:
        typed["--cells"] = [str(Path(cells).expanduser().resolve())]
    source = UserFile(str(path.expanduser().resolve()), typed | variant.options)
    fingerprint = dataset.uns["fingerprint"]
    name, naming = names.give(path, source, variant.fingerprint(fingerprint))
    remark = "\n".join(filter(None, [*dataset.uns["remarks"], naming]))
    n_bytes = dataset.X.data.nbytes + dataset.X.indices.nbytes
    return Input(
        name, fingerprint, read, remark, source=source, n_cells=dataset.n_obs, n_bytes=n_bytes
    )
