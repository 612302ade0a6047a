"""Validates contributions from their text and our cards alone. It runs nothing of theirs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from bench.contributions.cards import IMPLIED_TRACK, parse_card
from bench.contributions.document import Document, read_document
from bench.contributions.findings import find_all
from bench.contributions.folder import CARD_FILE, SCORES_FILE, Contribution, unsafe_entries
from bench.contributions.gene_lists import list_path, read_list
from bench.contributions.names import imitated
from bench.contributions.problems import Problem, Weight, errors_in
from bench.contributions.records import read_verification
from bench.contributions.rules import Rules, rules_by_track
from bench.contributions.scores import read_scores
from bench.datasets.catalog import dataset_cards
from bench.errors import BenchError, unknown
from bench.storage import sha256

_REQUIRED = ("format", "protocol", "datasets")
_EXPECTED = (
    *("summary", "paper", "code", "version", "licence"),
    *("saw.batches", "saw.labels", "pretraining.data", "pretraining.overlap"),
)


@dataclass(frozen=True)
class Checked:
    sound: dict[str, Contribution]
    """By id: those with no error."""
    problems: dict[str, list[Problem]]
    """By the name of each folder, sound or not."""

    @property
    def all_problems(self) -> list[Problem]:
        return [problem for problems in self.problems.values() for problem in problems]


def check(contributions: Path, results: Path | None = None) -> Checked:
    """Every contribution in a folder. One that doesn't exist holds none.

    With `results`, they are also compared with the published rows, and with each other.
    """
    checked = Checked({}, {})
    names = names_in(contributions)
    for folder in _entries(contributions):
        contribution, problems = _check_one(folder, names, results)
        checked.problems[folder.name] = sorted(problems)
        if contribution:
            checked.sound[folder.name] = contribution
    for method, findings in find_all(checked.sound, results).items() if results else ():
        checked.sound[method] = replace(checked.sound[method], findings=tuple(findings))
        checked.problems[method] += [
            Problem(contributions / method, 0, finding.text, warning=True)
            for finding in findings
            if finding.weight >= Weight.DOUBT
        ]
    return checked


def record_problems(checked: Checked, contributions: Path, results: Path) -> Iterator[Problem]:
    """The verification records that can't be read, or no longer hold."""
    for method, contribution in checked.sound.items():
        try:
            record = read_verification(results, method)
        except BenchError as error:
            yield Problem(contributions / method, 0, str(error))
            continue
        for name, digest in contribution.hashes.items():
            if record and record.sha256.get(name) != digest:
                message = "Changed since it was verified, so the row has lost its rescored badge."
                yield Problem(contributions / method / name, 0, message, warning=True)


def names_in(contributions: Path) -> dict[str, str]:
    """The name that each contribution claims, by id."""
    return {
        folder.name: str(read_document(folder / CARD_FILE).get("name") or folder.name)
        for folder in _entries(contributions)
        if not folder.is_symlink() and not (folder / CARD_FILE).is_symlink()
    }


def rules_of(document: Document) -> Rules | None:
    """None if the card can't be read, or names a track that takes no contributions."""
    track = str(document.get("track") or IMPLIED_TRACK)
    return rules_by_track().get(track) if document.data else None


def card_problems(document: Document, rules: Rules, names: dict[str, str]) -> Iterator[Problem]:
    """How a card disagrees with the board. It reads the raw text, so a faulty card will do."""
    method = document.path.parent.name
    if document.get("id") not in (None, method):
        yield document.problem(("id",), f"The id must be the folder's name, {method!r}.")
    others = [(card.id, card.name) for card in rules.built_in().values()]
    others += [(other, name) for other, name in names.items() if other != method]
    for key in ("id", "name"):
        if isinstance(text := document.get(key), str) and (model := imitated(text, others)):
            yield document.problem(
                (key,), f"The {key} {text!r} looks like that of the method {model!r}."
            )

    for key in _REQUIRED:
        if document.get(key) is None:
            yield document.problem((key,), f"{key} is missing. bench submit writes it.")
    if (protocol := document.get("protocol")) not in (None, str(rules.protocol)):
        message = f"Stale protocol {protocol}: the board uses {rules.protocol}. Submit again."
        yield document.problem(("protocol",), message)
    for dataset in _listed(document):
        keys = ("datasets", dataset, "fingerprint")
        if dataset not in dataset_cards():
            yield document.problem(keys[:2], str(unknown("dataset", dataset, dataset_cards())))
        elif not (current := rules.fingerprint(dataset_cards()[dataset])):
            message = f"{dataset} takes no contributions until its card pins {rules.pinned}."
            yield document.problem(keys[:2], message)
        elif document.get(*keys) not in (None, current):
            message = f"Stale fingerprint: {dataset} is now {current}. Export and submit it again."
            yield document.problem(keys, message)

    if blank := [key for key in _EXPECTED if document.get(*key.split(".")) is None]:
        message = f"Please fill in: {', '.join(blank)}."
        yield document.problem(tuple(blank[0].split(".")), message, warning=True)
    unlinked = [key for key in _listed(document) if not document.get("datasets", key, "url")]
    if unlinked and not rules.lists_genes:
        message = f"Without a url, maintainers can't fetch and rescore: {', '.join(unlinked)}."
        yield document.problem(("datasets", unlinked[0]), message, warning=True)


def _entries(contributions: Path) -> list[Path]:
    entries = sorted(contributions.iterdir()) if contributions.exists() else []
    return [path for path in entries if path.name != "README.md" and not _is_hidden_file(path)]


def _is_hidden_file(path: Path) -> bool:
    return path.name.startswith(".") and path.is_file() and not path.is_symlink()


def _listed(document: Document) -> list[str]:
    return list(datasets) if isinstance(datasets := document.get("datasets"), dict) else []


def _check_one(
    folder: Path, names: dict[str, str], results: Path | None
) -> tuple[Contribution | None, list[Problem]]:
    problems = list(unsafe_entries(folder))
    unsafe = {problem.path for problem in problems}
    if folder in unsafe:
        return None, problems
    card_path, scores_path = folder / CARD_FILE, folder / SCORES_FILE

    document = Document(card_path) if card_path in unsafe else read_document(card_path)
    card, faults = parse_card(document)
    problems += faults
    if not (rules := rules_of(document)):
        return None, problems
    problems += card_problems(document, rules, names)
    listed = dataset_cards().keys() & _listed(document)

    genes = {}
    if card and rules.lists_genes:
        for dataset in (each for each in listed if list_path(folder, each) not in unsafe):
            genes[dataset], faults = read_list(folder, dataset, card, results)
            problems += faults

    if scores_path in unsafe:
        return None, problems
    scores, faults = read_scores(scores_path, folder.name, listed, rules)
    problems += faults

    if not card or errors_in(problems):
        return None, problems
    hashes = {path.name: sha256(path) for path in (card_path, scores_path)}
    return Contribution(card, scores, hashes, genes), problems
