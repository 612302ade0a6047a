"""The card of a method that lives elsewhere: `method.yaml`."""

from pathlib import Path
from typing import Annotated, Any, Literal, cast

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, field_validator

from bench.cards import Record
from bench.contributions.audit import Tally
from bench.contributions.document import Document, read_document
from bench.contributions.names import ID_PATTERN, LONGEST_ID, valid_id, valid_name
from bench.contributions.problems import Problem, refuse
from bench.contributions.rules import Rules, rules_by_track
from bench.datasets.files.limits import MOST_BYTES
from bench.embedders.catalog import MethodCard, MethodType, method_cards
from bench.embedders.command import DEFAULT_TIME_LIMIT, Command
from bench.errors import BenchError, unknown

FORMAT_VERSION = 1
# What format 1 means by a card with no `track`.
IMPLIED_TRACK = "embedding"

_RULES = rules_by_track()
_TYPES = tuple(dict.fromkeys(kind for rules in _RULES.values() for kind in rules.types))

_ID_SCHEMA: dict[str, Any] = {"pattern": ID_PATTERN, "maxLength": LONGEST_ID}
# Only what an address may hold unescaped, so that it is safe in a page.
_ADDRESS_PATTERN = r"^https?://[A-Za-z0-9._~:/?#@!$&()*+,;=%-]+$"

Address = Annotated[str, Field(pattern=_ADDRESS_PATTERN, max_length=2000)]
Phrase = Annotated[str, Field(max_length=100)]
Prose = Annotated[str, Field(max_length=1000)]


def _one_value(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError("must be one word or number, as it fills one argument")
    return value


class Saw(Record):
    """What the method was given besides counts, in training or in tuning."""

    batches: bool | None = None
    labels: bool | None = None
    """The cell types. If true, an embedding is shown but not ranked; a selector is supervised."""


class PretrainingClaim(Record):
    data: Prose | None = None
    """What the model was trained on beforehand, or "None"."""
    overlap: Prose | None = None
    """Which of the board's datasets are known to be in that data, or "None", or "Unknown"."""


class SubmittedFile(Record):
    """`bench submit` writes all but the address."""

    fingerprint: str
    """Of the dataset, and of its split too if the track splits it."""
    file_type: Literal["h5ad", "parquet", "csv", "txt"]
    size: int = Field(gt=0, le=MOST_BYTES)
    """In bytes."""
    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    audit: Tally | None = None
    """Of an embedding. It can only count against a method: `bench verify` makes its own."""
    url: Address | None = None
    """Where an embedding can be downloaded, so that maintainers can rescore it."""


class ContributionCard(Record):
    """A community method on Cellboard. To be run, it needs only id, name, type and command."""

    format: int = Field(FORMAT_VERSION, ge=1)
    """The version of this card's format, and of the `scores.csv` beside it."""
    id: Annotated[str, AfterValidator(valid_id), Field(json_schema_extra=_ID_SCHEMA)]
    name: Annotated[str, Field(max_length=60), AfterValidator(valid_name)]
    track: Literal[*_RULES] = IMPLIED_TRACK  # type: ignore[valid-type]
    type: Literal[*_TYPES]  # type: ignore[valid-type]
    """Of embeddings, only `integration` is given the batches. Of selectors, only `supervised` is
    given the reference's labels."""
    summary: Prose | None = None
    paper: Address | None = None
    code: Address | None = None
    version: Phrase | None = None
    licence: Phrase | None = None
    saw: Saw = Saw()
    pretraining: PretrainingClaim = PretrainingClaim()
    command: Command | None = None
    """Arguments that read counts and write an embedding. Run only when a person names this card."""
    function: Phrase | None = None
    """In place of a command: `module:name` of a Python function beside the card. Run only when a
    person names this card."""
    time_limit: float = Field(DEFAULT_TIME_LIMIT, gt=0, allow_inf_nan=False)
    """For the command, in seconds per dataset."""
    parameters: dict[str, Annotated[Any, AfterValidator(_one_value)]] = {}
    """Each fills `{name}` in the command."""
    protocol: int | None = None
    """The version of the scoring protocol that `scores.csv` follows."""
    datasets: dict[str, SubmittedFile] = {}

    @field_validator("format")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"this Cellboard reads up to format {FORMAT_VERSION}; upgrade it")
        return version

    @field_validator("type", mode="before")
    @classmethod
    def _of_the_track(cls, kind: object, info: ValidationInfo) -> object:
        if (rules := _RULES.get(info.data.get("track", ""))) and kind not in rules.types:
            raise ValueError(f"in the {rules.track} track, {' or '.join(map(repr, rules.types))}")
        return kind

    @field_validator("saw")
    @classmethod
    def _agrees_with_type(cls, saw: Saw, info: ValidationInfo) -> Saw:
        if not (rules := _RULES.get(info.data.get("track", ""))):
            return saw
        seen = getattr(saw, rules.second_type_sees)
        implied = rules.types[bool(seen)]
        if seen is not None and info.data.get("type", implied) != implied:
            did = "saw" if seen else "didn't see"
            what = rules.second_type_sees
            raise ValueError(f"a method that {did} the {what} has the type {implied}")
        return saw

    @property
    def rules(self) -> Rules:
        return _RULES[self.track]

    @property
    def method_type(self) -> str:
        return self.rules.method_type(self.type, self.saw.labels)


def parse_card(document: Document) -> tuple[ContributionCard | None, list[Problem]]:
    """The card, or else everything that is wrong with its form."""
    problems = list(document.problems)
    if document.data:
        try:
            card = ContributionCard.model_validate(document.data)
            return None if problems else card, problems
        except ValidationError as error:
            problems += [document.problem(each["loc"], _explain(each)) for each in error.errors()]
    return None, problems


def _explain(error: Any) -> str:
    where = ".".join(map(str, error["loc"]))
    if error["type"] == "missing":
        return f"{where} is missing."
    if error["type"] == "extra_forbidden":
        known = ContributionCard.model_fields
        return str(unknown("field", where, known)) if "." not in where else f"Unknown {where!r}."
    if error.get("ctx", {}).get("pattern") == _ADDRESS_PATTERN:
        return f"{where} must be a web address that starts with https:// or http://."
    if error["type"] == "model_type":
        return f"{where} must hold fields, one on each line below it."
    return f"{where}: {error['msg'].removeprefix('Value error, ')}."


def read_card(path: Path) -> ContributionCard:
    card, problems = parse_card(read_document(path))
    refuse(f"{path} is not a valid method card.", problems)
    assert card
    return card


def runnable_card(path: Path) -> MethodCard:
    """The method that `bench run --method path` runs. Reading the card runs nothing."""
    card = read_card(path)
    if card.id in method_cards():
        raise BenchError(f"{path} has the id of the built-in method {card.id!r}. Choose another.")
    if card.rules.lists_genes:
        raise BenchError(f"{path} is a selector's card, and only an embedding's can be run.")
    if not card.command:
        raise BenchError(f"{path} has no command, so there is nothing to run.")
    return MethodCard(
        id=card.id,
        name=card.name,
        type=cast(MethodType, card.method_type),
        command=card.command,
        time_limit=card.time_limit,
        parameters=card.parameters,
        folder=path.absolute().parent,
        revision=card.version or 1,
    )
