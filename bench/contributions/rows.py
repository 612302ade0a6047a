"""Community rows, added to a track's published tables."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, replace
from itertools import compress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from bench.contributions.cards import ContributionCard
from bench.contributions.folder import Contribution
from bench.contributions.names import imitated
from bench.contributions.placing import placing_of
from bench.contributions.records import holding_record, verified_folder
from bench.contributions.scores import Field
from bench.results.load import Tables, TrackResults, load_results, stacked
from bench.results.schema import TABLES, Job, Outcome
from bench.runner.identity import identity

_BADGES = ("community", "rescored", "flagged")


def with_contributions(
    published: TrackResults, contributions: Iterable[Contribution]
) -> TrackResults:
    """A contribution is shown only beside published results, and never changes any of them."""
    results, track, jobs = published.folder, published.track, published.tables["jobs"]
    names = dict(zip(jobs["method"], jobs["method_name"], strict=True))
    versions = {job.dataset: (job.fingerprint, job.protocol) for job in jobs.itertuples()}
    contributions = [each for each in contributions if each.card.track == track]
    open_fields = placing_of(track).open_fields(published) if contributions else set()

    badges: dict[str, tuple[str, ...]] = {}
    added, cards, remarks, evidence = [], {}, {}, {}
    for contribution in contributions:
        card = contribution.card
        others = [(other, name) for other, name in names.items() if other != card.id]
        if model := imitated(card.id, others) or imitated(card.name, others):
            remarks[card.id] = f"{card.id} is left out: it looks like {model!r} in {results}."
            continue
        if card.id in names:
            cards[card.id] = card
            remarks[card.id] = f"{card.id} was run in {results}, and those scores are shown."
            continue
        fields = dict.fromkeys(score.field for score in contribution.scores)
        shown = [
            field
            for field in fields
            if field in open_fields
            and versions[field.dataset] == (card.datasets[field.dataset].fingerprint, card.protocol)
        ]
        if waiting := [str(field) for field in fields if field not in shown]:
            remarks[card.id] = (
                f"{card.id} is not shown on {', '.join(waiting)}: {results} has no field of "
                "methods to rank it against there."
            )
        if shown:
            rescored = holding_record(contribution, results)
            cards[card.id] = card
            badges[card.id] = tuple(compress(_BADGES, [True, rescored, contribution.flagged]))
            if contribution.findings:
                evidence[card.id] = " ".join(finding.text for finding in contribution.findings)
            own = (
                _rescored_tables(card, shown, results)
                if rescored
                else _claimed_tables(contribution, shown)
            )
            added.append(own | {"jobs": own["jobs"].assign(method_type=contribution.method_type)})
    tables = stacked(published.tables, added)
    return replace(
        published, tables=tables, badges=badges, cards=cards, remarks=remarks, evidence=evidence
    )


def job_of(card: ContributionCard, field: Field) -> Job:
    """A contribution's job. It has no `n_genes`, as its author chose the number of genes."""
    file = card.datasets[field.dataset]
    assert card.protocol is not None
    return Job(
        job=identity(contribution=card.id, field=field, file=file.sha256),
        track=card.track,
        dataset=field.dataset,
        route=field.route,
        method=card.id,
        method_name=card.name,
        method_type=card.method_type,
        fingerprint=file.fingerprint,
        protocol=card.protocol,
        parameters="{}",
    )


def _rescored_tables(card: ContributionCard, fields: Collection[Field], results: Path) -> Tables:
    tables = load_results(verified_folder(results, card.id), card.track).tables
    jobs = tables["jobs"].fillna({"route": ""}).itertuples()
    shown = [job.job for job in jobs if Field(job.dataset, job.route or None) in fields]
    return {name: rows[rows["job"].isin(shown)] for name, rows in tables.items() if "job" in rows}


def _claimed_tables(contribution: Contribution, fields: Collection[Field]) -> Tables:
    rows: dict[str, list[dict[str, object]]] = {"scores": [], "jobs": [], "genes": []}
    for field in fields:
        job = asdict(job_of(contribution.card, field))
        scores = [asdict(each) for each in contribution.scores if each.field == field]
        outcome = Outcome({"scores": pd.DataFrame(scores)})
        rows["scores"] += [job | score for score in scores]
        rows["jobs"].append(job | {"status": outcome.status, "note": outcome.note})
        if genes := contribution.genes.get(field.dataset):
            rows["genes"].append(job | {"genes": genes})
    return {name: pa.Table.from_pylist(rows[name], TABLES[name]).to_pandas() for name in rows}
