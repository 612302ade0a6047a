"""What a runner hands back: a results folder, with a note of the datasets that it first saw."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from bench.datasets.catalog import DatasetCard, dataset_card
from bench.datasets.pins import Pin, first_seen, write_pin
from bench.errors import BenchError
from bench.results.store import Store
from bench.storage import replacing

_NOTE = "first-seen.json"
_PINS = TypeAdapter(dict[str, Pin])


def start_from(published: Store, folder: Path) -> None:
    """So that the runner does only the jobs that the board lacks."""
    published.folder.mkdir(parents=True, exist_ok=True)
    shutil.copytree(published.folder, folder / published.track)


def note_first_seen(cards: Sequence[DatasetCard], folder: Path) -> None:
    pins = {card.id: pin for card in cards if (pin := first_seen(card))}
    with replacing(folder / _NOTE) as scratch:
        scratch.write_bytes(_PINS.dump_json(pins))


def noted_pins(folders: Sequence[Path]) -> dict[str, Pin]:
    """By dataset. All runners that downloaded one must have got the same."""
    pins: dict[str, Pin] = {}
    for note in filter(Path.exists, (folder / _NOTE for folder in folders)):
        for dataset, pin in _PINS.validate_json(note.read_bytes()).items():
            if pins.setdefault(dataset, pin) != pin:
                raise BenchError(
                    f"Two shards downloaded different copies of {dataset!r}, so nothing was "
                    "merged. Its source may have changed meanwhile: run the workflow again."
                )
    return pins


def pin_scored(pins: dict[str, Pin], store: Store) -> list[str]:
    """Pin the datasets whose stored results are of the copy that was seen, and name them."""
    jobs = store.read("jobs")
    # A track may add to a fingerprint, after a hyphen.
    scored = {(job.dataset, job.fingerprint.partition("-")[0]) for job in jobs.itertuples()}
    pinned = [dataset for dataset in sorted(pins) if (dataset, pins[dataset].fingerprint) in scored]
    for dataset in pinned:
        write_pin(dataset_card(dataset), pins[dataset])
    return pinned
