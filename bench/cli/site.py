"""`bench site`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from bench.cli.options import CONTRIBUTIONS, RESULTS, Contributions, Results
from bench.cli.output import say
from bench.errors import BenchError


def site(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the site.")],
    results: Results = RESULTS,
    contributions: Contributions = CONTRIBUTIONS,
) -> None:
    """Build the leaderboard's site for a results folder."""
    from bench.report.build import build_site

    if not results.is_dir():
        raise BenchError(f"There is no results folder at {results}.")
    build_site(results, out, contributions)
    # Browsers load no script modules from a file:// address.
    say(f"The site is in {out.resolve()}. To see it at http://localhost:8000, run:")
    say(f"  python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(out))}")
