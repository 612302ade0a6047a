"""`bench site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bench.terminal.options import CONTRIBUTIONS, RESULTS, Contributions, Results
from bench.terminal.output import say


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")],
    results: Results = RESULTS,
    contributions: Contributions = CONTRIBUTIONS,
) -> None:
    """Build the leaderboard's site for a results folder."""
    from bench.report.build import build_site

    build_site(results, out, contributions)
    # Browsers load no script modules from a file:// address.
    say(f"The site is in {out.resolve()}. To see it at http://localhost:8000, run:")
    say(f"  python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(out))}")
