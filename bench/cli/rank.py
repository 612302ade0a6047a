"""`bench rank`. Each track's module prints its boards, and returns their tables for `--out`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench.errors import BenchError
from bench.terminal.options import CONTRIBUTIONS, RESULTS, Contributions, OutTable, Results, Track
from bench.terminal.output import warn, write_table

if TYPE_CHECKING:
    from bench.contributions.rows import Combined


def rank(
    track: Annotated[Track, typer.Option(help="Whose boards to print.")] = Track.embedding,
    results: Results = RESULTS,
    contributions: Contributions = CONTRIBUTIONS,
    out: OutTable = None,
) -> None:
    """Print the leaderboard of each collection in a results folder, with the community's rows."""
    import pandas as pd

    from bench.tracks.atlas import terminal as atlas
    from bench.tracks.crafted import terminal as crafted
    from bench.tracks.embedding import terminal as embedding

    if track == Track.crafted:
        tables = crafted.show_boards(results)
    else:
        show_boards = atlas.show_boards if track == Track.atlas else embedding.show_boards
        tables = show_boards(_with_community(results, contributions, track.value))
    if not tables:
        raise BenchError(f"{results} holds no {track} results. Make some with: bench run {track}")
    if out:
        write_table(pd.concat(tables), out)


def _with_community(results: Path, contributions: Path, track: str) -> Combined:
    """Says what it leaves out: one faulty contribution must not hide the rest of the board."""
    from bench.contributions.check import check
    from bench.contributions.rows import combine

    checked = check(contributions, results)
    for name in sorted(checked.problems.keys() - checked.sound.keys()):
        warn(f"The contribution {name!r} is left out. To see why, run: bench check")
    combined = combine(results, checked.sound.values(), track)
    for remark in combined.remarks.values():
        warn(remark)
    return combined
