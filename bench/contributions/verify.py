"""Rescores a contribution's files, audits them, and records it if the numbers agree."""

import shutil
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count

from bench import web
from bench.contributions.cards import ContributionCard, SubmittedFile
from bench.contributions.entry import as_scores, files_in, read_entries
from bench.contributions.folder import Contribution
from bench.contributions.records import RECORD_FILE, Verification, verified_folder
from bench.contributions.rows import job_of
from bench.contributions.scores import Field, ScoreRow
from bench.errors import BenchError
from bench.results.load import Tables
from bench.results.schema import Outcome
from bench.results.store import Store
from bench.storage import replacing, sha256
from bench.terminal.output import say

TOLERANCE = 0.005


def verify(
    contribution: Contribution, results: Path, source: Path | None, *, wide: bool
) -> Verification:
    """Files that the folder `source` lacks are downloaded. A failure leaves `results` as it was."""
    card = contribution.card
    with TemporaryDirectory(prefix="cellboard-") as scratch:
        entries = read_entries(_gather(card, source, Path(scratch)), card.rules)
    tables, rescored = {}, []
    for field in dict.fromkeys(score.field for score in contribution.scores):
        say(f"Rescoring {field}.")
        tables[field] = entries[field.dataset].score(field.route, cpu_count())
        rescored += as_scores(field, tables[field])

    claimed = {(each.field, each.metric, each.seed): each for each in contribution.scores}
    pairs = [(claimed[each.field, each.metric, each.seed], each) for each in rescored]
    if faults := list(_disagreements(pairs, card.rules.wide_tolerances if wide else {})):
        if not any(_disagreements(pairs, card.rules.wide_tolerances)):
            faults.append("Another machine could explain this. To accept it: --other-machine")
        raise BenchError(
            "\n".join([f"The scores of {card.id} differ from those of its files.", *faults])
        )

    audits = {dataset: entry.audit(cpu_count()) for dataset, entry in entries.items()}
    record = Verification(
        sha256=contribution.hashes,
        verified_on=datetime.now(UTC).date(),
        largest_difference=max(_difference(*pair) for pair in pairs),
        audit={dataset: tally for dataset, tally in audits.items() if tally} or None,
    )
    for field in tables:
        tables[field] |= entries[field.dataset].figures(cpu_count())
    _store(card, tables, record, verified_folder(results, card.id))
    return record


def _store(
    card: ContributionCard, tables: dict[Field, Tables], record: Verification, folder: Path
) -> None:
    # The record goes first and comes back last, so that it never vouches for other tables.
    (folder / RECORD_FILE).unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)
    for field, outcome in tables.items():
        Store(folder, card.track).write(job_of(card, field), Outcome(outcome))
    with replacing(folder / RECORD_FILE) as file:
        file.write_text(record.model_dump_json(indent=2, exclude_none=True) + "\n")


def _gather(card: ContributionCard, source: Path | None, scratch: Path) -> dict[str, Path]:
    """Each dataset's file, known to be the one that the card describes."""
    at_hand = files_in(source, card.rules) if source else {}
    files = {}
    for dataset, expected in card.datasets.items():
        name = f"{dataset}.{expected.file_type}"
        if local := [path for path in at_hand.get(dataset, []) if path.name.casefold() == name]:
            files[dataset] = local[0]
            _refuse_swapped(local[0], expected, origin=local[0])
        elif expected.url:
            say(f"Downloading {expected.url} ({expected.size:,} bytes).")
            files[dataset] = scratch / name
            _download(expected.url, expected, files[dataset])
        else:
            raise BenchError(
                f"The card has no url for {dataset}. Pass --embeddings a folder that holds {name}."
            )
    return files


def _difference(claimed: ScoreRow, rescored: ScoreRow) -> float:
    return abs((claimed.value or 0) - (rescored.value or 0))


def _disagreements(
    pairs: list[tuple[ScoreRow, ScoreRow]], wider: Mapping[str, float]
) -> Iterator[str]:
    for claimed, rescored in pairs:
        tolerance = wider.get(claimed.metric, TOLERANCE)
        if claimed.status != rescored.status or _difference(claimed, rescored) > tolerance:
            yield (
                f"{claimed.metric} of {claimed.field}, seed {claimed.seed}: submitted "
                f"{_shown(claimed)}, rescored {_shown(rescored)} (tolerance {tolerance:g})."
            )


def _shown(score: ScoreRow) -> str:
    return score.status if score.value is None else f"{score.value:.4f}"


def _refuse_swapped(path: Path, expected: SubmittedFile, *, origin: object) -> None:
    if (size := path.stat().st_size) != expected.size:
        fault = f"it has {size:,} bytes, and the card says {expected.size:,}"
    elif (digest := sha256(path)) != expected.sha256:
        fault = f"its SHA-256 is {digest}, and the card says {expected.sha256}"
    else:
        return
    raise BenchError(f"{origin} is not the file that was submitted: {fault}.")


def _download(url: str, expected: SubmittedFile, target: Path) -> None:
    def refuse_longer(size: int, _total: int) -> None:
        if size > expected.size:
            raise BenchError(
                f"{url} is not the file that was submitted: it has more than the "
                f"{expected.size:,} bytes that the card says."
            )

    web.download(url, target, refuse_longer)
    _refuse_swapped(target, expected, origin=url)
