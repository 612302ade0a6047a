"""A contribution's `scores.csv`: the long score table, read without the scientific stack."""

import csv
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.contributions.problems import Problem
from bench.datasets.catalog import dataset_cards
from bench.errors import BenchError, unknown
from bench.exchange.tables import Row, Table, open_table
from bench.metrics.catalog import METRICS
from bench.storage import replacing
from bench.tracks.embedding.protocol import SEEDS, TRACK

COLUMNS = ("track", "dataset", "method", "seed", "metric", "value", "status", "note")

_STATUSES = ("ok", "undefined", "failed")
_BLANKS = ("", "na", "nan")
_LONGEST_NOTE = 500
_FLOAT_ERROR = 1e-9


@dataclass(frozen=True)
class Score:
    dataset: str
    seed: int
    metric: str
    value: float | None
    status: str
    note: str


def write_scores(path: Path, method: str, scores: Iterable[Score]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS, lineterminator="\n")
        writer.writeheader()
        for score in sorted(scores, key=lambda score: score.dataset):
            writer.writerow(asdict(score) | {"track": TRACK, "method": method})


def read_scores(
    path: Path, method: str, datasets: Collection[str] | None, *, skipping: Collection[str] = ()
) -> tuple[list[Score], list[Problem]]:
    """The sound rows, and every fault. `datasets` are those that the card lists, if it is known.

    Rows of the datasets in `skipping` are neither checked nor returned.
    """
    try:
        with open_table(path, lambda field: field.casefold() == "metric", "a header") as table:
            rows = list(table.below)
    except BenchError as error:
        return [], [Problem(path, 0, str(error).replace(str(path), "This file"))]
    header = [name.casefold() for name in table.landmark.fields]
    # pandas and R put row numbers under an empty heading.
    if sorted(filter(None, header)) != sorted(COLUMNS):
        message = f"The columns must be {', '.join(COLUMNS)}, and are {', '.join(header)[:200]}."
        return [], [Problem(path, table.landmark.line, message)]

    sheet = _Sheet(table, header, method)
    for row in rows:
        sheet.add(row, skipping)
    faults = [*sheet.faults, *sheet.gaps(datasets), *sheet.disagreeing_seeds()]
    return sheet.scores, [Problem(path, line, message) for line, message in faults]


class _Sheet:
    """The rows read so far, and their faults by line."""

    def __init__(self, table: Table, header: list[str], method: str) -> None:
        self.table, self.header, self.method = table, header, method
        self.scores: list[Score] = []
        self.faults: list[tuple[int, str]] = []
        self.lines: dict[str, dict[tuple[str, int], int]] = defaultdict(dict)

    def add(self, row: Row, skipping: Collection[str]) -> None:
        given = dict.fromkeys(COLUMNS, "") | dict(zip(self.header, row.fields, strict=False))
        if given["dataset"].casefold() in skipping:
            return
        faults = []
        if len(row.fields) > len(self.header):
            faults.append("This row has more fields than the header.")

        def one_of(column: str, known: Collection[str]) -> str:
            for option in known:
                if option.casefold() == given[column].casefold():
                    return option
            faults.append(str(unknown(column, given[column][:60], known)))
            return ""

        one_of("track", [TRACK])
        one_of("method", [self.method])
        given["seed"] = given["seed"].removesuffix(".0")
        dataset, metric = one_of("dataset", dataset_cards()), one_of("metric", METRICS)
        seed, status = one_of("seed", list(map(str, SEEDS))), one_of("status", _STATUSES)
        if dataset and metric and seed:
            first = self.lines[dataset].setdefault((metric, int(seed)), row.line)
            if first != row.line:
                faults.append(f"{metric} of {dataset}, seed {seed}, repeats line {first}.")
            if status:
                note = "" if given["note"].casefold() in _BLANKS else given["note"]
                score = Score(dataset, int(seed), metric, self._value(given["value"]), status, note)
                faults += _faults_of(score, given["value"][:40])
                if not faults:
                    self.scores.append(score)
        self.faults += [(row.line, fault) for fault in faults]

    def _value(self, text: str) -> float | None:
        try:
            return None if text.casefold() in _BLANKS else self.table.number(text)
        except ValueError:
            return math.nan

    def gaps(self, datasets: Collection[str] | None) -> Iterator[tuple[int, str]]:
        for dataset in sorted(set(datasets or ()) - self.lines.keys()):
            yield self.table.landmark.line, f"The card lists {dataset}, which has no scores."
        for dataset, lines in self.lines.items():
            first = min(lines.values())
            if datasets is not None and dataset not in datasets:
                yield first, f"{dataset} has scores, but the card doesn't list it."
            for metric in METRICS:
                if seeds := [str(seed) for seed in SEEDS if (metric, seed) not in lines]:
                    yield first, f"{metric} of {dataset} is left out for seed {', '.join(seeds)}."

    def disagreeing_seeds(self) -> Iterator[tuple[int, str]]:
        firsts: dict[tuple[str, str], Score] = {}
        for score in (score for score in self.scores if not METRICS[score.metric].seeded):
            first = firsts.setdefault((score.dataset, score.metric), score)
            if first.value != score.value:
                yield (
                    self.lines[score.dataset][score.metric, score.seed],
                    f"{score.metric} of {score.dataset} doesn't depend on the seed, yet seed "
                    f"{score.seed} has {score.value} and seed {first.seed} has {first.value}.",
                )


def _faults_of(score: Score, typed_value: str) -> Iterator[str]:
    metric, subject = METRICS[score.metric], f"{score.metric} of {score.dataset}"
    undefined = metric.family == "batch" and dataset_cards()[score.dataset].batches == 1
    if undefined and score.status != "undefined":
        yield f"{subject} must be undefined, as the dataset has one batch."
    elif not undefined and score.status == "undefined":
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
