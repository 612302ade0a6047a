"""`bench rank`."""

from typing import Annotated

import typer

from bench.cli.options import DEFAULT_TRACK, ResultsToRead, TrackName
from bench.errors import BenchError
from bench.results.folders import folder_to_read, pointer_to_private
from bench.terminal.options import CONTRIBUTIONS, Contributions, OutTable
from bench.terminal.output import warn, write_table
from bench.track import tracks


def rank(
    track: Annotated[TrackName, typer.Option(help="Whose boards to print.")] = DEFAULT_TRACK,
    results: ResultsToRead = None,
    contributions: Contributions = CONTRIBUTIONS,
    out: OutTable = None,
) -> None:
    """Print the leaderboard of each collection in a results folder, with the community's rows."""
    import pandas as pd

    from bench.contributions.check import check
    from bench.contributions.rows import with_contributions
    from bench.results.load import load_results

    folder = folder_to_read(results, track)
    loaded = load_results(folder, track.value)
    if tracks()[track].contribution:
        checked = check(contributions, folder)
        # One faulty contribution must not hide the rest of the board.
        for name in sorted(checked.problems.keys() - checked.sound.keys()):
            warn(f"The contribution {name!r} is left out. To see why, run: bench check")
        loaded = with_contributions(loaded, checked.sound.values())
        for remark in loaded.remarks.values():
            warn(remark)
    tables = tracks()[track].show_boards(loaded)
    for message in loaded.warnings:
        warn(message)
    if not results and (hint := pointer_to_private(folder, f"bench rank --track {track}", track)):
        warn(hint)
    if not tables:
        raise BenchError(f"{folder} holds no {track} results. Make some with: bench run {track}")
    if out:
        write_table(pd.concat(tables), out)
