"""`bench site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bench.cli.options import ResultsToRead
from bench.results.folders import folder_to_read, pointer_to_private
from bench.terminal.options import CONTRIBUTIONS, Contributions
from bench.terminal.output import say, warn


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")],
    results: ResultsToRead = None,
    contributions: Contributions = CONTRIBUTIONS,
) -> None:
    """Build the leaderboard's site for a results folder."""
    from bench.report.build import build_site

    folder, where = folder_to_read(results), shlex.quote(str(out))
    build_site(folder, out, contributions)
    # Browsers load no script modules from a file:// address.
    say(f"The site of {folder} is in {out.resolve()}. To see it at http://localhost:8000, run:")
    say(f"  python3 -m http.server --bind 127.0.0.1 --directory {where}")
    if not results and (pointer := pointer_to_private(folder, f"bench site --out {where}")):
        warn(pointer)
