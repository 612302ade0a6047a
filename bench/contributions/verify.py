"""Rescores a contribution's embeddings, and records it if the numbers agree."""

import shutil
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from joblib import cpu_count

from bench.contributions.cards import ContributionCard
from bench.contributions.embeddings import (
    as_scores,
    download,
    embedding_files,
    read_cells,
    refuse_swapped,
)
from bench.contributions.folder import Contribution
from bench.contributions.records import RECORD_FILE, Verification, verified_folder
from bench.contributions.rows import Tables, job_of
from bench.contributions.scores import Score
from bench.datasets.load import load_dataset
from bench.errors import BenchError
from bench.metrics.catalog import METRICS
from bench.results.schema import Outcome
from bench.results.store import Store
from bench.storage import replacing
from bench.tracks.embedding.maps import sample_map
from bench.tracks.embedding.protocol import SEEDS, TRACK
from bench.tracks.embedding.scoring import score_cells

TOLERANCE = 0.005

# Another machine may break a near-tie between neighbours the other way. That can flip a vote or a
# test, and sends Leiden down another path, as another seed would.
WIDE_TOLERANCES = {"kBET": 0.02, "Acc@kNN": 0.02} | {
    metric.id: 0.1 for metric in METRICS.values() if metric.family == "clustering"
}


def verify(
    contribution: Contribution,
    results: Path,
    embeddings: Path | None,
    *,
    wide: bool,
    say: Callable[[str], None],
) -> Verification:
    """Files that `embeddings` lacks are downloaded. A failure leaves `results` as it was."""
    card = contribution.card
    with TemporaryDirectory(prefix="cellboard-") as scratch:
        arranged = read_cells(_gather(card, embeddings, Path(scratch), say))
    tables, rescored = {}, []
    for dataset, cells in arranged.items():
        say(f"Rescoring {dataset}.")
        tables[dataset] = score_cells(cells, seeds=SEEDS, threads=cpu_count())
        rescored += as_scores(dataset, tables[dataset]["scores"])

    claimed = {(each.dataset, each.metric, each.seed): each for each in contribution.scores}
    pairs = [(claimed[each.dataset, each.metric, each.seed], each) for each in rescored]
    if faults := list(_disagreements(pairs, WIDE_TOLERANCES if wide else {})):
        if not any(_disagreements(pairs, WIDE_TOLERANCES)):
            faults.append("Another machine could explain this. To accept it: --other-machine")
        raise BenchError(
            "\n".join([f"The scores of {card.id} differ from those of its embeddings.", *faults])
        )

    record = Verification(
        sha256=contribution.hashes,
        verified_on=datetime.now(UTC).date(),
        largest_difference=max(_difference(*pair) for pair in pairs),
    )
    for dataset, cells in arranged.items():
        # `arrange` puts cells in the order of their ids.
        obs = load_dataset(dataset).obs[["label", "batch"]].sort_index()
        tables[dataset]["maps"] = sample_map(cells.values, obs, threads=cpu_count())
    _store(card, tables, record, verified_folder(results, card.id))
    return record


def _store(
    card: ContributionCard, tables: dict[str, Tables], record: Verification, folder: Path
) -> None:
    # The record goes first and comes back last, so that it never vouches for other tables.
    (folder / RECORD_FILE).unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)
    for dataset, outcome in tables.items():
        Store(folder, TRACK).write(job_of(card, dataset), Outcome(outcome))
    with replacing(folder / RECORD_FILE) as file:
        file.write_text(record.model_dump_json(indent=2) + "\n")


def _gather(
    card: ContributionCard, embeddings: Path | None, scratch: Path, say: Callable[[str], None]
) -> dict[str, Path]:
    """Each dataset's file, known to be the one that the card describes."""
    at_hand = embedding_files(embeddings) if embeddings else {}
    files = {}
    for dataset, expected in card.datasets.items():
        name = f"{dataset}.{expected.file_type}"
        if local := [path for path in at_hand.get(dataset, []) if path.name.casefold() == name]:
            files[dataset] = local[0]
            refuse_swapped(local[0], expected, origin=local[0])
        elif expected.url:
            say(f"Downloading {expected.url} ({expected.size:,} bytes).")
            files[dataset] = scratch / name
            download(expected.url, expected, files[dataset])
        else:
            raise BenchError(
                f"The card has no url for {dataset}. Pass --embeddings a folder that holds {name}."
            )
    return files


def _difference(claimed: Score, rescored: Score) -> float:
    return abs((claimed.value or 0) - (rescored.value or 0))


def _disagreements(pairs: list[tuple[Score, Score]], wider: dict[str, float]) -> Iterator[str]:
    for claimed, rescored in pairs:
        tolerance = wider.get(claimed.metric, TOLERANCE)
        if claimed.status != rescored.status or _difference(claimed, rescored) > tolerance:
            yield (
                f"{claimed.metric} of {claimed.dataset}, seed {claimed.seed}: submitted "
                f"{_shown(claimed)}, rescored {_shown(rescored)} (tolerance {tolerance:g})."
            )


def _shown(score: Score) -> str:
    return score.status if score.value is None else f"{score.value:.4f}"
