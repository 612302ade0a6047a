"""From a folder of embeddings or gene lists to a contribution."""

import hashlib
import io
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from joblib import cpu_count
from ruamel.yaml import YAML, YAMLError

from bench.contributions.audit import audit_in_words, saw_labels
from bench.contributions.cards import FORMAT_VERSION, parse_card
from bench.contributions.check import card_problems, names_in, rules_of
from bench.contributions.document import Document, parse_document, read_document
from bench.contributions.entry import Entry, as_scores, files_in, kind_of_entry, read_entries
from bench.contributions.folder import CARD_FILE, SCORES_FILE, unsafe_entries
from bench.contributions.gene_lists import FILE_TYPE, list_bytes, list_path
from bench.contributions.problems import errors_in, printable, refuse
from bench.contributions.rules import Rules
from bench.contributions.scores import Field, ScoreRow, read_scores, write_scores
from bench.datasets.catalog import dataset_cards
from bench.embedders.routes.catalog import route_card
from bench.errors import BenchError, NotApplicable, Unavailable, unknown
from bench.storage import replacing, sha256
from bench.terminal.output import say

_REFUSED = "Nothing was submitted."

_BLANK_CARD = f"""\
format: {FORMAT_VERSION}
id:
name:
track:
type:
summary:      # One sentence.
paper:        # https://...
code:         # https://...
version:
licence:
saw:          # In training or in tuning, true or false.
  batches:
  labels:     # The cell types. If true, an embedding is not ranked, and a selector is supervised.
pretraining:
  data:       # What it was trained on beforehand, or None.
  overlap:    # Which of the board's datasets are in that data, or None, or Unknown.
"""


def submit(
    folder: Path,
    source: Path,
    rules: Rules,
    *,
    name: str | None,
    kind: str | None,
    routes: Sequence[str],
) -> None:
    """Score the files in `source` into `folder`, which is named by the method's id.

    What an earlier submission holds of other datasets is kept, as is all that was written on
    its card. Everything is checked before anything is scored or written.
    """
    files = _files(source, rules)
    earlier = _earlier_card(folder, files, rules)
    if not earlier and not (name and kind):
        raise BenchError(
            f"A first submission needs --name and --type ({' or '.join(rules.types)})."
        )
    fields = _fields(folder, files, rules, routes)
    entries = read_entries(files, rules)
    text = _updated_card(
        earlier or _BLANK_CARD,
        folder / CARD_FILE,
        {"id": folder.name, "name": name, "track": rules.track, "type": kind},
        {dataset: _describe(dataset, files[dataset], entries[dataset], rules) for dataset in files},
        rules,
    )
    document = parse_document(folder / CARD_FILE, text)
    card, problems = parse_card(document)
    problems += card_problems(document, rules, names_in(folder.parent))
    if errors := errors_in(problems):
        # What the options gave is in no file yet, so it has no line to point at.
        given = {document.lines.get((key,)) for key in ("id", "name", "type")}
        told = (p.message if not earlier or p.line in given else str(p) for p in errors)
        raise BenchError("\n".join([_REFUSED, *map(printable, told)]))
    assert card
    scores = _kept_scores(folder, card.datasets.keys() - files.keys(), rules)

    for field in fields:
        entry, path = entries[field.dataset], files[field.dataset]
        say(f"Scoring {field}: {entry.size}, from {path}.")
        try:
            scores += _score(entry, field)
        except NotApplicable as error:
            raise BenchError(f"{path} can't be scored. {error}") from error
    audits = {dataset: entry.audit(cpu_count()) for dataset, entry in entries.items()}
    if audit := {dataset: tally for dataset, tally in audits.items() if tally}:
        described = {dataset: {"audit": tally.model_dump()} for dataset, tally in audit.items()}
        text = _updated_card(text, folder / CARD_FILE, {}, described, rules)
        if not saw_labels(audit):  # Or else the check warns of it.
            say(audit_in_words(audit))

    with replacing(folder / CARD_FILE) as scratch:
        scratch.write_bytes(text.encode())
        for dataset, entry in entries.items():
            if entry.genes:
                with replacing(list_path(folder, dataset)) as kept:
                    kept.write_bytes(list_bytes(entry.genes))
        write_scores(folder / SCORES_FILE, card.id, scores, rules)


def _score(entry: Entry, field: Field) -> list[ScoreRow]:
    scores = as_scores(field, entry.score(field.route, cpu_count()))
    failed = {score.metric: score.note for score in scores if score.status == "failed"}
    if not any(score.status == "ok" for score in scores):
        raise NotApplicable(next(iter(failed.values())))
    for metric, note in failed.items():
        say(f"{metric} failed on {field}, which counts against the method: {note}")
    return scores


