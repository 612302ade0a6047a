"""Community rows, added to the published tables and ranked with them."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from bench.contributions.cards import ContributionCard
from bench.contributions.folder import Contribution
from bench.contributions.names import imitated
from bench.contributions.records import is_rescored, verified_folder
from bench.results.board import Board, boards, read_tables
from bench.results.schema import TABLES, Job, Outcome
from bench.runner.identity import identity
from bench.tracks.embedding.protocol import PROTOCOL_VERSION, TRACK

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Combined:
    """The boards of a results folder, with the community's rows in them."""

    boards: list[Board]
    badges: dict[str, tuple[str, ...]]
    """For each method whose rows are a contribution's: `community`, and perhaps `rescored`."""
    cards: dict[str, ContributionCard]
    """Of those methods, and of the contributions that maintainers have since run themselves."""
    remarks: dict[str, str]
    """By method: why some or all of its contributed scores are not on a board."""


def combine(results: Path, contributions: Iterable[Contribution]) -> Combined:
    """A contribution adds rows of its own, and never a tissue, nor rows to a published method."""
    published = read_tables(results)
    tissues = _open_tissues(boards(published))
    jobs = published["jobs"]
    names = dict(zip(jobs["method"], jobs["method_name"], strict=True))

    badges: dict[str, tuple[str, ...]] = {}
    parts, cards, remarks = [published], {}, {}
    for contribution in contributions:
        card = contribution.card
        others = [(other, name) for other, name in names.items() if other != card.id]
        if model := imitated(card.id, others) or imitated(card.name, others):
            remarks[card.id] = f"{card.id} is left out: it imitates {model!r} in {results}."
            continue
        if card.id in names:
            cards[card.id] = card
            remarks[card.id] = f"{card.id} was run in {results}, and those scores are shown."
            continue
        shown = [
            dataset
            for dataset, embedding in card.datasets.items()
            if tissues.get(dataset) == (embedding.fingerprint, card.protocol)
        ]
        if waiting := [dataset for dataset in card.datasets if dataset not in shown]:
            remarks[card.id] = (
                f"{card.id} is not shown on {', '.join(waiting)}: {results} has no field of "
                "methods to rank it against there."
            )
        if shown:
            rescored = is_rescored(contribution, results)
            cards[card.id] = card
            badges[card.id] = ("community", "rescored") if rescored else ("community",)
            parts.append(
                _rescored_tables(card, shown, results)
                if rescored
                else _claimed_tables(contribution, shown)
            )
    return Combined(boards(_stacked(parts)), badges, cards, remarks)


def job_of(card: ContributionCard, dataset: str) -> Job:
    embedding = card.datasets[dataset]
    return Job(
        job=identity(contribution=card.id, dataset=dataset, embedding=embedding.sha256),
        track=TRACK,
        dataset=dataset,
        method=card.id,
        method_name=card.name,
        method_type=card.method_type,
        fingerprint=embedding.fingerprint,
        protocol=PROTOCOL_VERSION,
        parameters="{}",
    )


def _open_tissues(published: list[Board]) -> dict[str, tuple[str, int]]:
    """The fingerprint and protocol of each tissue on which a newcomer can be ranked."""
    tissues: dict[str, tuple[str, int]] = {}
    for board in published:
        ranked = board.ranks["dataset"].unique()
        # If no method covers every tissue, a newcomer that did would be the whole field.
        if (board.ranks["method"].value_counts() == len(ranked)).any():
            jobs = board.jobs[board.jobs["dataset"].isin(ranked)]
            tissues |= {job.dataset: (job.fingerprint, job.protocol) for job in jobs.itertuples()}
    return tissues


def _rescored_tables(card: ContributionCard, datasets: Collection[str], results: Path) -> Tables:
    tables = read_tables(verified_folder(results, card.id))
    return {name: table[table["dataset"].isin(datasets)] for name, table in tables.items()}


def _claimed_tables(contribution: Contribution, datasets: Collection[str]) -> Tables:
    rows: dict[str, list[dict[str, object]]] = {"scores": [], "jobs": []}
    for dataset in datasets:
        job = asdict(job_of(contribution.card, dataset))
        scores = [each for each in contribution.scores if each.dataset == dataset]
        outcome = Outcome({"scores": pd.DataFrame(scores)})
        rows["scores"] += [job | asdict(score) for score in scores]
        rows["jobs"].append(job | {"status": outcome.status, "note": outcome.note})
    return {name: pa.Table.from_pylist(rows[name], TABLES[name]).to_pandas() for name in rows}


def _stacked(parts: list[Tables]) -> Tables:
    """Through Arrow, so that a column's type doesn't depend on which rows fill it."""
    return {
        name: pa.concat_tables(
            pa.Table.from_pandas(part[name], schema, preserve_index=False)
            for part in parts
            if name in part
        ).to_pandas()
        for name, schema in TABLES.items()
    }
