"""Whether a lead over a rival is real, from their differences within each unit."""

from collections.abc import Hashable

import pandas as pd

from bench.ranking.means import GroupOf, groups_of, independent_groups, mean_and_interval

# With fewer independent groups than this, a coin toss sweeps them all too often (1 time in 8, with
# four) for an interval that excludes 0 to mean anything.
FEWEST_GROUPS = 5

_COLUMNS = ["wins", "ties", "losses", "lead", "lead_low", "lead_high", "verdict"]


def verdicts(leads: pd.Series, *, group_of: GroupOf = str) -> pd.DataFrame:
    """By entry, from how far it is ahead of its rival in each unit. Missing leads are passed over.

    `wins`, `ties` and `losses` count units. The mean `lead` has a 95% interval from `lead_low` to
    `lead_high`, and `verdict` is `better`, `worse`, `unclear` or `too few`.
    """
    rows = {entry: _verdict(own, group_of) for entry, own in leads.dropna().groupby(level=1)}
    return pd.DataFrame(rows.values(), list(rows), _COLUMNS, dtype=None if rows else float)


def real_leads(verdicts: pd.DataFrame, rivals: pd.Series | str) -> list[tuple[Hashable, Hashable]]:
    """Each winner and loser, from `verdicts` and the rival of each entry, or of them all."""
    table = verdicts.assign(rival=rivals)
    won, lost = (table["rival"][table["verdict"] == verdict] for verdict in ("better", "worse"))
    return [*won.items(), *((rival, entry) for entry, rival in lost.items())]


def _verdict(leads: pd.Series, group_of: GroupOf) -> tuple:
    lead, low, high = mean_and_interval(leads, groups_of(leads, group_of))
    if independent_groups(leads, group_of) < FEWEST_GROUPS:
        verdict = "too few"
    else:
        verdict = "better" if low > 0 else "worse" if high < 0 else "unclear"
    return (leads > 0).sum(), (leads == 0).sum(), (leads < 0).sum(), lead, low, high, verdict
