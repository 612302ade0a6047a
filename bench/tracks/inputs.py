"""What `--dataset` names: one of ours by its id, or a user's file."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from anndata import AnnData

from bench.datasets.catalog import dataset_card, dataset_cards
from bench.datasets.files import load_file
from bench.datasets.load import load_dataset
from bench.errors import BenchError, Unavailable


@dataclass(frozen=True)
class Input:
    """A dataset that any process can load."""

    id: str
    fingerprint: str
    read: Callable[[], AnnData]
    remark: str = ""
    """What a user should know of how their file was read."""

    def load(self) -> AnnData:
        try:
            dataset = self.read()
        except (BenchError, OSError) as error:
            raise Unavailable(str(error)) from error
        if dataset.uns["fingerprint"] != self.fingerprint:
            raise Unavailable(f"The file of {self.id!r} changed during the run.")
        return dataset

    def prepare(self) -> None:
        self.load()


def resolve(names: Sequence[str], *, label: str | None, batch: str | None) -> list[Input]:
    names = list(dict.fromkeys(names))
    if (label or batch) and not any(map(_is_file, names)):
        raise BenchError("--label and --batch name columns of a file, and no --dataset is a file.")
    inputs = [
        _from_file(Path(name), label, batch) if _is_file(name) else _from_card(name)
        for name in names
    ]
    for name, count in Counter(each.id for each in inputs).items():
        if count > 1:
            raise BenchError(f"Two files would both be stored as {name!r}. Rename one.")
    return inputs


def _is_file(name: str) -> bool:
    return name not in dataset_cards() and (bool(Path(name).suffix) or Path(name).exists())


def _from_card(dataset_id: str) -> Input:
    card = dataset_card(dataset_id)
    return Input(card.id, card.fingerprint, partial(load_dataset, card.id))


def _from_file(path: Path, label: str | None, batch: str | None) -> Input:
    if label is None:
        raise BenchError(f"Name the column of cell types in {path} with --label.")
    read = partial(load_file, path.resolve(), label=label, batch=batch)
    dataset = read()
    name = re.sub(r"[^\w-]+", "-", path.stem)
    # A file must never take the place of one of our datasets, on any file system.
    if name.casefold() in dataset_cards():
        name += "-file"
    remark = f"{path}: {dataset.n_obs:,} cells, with counts from {dataset.uns['counts_from']}."
    return Input(name, dataset.uns["fingerprint"], read, remark)
