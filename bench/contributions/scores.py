"""A contribution's `scores.csv`: the long score table, read without the scientific stack."""

import csv
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from bench.contributions.problems import Problem
from bench.contributions.rules import Rules
from bench.datasets.catalog import dataset_cards
from bench.datasets.files.text import Table, TextRow, open_table
from bench.errors import BenchError, unknown
from bench.storage import replacing

_COLUMNS = ("track", "dataset", "method", "route", "seed", "metric", "value", "status", "note")
_STATUSES = ("ok", "undefined", "failed")
_BLANKS = ("", "na", "nan")
_LONGEST_NOTE = 500
_FLOAT_ERROR = 1e-9


class Field(NamedTuple):
    """Where methods meet: a dataset, and a route if the track has them."""

    dataset: str
    route: str | None = None

    def __str__(self) -> str:
        return f"{self.dataset} by {self.route}" if self.route else self.dataset


@dataclass(frozen=True)
class ScoreRow:
    field: Field
    seed: int
    metric: str
    value: float | None
    status: str
    note: str


def write_scores(path: Path, method: str, scores: Iterable[ScoreRow], rules: Rules) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, _columns(rules), extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        for score in sorted(scores, key=lambda score: score.field):
            where = score.field._asdict() | {"track": rules.track, "method": method}
            writer.writerow(asdict(score) | where)


def read_scores(
    path: Path,
    method: str,
    datasets: Collection[str],
    rules: Rules,
    *,
    skipping: Collection[str] = (),
) -> tuple[list[ScoreRow], list[Problem]]:
    """The sound rows, and every fault. `datasets` are those that the card lists.

    Rows of the datasets in `skipping` are neither checked nor returned.
    """
    if not path.exists():
        return [], [Problem(path, 0, "There is no such file.")]
    try:
        with open_table(path, lambda field: field.casefold() == "metric", "a header") as table:
            rows = list(table.below)
    except BenchError as error:
        return [], [Problem(path, 0, str(error).replace(str(path), "This file"))]
    header, columns = [name.casefold() for name in table.landmark.fields], _columns(rules)
    # pandas and R put row numbers under an empty heading.
    if sorted(filter(None, header)) != sorted(columns):
        message = f"The columns must be {', '.join(columns)}, and are {', '.join(header)[:200]}."
        return [], [Problem(path, table.landmark.line, message)]

    reader = _ScoreReader(table, header, method, rules)
    for row in rows:
        reader.add(row, skipping)
    faults = [*reader.faults, *reader.gaps(datasets), *reader.disagreeing_seeds()]
    return reader.scores, [Problem(path, line, message) for line, message in faults]


def _columns(rules: Rules) -> list[str]:
    return [column for column in _COLUMNS if column != "route" or rules.routes]


class _ScoreReader:
    """The rows read so far, and their faults by line."""

    def __init__(self, table: Table, header: list[str], method: str, rules: Rules) -> None:
        self.table, self.header, self.method, self.rules = table, header, method, rules
        self.scores: list[ScoreRow] = []
        self.faults: list[tuple[int, str]] = []
        self.lines: dict[Field, dict[tuple[str, int], int]] = defaultdict(dict)

    def add(self, row: TextRow, skipping: Collection[str]) -> None:
        given = dict.fromkeys(_COLUMNS, "") | dict(zip(self.header, row.fields, strict=False))
        if given["dataset"].casefold() in skipping:
            return
        rules, faults = self.rules, []
        if len(row.fields) > len(self.header):
            faults.append("This row has more fields than the header.")

        def one_of(column: str, known: Collection[str]) -> str:
            for option in known:
                if option.casefold() == given[column].casefold():
                    return option
            faults.append(str(unknown(column, given[column][:60], known)))
            return ""

        one_of("track", [rules.track])
        one_of("method", [self.method])
        given["seed"] = given["seed"].removesuffix(".0")
        route = one_of("route", rules.routes) if rules.routes else None
        field = Field(one_of("dataset", dataset_cards()), route)
        metric, status = one_of("metric", rules.metrics), one_of("status", _STATUSES)
        seed = one_of("seed", list(map(str, rules.seeds)))
        if "" not in (*field, metric, seed):
            first = self.lines[field].setdefault((metric, int(seed)), row.line)
            if first != row.line:
                faults.append(f"{metric} of {field}, seed {seed}, repeats line {first}.")
            if status:
                note = "" if given["note"].casefold() in _BLANKS else given["note"]
                score = ScoreRow(
                    field, int(seed), metric, self._value(given["value"]), status, note
                )
                faults += _faults_of(score, given["value"][:40], rules)
                if not faults:
                    self.scores.append(score)
        self.faults += [(row.line, fault) for fault in faults]

    def _value(self, text: str) -> float | None:
        try:
            return None if text.casefold() in _BLANKS else self.table.number(text)
        except ValueError:
            return math.nan

    def gaps(self, datasets: Collection[str]) -> Iterator[tuple[int, str]]:
        for dataset in sorted(set(datasets) - {field.dataset for field in self.lines}):
            yield self.table.landmark.line, f"The card lists {dataset}, which has no scores."
        for field, lines in self.lines.items():
            first = min(lines.values())
            if field.dataset not in datasets:
                yield first, f"{field} has scores, but the card doesn't list it."
            for metric in self.rules.metrics:
                if seeds := [str(seed) for seed in self.rules.seeds if (metric, seed) not in lines]:
                    yield first, f"{metric} of {field} is left out for seed {', '.join(seeds)}."

    def disagreeing_seeds(self) -> Iterator[tuple[int, str]]:
        firsts: dict[tuple[Field, str], ScoreRow] = {}
        for score in (each for each in self.scores if not self.rules.metrics[each.metric].seeded):
            first = firsts.setdefault((score.field, score.metric), score)
            if first.value != score.value:
                yield (
                    self.lines[score.field][score.metric, score.seed],
                    f"{score.metric} of {score.field} doesn't depend on the seed, yet seed "
                    f"{score.seed} has {score.value} and seed {first.seed} has {first.value}.",
                )


def _faults_of(score: ScoreRow, typed_value: str, rules: Rules) -> Iterator[str]:
    metric, subject = rules.metrics[score.metric], f"{score.metric} of {score.field}"
    undefined = rules.is_undefined(metric, dataset_cards()[score.field.dataset])
    if undefined and score.status != "undefined":
        yield f"{subject} must be undefined, as the dataset has one batch."
    elif undefined is False and score.status == "undefined":
        yield f"{subject} is called undefined, but the dataset defines it."
    elif score.status != "ok":
        if score.value is not None or not score.note:
            yield f"{subject} is {score.status}, so it needs a note and no value."
    elif score.value is None or math.isnan(score.value):
        yield f"{subject} is {typed_value!r}, which is not a number."
    elif not metric.low - _FLOAT_ERROR <= score.value <= metric.high + _FLOAT_ERROR:
        yield f"{subject} is {typed_value}, out of its range of {metric.low:g} to {metric.high:g}."
    if len(score.note) > _LONGEST_NOTE or not score.note.isprintable():
        yield f"A note is one line of up to {_LONGEST_NOTE} characters."
