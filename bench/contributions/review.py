"""What a pull request may touch, and what it would do to the ranks."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from bench.contributions.check import Checked
from bench.contributions.placing import placing_of
from bench.contributions.rows import with_contributions
from bench.errors import BenchError
from bench.results.load import TrackResults, load_results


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


def rank_changes(results: Path, before: Checked, after: Checked, method: str | None) -> str:
    """Markdown: the methods whose standing would change."""
    lines: list[str] = []
    remark = ""
    cards = [each.sound[method].card for each in (before, after) if method in each.sound]
    for track in dict.fromkeys(card.track for card in cards):
        published = load_results(results, track)
        old, new = (with_contributions(published, each.sound.values()) for each in (before, after))
        lines += _sections(old, new)
        remark = new.remarks.get(method or "", "")
    return "\n".join([*(lines or ["No rank changes.\n"]), _literal(remark)])


def _sections(before: TrackResults, after: TrackResults) -> Iterator[str]:
    placing = placing_of(after.track)
    old_places, new_places = placing.places(before), placing.places(after)
    for heading in new_places | old_places:
        old, new = old_places.get(heading, {}), new_places.get(heading, {})
        if changed := [method for method in new | old if old.get(method) != new.get(method)]:
            yield f"### {heading}\n"
            yield "| Method | Badges | Before | After |\n|---|---|---|---|"
            for method in changed:
                badges = ", ".join(after.badges.get(method, ()))
                cells = (_literal(method), badges, old.get(method, "–"), new.get(method, "–"))
                yield f"| {' | '.join(cells)} |"
            yield f"\n{placing.legend}\n"


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|&~]", r"\\\g<0>", text)
