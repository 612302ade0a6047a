"""The maintainers' record that they rescored a contribution: `<results>/verified/<id>/`."""

from datetime import date
from pathlib import Path

from pydantic import ValidationError

from bench.cards import Record
from bench.contributions.audit import Tally
from bench.contributions.folder import Contribution
from bench.errors import BenchError

FORMAT_VERSION = 1
RECORD_FILE = "record.json"


class Verification(Record):
    format: int = FORMAT_VERSION
    sha256: dict[str, str]
    """Of the contribution's card and scores. The record holds only while both are unchanged."""
    verified_on: date
    largest_difference: float
    audit: dict[str, Tally] | None = None
    """By dataset. A selector has none, nor has an embedding that the first release rescored."""


def verified_folder(results: Path, method_id: str) -> Path:
    """It holds the record, and the rescored tables in the layout of any results folder."""
    return results / "verified" / method_id


def read_verification(results: Path, method_id: str) -> Verification | None:
    path = verified_folder(results, method_id) / RECORD_FILE
    if not path.exists():
        return None
    try:
        record = Verification.model_validate_json(path.read_bytes())
    except ValidationError:
        record = None
    if not record or record.format > FORMAT_VERSION:
        raise BenchError(
            f"{path} is damaged, or in a later format than {FORMAT_VERSION}. Upgrade Cellboard, "
            f"or run: bench verify {method_id}"
        )
    return record


def holding_record(contribution: Contribution, results: Path) -> Verification | None:
    """None unless it was rescored, and hasn't changed since."""
    record = read_verification(results, contribution.card.id)
    return record if record and record.sha256 == contribution.hashes else None
