"""What a first download shows of a dataset, and writing it on the card for all later ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import anndata
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString as Quoted

from bench.cards import Record
from bench.datasets import catalog
from bench.datasets.catalog import DatasetCard
from bench.datasets.download import expected_checksum
from bench.datasets.load import cached_path
from bench.storage import replacing


class Pin(Record):
    cells: int
    genes: int
    labels: int
    batches: int
    fingerprint: str
    checksums: dict[str, str | None]
    """By the name of the source file."""


def first_seen(card: DatasetCard) -> Pin | None:
    """From the cache, if the card pins nothing and the dataset has been loaded here."""
    if card.fingerprint or not cached_path(card).exists():
        return None
    dataset = anndata.read_h5ad(cached_path(card), backed="r")
    dataset.file.close()
    return Pin(
        cells=dataset.n_obs,
        genes=dataset.n_vars,
        labels=dataset.obs["label"].nunique(),
        batches=dataset.obs["batch"].nunique(),
        fingerprint=dataset.uns["fingerprint"],
        checksums={each.file: expected_checksum(card.source_id, each) for each in card.sources},
    )


def write_pin(card: DatasetCard, pin: Pin) -> None:
    # In quotes, since hex digits may look like a number.
    facts = pin.model_dump(exclude={"checksums"}) | {"fingerprint": Quoted(pin.fingerprint)}
    files = {path.stem: path for path in catalog.CARDS.glob("*/*.yaml")}
    if card.id not in files:
        [checksum] = pin.checksums.values()
        with _editing(catalog.CARDS / f"{card.collection}.yaml") as fields:
            fields.setdefault("pinned", {})[card.id] = facts | {"sha256": checksum}
        return
    with _editing(files[card.id]) as fields:
        fields.update(facts)
    # A subset's files are listed on its parent's card.
    with _editing(files[card.source_id]) as fields:
        for source in fields.get("sources", []):
            source["sha256"] = pin.checksums[source["file"]]


@contextmanager
def _editing(path: Path) -> Iterator[dict]:
    """The card's comments and folded text stay as they were written."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    fields = yaml.load(path)
    yield fields
    with replacing(path) as scratch:
        yaml.dump(fields, scratch)
    catalog.dataset_cards.cache_clear()
