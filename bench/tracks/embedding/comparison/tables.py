"""A verdict as text."""

from collections.abc import Sequence
from io import StringIO
from typing import Any

import pandas as pd
from rich.console import Console
from rich.table import Table

from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.terminal.escapes import plain
from bench.terminal.output import NO_VALUE, console, interval, number, say, table_of
from bench.tracks.embedding.comparison.verdict import CONTROL, RANKED, Verdict

# More methods than this don't fit side by side in a terminal.
_COLUMNS = 5


def show_verdict(verdict: Verdict) -> None:
    """The raw scores with the controls, the standings, the notes, and last of all the verdict."""
    show_scores(verdict)
    # One table of both would not fit a terminal.
    console.print(_standings(verdict, "Ranks (1 is best)", families=True))
    if verdict.tested:
        console.print(_standings(verdict, "Is the lead real?"))
    for line in filter(None, [*verdict.notes, verdict.sentence, verdict.covers]):
        say(line)


def show_scores(verdict: Verdict) -> None:
    roles = verdict.roles
    for title, methods in {
        "Scores (higher is better)": roles.index[roles != CONTROL],
        "Controls, for scale": roles.index[roles == CONTROL],
    }.items():
        for start in range(0, len(methods), _COLUMNS):
            console.print(_scores(verdict, title, methods[start : start + _COLUMNS]))


def verdict_text(verdict: Verdict, notes: Sequence[str]) -> str:
    """The verdict first, then the standings and the notes."""
    page = StringIO()
    printer = Console(file=page, width=1000, markup=False, emoji=False, force_jupyter=False)
    printer.print(_standings(verdict, ""))
    table = [line.rstrip() for line in page.getvalue().splitlines()]
    lines = [plain(verdict.sentence), *table, *map(plain, [*notes, verdict.covers])]
    return "\n".join(lines).strip()


def score_texts(verdict: Verdict, decimals: int) -> pd.DataFrame:
    """Like `Verdict.values`, as they are shown."""
    return verdict.values.map(number, decimals=decimals).mask(verdict.failed, "failed")


def _scores(verdict: Verdict, title: str, methods: pd.Index) -> Table:
    texts = score_texts(verdict, 4).loc[methods]
    return table_of(
        title,
        ["Metric", *map(verdict.name, methods)],
        ((m.id + " (unscored)" * (not m.scored), *texts[m.id]) for m in METRICS.values()),
    )


def _standings(verdict: Verdict, title: str, *, families: bool = False) -> Table:
    rows = verdict.standings.astype({"position": float})
    columns = {"#": rows["position"].map(lambda position: number(position, 0))}
    columns["Embedding"] = rows["method"].map(verdict.name)
    if families:
        columns |= {family.capitalize(): rows[family].map(number) for family in FAMILIES}
    columns["Aggregate rank"] = rows["aggregate_rank"].map(number)
    if tested := verdict.tested and not families:
        columns["95% interval"] = rows["low"].combine(rows["high"], interval)
        columns["Repeats won"] = rows["share_won"].map("{:.0%}".format).replace("nan%", NO_VALUE)
    if tested or (not verdict.tested and (rows["status"] != RANKED).any()):
        columns["Verdict"] = rows.apply(lambda row: standing_text(verdict, row), axis=1)
    return table_of(title, list(columns), zip(*columns.values(), strict=True))


def standing_text(verdict: Verdict, row: Any) -> str:
    """A word or two for a row of the standings."""
    if row.status != RANKED:
        return row.status
    if not verdict.tested:
        return ""
    if not row.tied_with_best:
        return "beaten"
    return "best" if len(verdict.best) == 1 else "tied for best"