def _files(source: Path, rules: Rules) -> dict[str, Path]:
    files = {}
    for dataset, paths in files_in(source, rules).items():
        if dataset not in dataset_cards():
            say(f"Leaving out {paths[0]}. {unknown('dataset', dataset, dataset_cards())}")
        elif not rules.fingerprint(dataset_cards()[dataset]):
            say(f"Leaving out {paths[0]}, until that dataset's card pins {rules.pinned}.")
        elif len(paths) > 1:
            raise BenchError(f"{paths[0]} and {paths[1]} are both for {dataset}. Keep one.")
        else:
            files[dataset] = paths[0]
    if not files:
        endings = ", ".join(kind_of_entry(rules).endings)
        raise BenchError(f"{source} holds no file that is named after a dataset: {endings}.")
    return files


def _earlier_card(folder: Path, datasets: Collection[str], rules: Rules) -> str | None:
    if folder.is_symlink() or folder.exists():
        refuse(_REFUSED, unsafe_entries(folder))
    if not (path := folder / CARD_FILE).exists():
        return None
    earlier = read_document(path)
    refuse(_REFUSED, earlier.problems)
    if earlier.get("datasets") and rules_of(earlier) is not rules:
        raise BenchError(f"{path} is not for the {rules.track} track. Choose another id.")
    _refuse_mixed_protocols(earlier, datasets, rules)
    return path.read_text(encoding="utf-8-sig")


def _refuse_mixed_protocols(earlier: Document, datasets: Collection[str], rules: Rules) -> None:
    protocol, listed = earlier.get("protocol"), earlier.get("datasets")
    kept = listed.keys() - datasets if isinstance(listed, dict) else ()
    if kept and protocol != str(rules.protocol):
        raise BenchError(
            f"{earlier.path} follows protocol {protocol}, and the board now uses {rules.protocol}. "
            f"Add the files of {', '.join(sorted(kept))} too, or take them off the card."
        )


def _fields(
    folder: Path, datasets: Collection[str], rules: Rules, routes: Sequence[str]
) -> list[Field]:
    """A dataset keeps the routes that it had, so that their scores are neither lost nor stale."""
    if not rules.routes:
        if routes:
            raise BenchError("Only gene lists take a --route.")
        return list(map(Field, datasets))
    earlier, _ = read_scores(folder / SCORES_FILE, folder.name, datasets, rules)
    fields = []
    for dataset in datasets:
        had = [score.field.route for score in earlier if score.field.dataset == dataset]
        for route in dict.fromkeys([*filter(None, had), *routes] or rules.routes[:1]):
            if missing := route_card(route).missing():
                raise Unavailable(f"Scoring {dataset} by {route} needs {missing}.")
            fields.append(Field(dataset, route))
    return fields


def _describe(dataset: str, path: Path, entry: Entry, rules: Rules) -> dict[str, object]:
    """The card's entry: of the list that the contribution keeps, or else of the author's file."""
    if entry.genes:
        kept = list_bytes(entry.genes)
        file = FILE_TYPE, len(kept), hashlib.sha256(kept).hexdigest()
    else:
        file = path.suffix.lower().removeprefix("."), path.stat().st_size, sha256(path)
    described = rules.fingerprint(dataset_cards()[dataset]), *file
    return dict(zip(("fingerprint", "file_type", "size", "sha256"), described, strict=True))


def _updated_card(
    text: str, path: Path, fields: dict[str, str | None], datasets: dict[str, Any], rules: Rules
) -> str:
    """The card's new text, with its author's comments and layout."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    try:
        card = yaml.load(text)
    except (YAMLError, ValueError) as error:  # Such as a version that looks like a wrong date.
        raise BenchError(f"Can't update {path}: {error}. Put that value in quotes.") from error
    card.setdefault("format", FORMAT_VERSION)
    card.update({key: value for key, value in fields.items() if value})
    card["protocol"] = rules.protocol
    for dataset, described in datasets.items():
        entry = _mapping_at(_mapping_at(card, "datasets"), dataset)
        entry.update(described)
        if not rules.lists_genes:
            entry.setdefault("url", None)
    yaml.dump(card, written := io.StringIO())
    return written.getvalue()


def _mapping_at(parent: dict, key: str) -> dict:
    if not isinstance(parent.get(key), dict):
        parent[key] = {}
    return parent[key]


def _kept_scores(folder: Path, kept: set[str], rules: Rules) -> list[ScoreRow]:
    """The earlier scores of the datasets that are on the card, and aren't scored again now."""
    if not kept:
        return []
    others = dataset_cards().keys() - kept
    scores, problems = read_scores(folder / SCORES_FILE, folder.name, kept, rules, skipping=others)
    refuse(_REFUSED, problems)
    return scores
