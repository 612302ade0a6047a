"""Why a contribution in good form may still not be believed."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path
from statistics import fmean

from bench.contributions.audit import audit_in_words, is_conclusive, saw_labels
from bench.contributions.copies import copies
from bench.contributions.folder import Contribution
from bench.contributions.problems import Finding, Weight
from bench.contributions.records import Verification, holding_record, verified_folder
from bench.contributions.rules import Rules, rules_by_track
from bench.contributions.stored import Result, mean_values, stored_rows
from bench.errors import BenchError

# No published row is further than 0.02 ahead of the best of the others, on average.
_FAR_AHEAD = 0.05
_PERFECT = 0.999


def find_all(sound: Mapping[str, Contribution], results: Path) -> dict[str, list[Finding]]:
    """By id. A method that maintainers ran has none, since its contributed scores aren't shown."""
    records = {method: _record(each, results) for method, each in sound.items()}
    rows = {method: _rows(each, records[method], results) for method, each in sound.items()}
    since = {method: record.verified_on for method, record in records.items() if record}

    @cache
    def published_on(track: str, dataset: str) -> list[Result]:
        return stored_rows(results, dataset, rules_by_track()[track])

    found = {}
    for method, contribution in sound.items():
        card, own = contribution.card, rows[method]
        published = [row for each in card.datasets for row in published_on(card.track, each)]
        run = {row.method for row in published}
        if method in run:
            continue
        # Of two rows that are alike, the one that was rescored first is taken as the original.
        earlier = [m for m in sound if since.get(m, date.max) <= since.get(method, date.max)]
        peers = [m for m in earlier if m != method and sound[m].card.track == card.track]
        contributed = [row for peer in peers for row in rows[peer]]
        record = records[method]
        cleared = bool(record and record.audit and is_conclusive(record.audit))
        found[method] = [
            *_audited(contribution, record),
            *findings_of_rows(
                card.rules, own, published, contributed, run | since.keys(), cleared=cleared
            ),
            *(() if record else _impossible(contribution)),
        ]
    return found


def findings_of_rows(
    rules: Rules,
    own: list[Result],
    published: list[Result],
    contributed: list[Result],
    vouched: Collection[str],
    *,
    cleared: bool,
) -> Iterator[Finding]:
    """`vouched` are the methods that maintainers ran or rescored; `cleared`, by their audit."""
    yield from copies(own, [*published, *contributed], vouched)
    # Where an audit could have cleared it and hasn't, such a lead is the best evidence there is.
    yield from _beyond_controls(own, published, may_flag=rules.audits_labels and not cleared)


def _record(contribution: Contribution, results: Path) -> Verification | None:
    with suppress(BenchError):  # `record_problems` tells of a damaged one.
        return holding_record(contribution, results)
    return None


def _rows(contribution: Contribution, record: Verification | None, results: Path) -> list[Result]:
    """The values that the board shows."""
    card = contribution.card
    if record:
        folder = verified_folder(results, card.id)
        return [row for each in card.datasets for row in stored_rows(folder, each, card.rules)]
    return [
        Result(
            card.id,
            field,
            card.method_type == card.rules.label_type,
            mean_values((s.metric, s.value) for s in contribution.scores if s.field == field),
            contribution.genes.get(field.dataset, []),
        )
        for field in dict.fromkeys(score.field for score in contribution.scores)
    ]


def _audited(contribution: Contribution, record: Verification | None) -> Iterator[Finding]:
    """The audit on a card is its author's word, so it is believed only where it counts against."""
    card = contribution.card
    if not card.rules.audits_labels or card.saw.labels:
        return
    audit = record.audit if record else None
    claimed = {dataset: file.audit for dataset, file in card.datasets.items() if file.audit}
    if saw_labels(deciding := audit or claimed):
        yield Finding(audit_in_words(deciding), Weight.SAW_LABELS)
    elif audit:
        yield Finding(audit_in_words(audit), Weight.NOTE)
    elif record:
        text = "It was rescored before there was a label audit, so it has not been audited."
        yield Finding(text, Weight.DOUBT)
    else:
        yield Finding("Maintainers have not yet run the label audit on it.", Weight.NOTE)


def _impossible(contribution: Contribution) -> Iterator[Finding]:
    rules = contribution.card.rules
    runs: dict[tuple[object, int], dict[str, float]] = {}
    for score in contribution.scores:
        if score.value is not None:
            runs.setdefault((score.field, score.seed), {})[score.metric] = score.value
    reasons: dict[str, dict[str, None]] = {}
    for (field, _), values in runs.items():
        found = list(rules.contradictions(values))
        if all(value >= _PERFECT * rules.metrics[metric].high for metric, value in values.items()):
            found.append("no method is perfect on every metric")
        for reason in found:
            reasons.setdefault(reason, {})[str(field)] = None
    for reason, fields in reasons.items():
        text = f"Its scores on {', '.join(fields)} can't occur together: {reason}."
        yield Finding(text, Weight.DOUBT)


def _beyond_controls(
    own: list[Result], published: list[Result], *, may_flag: bool
) -> Iterator[Finding]:
    """On a small dataset the controls are often beaten, so the bar is the best of all rows."""
    leads, controls = {}, set()
    for row in (each for each in own if not each.saw_labels):
        rivals = [other for other in published if other.field == row.field]
        seeing = {other.method for other in rivals if other.saw_labels and other.values}
        gaps = [
            value - max(theirs)
            for metric, value in row.values.items()
            if (theirs := [other.values[metric] for other in rivals if metric in other.values])
        ]
        if seeing and gaps and fmean(gaps) > _FAR_AHEAD:
            leads[str(row.field)] = fmean(gaps)
            controls |= seeing
    if leads:
        yield Finding(
            f"On {', '.join(leads)} it is beyond the methods that were given the cell types "
            f"({', '.join(sorted(controls))}), and every other: its scores are on average "
            f"{fmean(leads.values()):.2f} above the best published ones.",
            Weight.FLAG if may_flag and 2 * len(leads) >= len(own) else Weight.DOUBT,
        )
