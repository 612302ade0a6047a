"""What a pull request may touch, and what it would do to the ranks."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from bench.contributions.check import Checked
from bench.contributions.placing import placing_of
from bench.contributions.problems import Weight, printable
from bench.contributions.rows import with_contributions
from bench.errors import BenchError
from bench.results.load import TrackResults, load_results
from bench.track import tracks

_NO_CHANGES = "No rank changes.\n"


def touched_contribution(changed: list[str]) -> str | None:
    """The id of the one contribution that these paths belong to, if they touch any."""
    owners = {path: _owner(path) for path in changed}
    method = next(filter(None, owners.values()), None)
    if outside := [path for path, owner in owners.items() if owner != method]:
        raise BenchError(
            f"A contribution may change only its own folder, {f'contributions/{method}/'!r}. "
            f"This one also changes {', '.join(map(repr, outside))}."
        )
    return method


def _owner(path: str) -> str | None:
    parts = PurePosixPath(path).parts
    return parts[1] if len(parts) > 2 and parts[0] == "contributions" else None


def contribution_summary(results: Path, before: Checked, after: Checked, method: str) -> str:
    """Markdown: any doubts about the method, and then those whose standing would change."""
    findings = after.sound[method].findings if method in after.sound else ()
    lines: list[str] = []
    remarks = [finding.text for finding in findings if finding.weight is Weight.NOTE]
    cards = [each.sound[method].card for each in (before, after) if method in each.sound]
    for track in dict.fromkeys(card.track for card in cards):
        published = load_results(results, track)
        old, new = (with_contributions(published, each.sound.values()) for each in (before, after))
        lines += rank_tables(old, new)
        remarks += filter(None, [new.remarks.get(method)])
    doubts = _first([finding.text for finding in findings if finding.weight > Weight.NOTE])
    return "\n".join([*doubts, *(lines or [_NO_CHANGES]), *map(literal, remarks)])


def results_summary(
    changed: list[str], results: tuple[Path, Path], checked: tuple[Checked, Checked]
) -> str:
    """Markdown, for a change to the published results. Each pair is before and after."""
    folders = {PurePosixPath(path).parts[1:3] for path in changed if touches_results([path])}
    doubts = [
        f"This changes the verification of {name}, which decides whether it takes a position. "
        f"Merge it only if a maintainer ran: bench verify {name}"
        for kind, name in sorted(parts for parts in folders if len(parts) == 2)
        if kind == "verified"
    ]
    before, after = checked
    for method, contribution in after.sound.items():
        known = before.sound[method].findings if method in before.sound else ()
        new = [each for each in contribution.findings if each not in known]
        doubts += [f"{method}: {each.text}" for each in new if each.weight > Weight.NOTE]
    lines: list[str] = []
    for track in tracks().values():
        if any(parts[0] in (track.name, "verified") for parts in folders):
            # Also for a track with no ranks to tell, since it refuses a damaged table.
            loaded = [load_results(folder, track.name) for folder in results]
            if track.contribution:
                entries = (each.sound.values() for each in checked)
                lines += rank_tables(*map(with_contributions, loaded, entries))
    touched = ", ".join(literal("/".join(parts)) for parts in sorted(folders))
    opening = f"This changes the published results: {touched}.\n"
    return "\n".join([*_first(doubts), opening, *(lines or [_NO_CHANGES])])


def touches_results(changed: list[str]) -> bool:
    return any(path.startswith("results/") for path in changed)


def _first(doubts: list[str]) -> list[str]:
    items = [f"- {literal(doubt)}" for doubt in doubts]
    return ["## Read this first\n", *items, ""] if doubts else []


def rank_tables(before: TrackResults, after: TrackResults) -> Iterator[str]:
    """Lines of Markdown: a table for each board on which some method's place changes."""
    placing = placing_of(after.track)
    old_places, new_places = placing.places(before), placing.places(after)
    for heading in new_places | old_places:
        old, new = old_places.get(heading, {}), new_places.get(heading, {})
        if changed := [method for method in new | old if old.get(method) != new.get(method)]:
            yield f"### {heading}\n"
            yield "| Method | Badges | Before | After |\n|---|---|---|---|"
            for method in changed:
                badges = ", ".join(after.badges.get(method, ()))
                cells = (literal(method), badges, old.get(method, "–"), new.get(method, "–"))
                yield f"| {' | '.join(cells)} |"
            yield f"\n{placing.legend}\n"


def literal(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|&~]", r"\\\g<0>", printable(text))
