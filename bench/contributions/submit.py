"""From a folder of embeddings to a contribution."""

import io
from collections.abc import Callable
from pathlib import Path

from joblib import cpu_count
from ruamel.yaml import YAML, YAMLError

from bench.contributions.cards import FORMAT_VERSION, ContributionCard, parse_card
from bench.contributions.check import card_problems, names_in
from bench.contributions.document import parse_document, read_document
from bench.contributions.embeddings import as_scores, describe, embedding_files, read_cells
from bench.contributions.folder import CARD_FILE, SCORES_FILE, unsafe_entries
from bench.contributions.problems import refuse
from bench.contributions.scores import Score, read_scores, write_scores
from bench.datasets.catalog import dataset_cards
from bench.errors import BenchError, unknown
from bench.storage import replacing
from bench.tracks.embedding.protocol import PROTOCOL_VERSION, SEEDS
from bench.tracks.embedding.scoring import score_cells

_REFUSED = "Nothing was submitted."

_BLANK_CARD = f"""\
format: {FORMAT_VERSION}
id:
name:
type:
summary:      # One sentence.
paper:        # https://...
code:         # https://...
version:
licence:
saw:          # In training or in tuning, true or false.
  batches:
  labels:     # The scored cells' types. If true, the method is shown but not ranked.
pretraining:
  data:       # What it was trained on beforehand, or None.
  overlap:    # Which of the board's datasets are in that data, or None, or Unknown.
"""


def submit(
    folder: Path,
    embeddings: Path,
    *,
    name: str | None,
    kind: str | None,
    say: Callable[[str], None],
) -> None:
    """Score the embeddings into `folder`, which is named by the method's id.

    What an earlier submission holds of other datasets is kept, as is all that was written on
    its card. Everything is checked before anything is scored or written.
    """
    files = _files(embeddings, say)
    text = _updated_card(folder, files, {"id": folder.name, "name": name, "type": kind})
    document = parse_document(folder / CARD_FILE, text)
    card, problems = parse_card(document)
    refuse(_REFUSED, [*problems, *card_problems(document, names_in(folder.parent))])
    assert card
    scores = _kept_scores(folder, card, files)

    for dataset, cells in read_cells(files).items():
        say(f"Scoring {files[dataset]}: {len(cells.values):,} × {cells.values.shape[1]:,}.")
        new = as_scores(dataset, score_cells(cells, seeds=SEEDS, threads=cpu_count())["scores"])
        failed = {score.metric: score.note for score in new if score.status == "failed"}
        if not any(score.status == "ok" for score in new):
            raise BenchError(f"{files[dataset]} can't be scored. {next(iter(failed.values()))}")
        for metric, note in failed.items():
            say(f"{metric} failed on {dataset}, and ranks last there: {note}")
        scores += new

    with replacing(folder / CARD_FILE) as scratch:
        scratch.write_bytes(text.encode())
        write_scores(folder / SCORES_FILE, card.id, scores)


def _files(embeddings: Path, say: Callable[[str], None]) -> dict[str, Path]:
    files = {}
    for dataset, paths in embedding_files(embeddings).items():
        if dataset not in dataset_cards():
            say(f"Leaving out {paths[0]}. {unknown('dataset', dataset, dataset_cards())}")
        elif not dataset_cards()[dataset].fingerprint:
            say(f"Leaving out {paths[0]}: that dataset's card pins no fingerprint yet.")
        elif len(paths) > 1:
            raise BenchError(f"{paths[0]} and {paths[1]} both embed {dataset}. Keep one.")
        else:
            files[dataset] = paths[0]
    if not files:
        raise BenchError(f"{embeddings} holds no <dataset>.h5ad, .parquet or .csv file.")
    return files


def _updated_card(folder: Path, files: dict[str, Path], fields: dict[str, str | None]) -> str:
    """The card's new text, with its author's comments and layout."""
    path, text = folder / CARD_FILE, _BLANK_CARD
    if folder.is_symlink() or folder.exists():
        refuse(_REFUSED, unsafe_entries(folder))
    if path.exists():
        earlier = read_document(path)
        refuse(_REFUSED, earlier.problems)
        _refuse_mixed_protocols(path, earlier.get("protocol"), earlier.get("datasets"), files)
        text = path.read_text(encoding="utf-8-sig")
    elif not all(fields.values()):
        raise BenchError("A first submission needs --name and --type.")

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    try:
        card = yaml.load(text)
    except (YAMLError, ValueError) as error:  # Such as a version that looks like a wrong date.
        raise BenchError(f"Can't update {path}: {error}. Put that value in quotes.") from error
    card.setdefault("format", FORMAT_VERSION)
    card.update({key: value for key, value in fields.items() if value})
    card["protocol"] = PROTOCOL_VERSION
    datasets = _mapping_at(card, "datasets")
    for dataset, file in files.items():
        entry = _mapping_at(datasets, dataset)
        entry.update(describe(dataset, file))
        entry.setdefault("url", None)
    yaml.dump(card, written := io.StringIO())
    return written.getvalue()


def _mapping_at(parent: dict, key: str) -> dict:
    if not isinstance(parent.get(key), dict):
        parent[key] = {}
    return parent[key]


def _refuse_mixed_protocols(
    path: Path, protocol: object, datasets: object, files: dict[str, Path]
) -> None:
    kept = datasets.keys() - files.keys() if isinstance(datasets, dict) else ()
    if kept and protocol != str(PROTOCOL_VERSION):
        raise BenchError(
            f"{path} follows protocol {protocol}, and the board now uses {PROTOCOL_VERSION}. Add "
            f"the embeddings of {', '.join(sorted(kept))} too, or take them off the card."
        )


def _kept_scores(folder: Path, card: ContributionCard, files: dict[str, Path]) -> list[Score]:
    """The earlier scores of the datasets that are on the card, and aren't scored again now."""
    if not (kept := card.datasets.keys() - files.keys()):
        return []
    others = dataset_cards().keys() - kept
    scores, problems = read_scores(folder / SCORES_FILE, card.id, kept, skipping=others)
    refuse(_REFUSED, problems)
    return scores
