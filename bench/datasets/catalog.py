"""The datasets' cards. Reading them touches no counts."""

from functools import cache
from pathlib import Path
from typing import Literal

from bench.cards import Card, Record, read_cards
from bench.errors import unknown


class Source(Record):
    file: str
    url: str
    sha256: str
    requirement: str | None = None
    """Set for a wheel, which pip fetches from the user's own index. `url` is then its home page."""


class DatasetCard(Card):
    collection: str
    """Each collection has a ranking of its own."""
    tissue: str
    species: str
    study: str
    """Datasets of one study are not independent, so intervals resample studies."""
    citation: str
    doi: str
    origin: str
    """Where this copy comes from, and whose labels it has."""
    caveat: str
    batch_kind: Literal["technical", "partly-biological", "none"]
    batch_meaning: str
    cells: int | None = None
    genes: int | None = None
    labels: int | None = None
    batches: int | None = None
    fingerprint: str | None = None
    """Pinned here, so that results can be checked and resumed without the counts.

    It and the sizes are None for a dataset whose files we have not yet read.
    """
    loader: str
    """`module:name` of the function that reads the downloaded `sources`."""
    sources: tuple[Source, ...]


@cache
def dataset_cards() -> dict[str, DatasetCard]:
    return read_cards(Path(__file__).with_name("cards"), DatasetCard)


def dataset_card(dataset_id: str) -> DatasetCard:
    if dataset_id not in dataset_cards():
        raise unknown("dataset", dataset_id, dataset_cards())
    return dataset_cards()[dataset_id]
