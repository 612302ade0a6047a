"""What all cards share: each is a frozen, typed record, kept as one YAML file named by its id."""

from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)


class Card(Record):
    id: str
    name: str


CardT = TypeVar("CardT", bound=Card)


def read_cards(folder: Path, model: type[CardT]) -> dict[str, CardT]:
    """Every card under `folder`, by id."""
    return {
        path.stem: model(id=path.stem, **yaml.safe_load(path.read_bytes()))
        for path in sorted(folder.rglob("*.yaml"), key=lambda path: path.stem)
    }
