"""What a pull request may touch, and what it would do to the ranks."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

import pandas as pd

from bench.contributions.rows import Combined
from bench.errors import BenchError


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


def rank_changes(before: Combined, after: Combined, method: str | None) -> str:
    """Markdown: for each collection, the methods whose standing would change."""
    changes = "\n".join(_sections(before, after)) or "No rank changes.\n"
    return f"{changes}\n{_literal(after.remarks.get(method or '', ''))}"


def _sections(before: Combined, after: Combined) -> Iterator[str]:
    # Contributions add no tissue, so both have the same collections.
    for old_board, new_board in zip(before.boards, after.boards, strict=True):
        old, new = _standings(old_board.standings), _standings(new_board.standings)
        changed = [method for method in new | old if old.get(method) != new.get(method)]
        if changed:
            yield f"### Collection: {new_board.collection}\n"
            yield "| Method | Badges | Before | After |\n|---|---|---|---|"
            for method in changed:
                badges = ", ".join(after.badges.get(method, ()))
                cells = (_literal(method), badges, old.get(method, "–"), new.get(method, "–"))
                yield f"| {' | '.join(cells)} |"
            yield "\nPosition, and mean aggregate rank; lower is better.\n"


def _standings(standings: pd.DataFrame) -> dict[str, str]:
    return {
        row.method: f"no position ({row.mean_aggregate_rank:.2f}; tissues: {row.tissues})"
        if pd.isna(row.position)
        else f"{row.position} ({row.mean_aggregate_rank:.2f})"
        for row in standings.itertuples()
    }


def _literal(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|&~]", r"\\\g<0>", text)
