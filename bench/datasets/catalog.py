"""The datasets' cards. Reading them touches no counts."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, Literal

import yaml

from bench.cards import Card, Record
from bench.errors import BenchError, known

CARDS = Path(__file__).with_name("cards")


class Source(Record):
    file: str
    url: str
    sha256: str | None = None
    """Optional for an .h5ad or .h5ad.gz: later downloads must then match the first whole one."""
    requirement: str | None = None
    """Set for a wheel, which pip fetches from the user's own index. `url` is then its home page."""
    conversion: str | None = None
    """Set for a file that the user makes from what `url` gives, and says how."""


class Filter(Record):
    """Chooses the rows of a table by the text in one column."""

    column: str
    keep: tuple[str, ...] | None = None
    """None keeps every value but those in `drop`."""
    drop: tuple[str, ...] = ()


class Split(Record):
    """How the atlas track divides a dataset into a reference and a query."""

    query_batches: tuple[str, ...]
    unseen_labels: tuple[str, ...] = ()
    """Taken out of the reference, so that only the query has them."""
    reason: str = ""


class DatasetCard(Card):
    collection: str
    """Each collection has a ranking of its own."""
    tissue: str
    species: str
    study: str
    """Datasets of one study are not independent, so intervals resample studies."""
    citation: str
    doi: str | None = None
    origin: str
    """Where this copy comes from, and whose labels it has."""
    caveat: str
    batch_kind: Literal["technical", "partly-biological", "none"]
    batch_meaning: str
    preselected_genes: bool = False
    """The source kept only chosen genes, so the dataset can't test a way of choosing them."""
    cells: int | None = None
    genes: int | None = None
    labels: int | None = None
    batches: int | None = None
    fingerprint: str | None = None
    """Pinned here, so that results can be checked and resumed without the counts.

    It and the sizes are None for a dataset whose files we have not yet read.
    """
    split: Split | None = None
    loader: str
    """`module:name` of the function that reads the downloaded `sources`."""
    options: dict[str, Any] = {}
    """The loader's keyword arguments."""
    sources: tuple[Source, ...] = ()
    filters: tuple[Filter, ...] = ()
    """Which cells to keep, by `label`, `batch` or another column that the loader gives."""
    smallest_batch: int = 1
    """A batch that the filters leave with fewer cells is dropped."""
    subset_of: str | None = None
    """The dataset whose cells this one filters further. Its card fills in what this one omits."""

    @property
    def source_id(self) -> str:
        """A subset shares its parent's files and cell ids."""
        return self.subset_of or self.id

    def declared_split(self) -> Split:
        if not self.split:
            raise BenchError(f"The card of {self.id!r} declares no reference and query.")
        return self.split

    @property
    def download(self) -> str:
        """The same for all datasets that come from one file."""
        return self.sources[0].url if self.sources else self.source_id


_NEVER_INHERITED = {"name", "cells", "genes", "labels", "batches", "fingerprint", "split"}


@cache
def dataset_cards() -> dict[str, DatasetCard]:
    """By id, the starter collection first."""
    written = {path.stem: yaml.safe_load(path.read_bytes()) for path in CARDS.glob("*/*.yaml")}
    cards = [DatasetCard(id=name, **_inherit(fields, written)) for name, fields in written.items()]
    cards += [card for path in CARDS.glob("*.yaml") for card in _collection_cards(path)]
    cards.sort(key=lambda card: (card.collection != "starter", card.collection, card.id))
    return {card.id: card for card in cards}


def dataset_card(dataset_id: str) -> DatasetCard:
    return dataset_cards()[known("dataset", dataset_id, dataset_cards())]


def collection_ids(collection: str) -> list[str]:
    cards = dataset_cards().values()
    known("collection", collection, [card.collection for card in cards])
    return [card.id for card in cards if card.collection == collection]


def _inherit(fields: dict[str, Any], written: dict[str, dict[str, Any]]) -> dict[str, Any]:
    if "subset_of" not in fields:
        return fields
    parent = written[fields["subset_of"]]
    inherited = {key: value for key, value in parent.items() if key not in _NEVER_INHERITED}
    return inherited | fields | {"filters": parent.get("filters", []) + fields["filters"]}


def _collection_cards(path: Path) -> Iterator[DatasetCard]:
    """The cards of a collection that is one study, published as one file for each tissue.

    `pinned` holds, by id, what is known of each tissue once it has been read.
    """
    shared = yaml.safe_load(path.read_bytes())
    name, url, tissues = (shared.pop(key) for key in ("name", "url", "tissues"))
    pinned = shared.pop("pinned", {})
    for dataset_id, in_url in tissues.items():
        own = pinned.get(dataset_id, {})
        checksum = own.pop("sha256", None)
        tissue, address = in_url.replace("_", " ").capitalize(), url.format(tissue=in_url)
        yield DatasetCard(
            id=dataset_id,
            name=name.format(tissue=tissue),
            collection=path.stem,
            tissue=tissue,
            sources=(Source(file=address.rpartition("/")[2], url=address, sha256=checksum),),
            **own,
            **shared,
        )
