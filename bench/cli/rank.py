"""`bench rank`."""

from enum import StrEnum
from typing import Annotated

import typer

from bench.errors import BenchError
from bench.terminal.options import CONTRIBUTIONS, RESULTS, Contributions, OutTable, Results
from bench.terminal.output import warn, write_table
from bench.track import tracks

TrackName = StrEnum("TrackName", list(tracks()))  # type: ignore[misc]
DEFAULT_TRACK = next(iter(TrackName))


def rank(
    track: Annotated[TrackName, typer.Option(help="Whose boards to print.")] = DEFAULT_TRACK,
    results: Results = RESULTS,
    contributions: Contributions = CONTRIBUTIONS,
    out: OutTable = None,
) -> None:
    """Print the leaderboard of each collection in a results folder, with the community's rows."""
    import pandas as pd

    from bench.contributions.check import check
    from bench.contributions.rows import with_contributions
    from bench.results.load import load_results

    loaded = load_results(results, track.value)
    if tracks()[track].contribution:
        checked = check(contributions, results)
        # One faulty contribution must not hide the rest of the board.
        for name in sorted(checked.problems.keys() - checked.sound.keys()):
            warn(f"The contribution {name!r} is left out. To see why, run: bench check")
        loaded = with_contributions(loaded, checked.sound.values())
        for remark in loaded.remarks.values():
            warn(remark)
    if not (tables := tracks()[track].show_boards(loaded)):
        raise BenchError(f"{results} holds no {track} results. Make some with: bench run {track}")
    if out:
        write_table(pd.concat(tables), out)
