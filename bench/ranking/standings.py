"""From each dataset's rank to a leaderboard: means, intervals and the baseline.

Every track uses it, under the embedding track's names for the columns.
"""

from functools import cache

import numpy as np
import pandas as pd

from bench.results.grouping import study_of

RESAMPLES = 10_000

# With fewer independent units than this, a coin toss sweeps them all too often (1 time in 8, with
# four) for an interval that excludes 0 to mean anything.
FEWEST_UNITS_FOR_VERDICT = 5

_COLUMNS = [
    *["method", "method_type", "tissues", "mean_aggregate_rank", "low", "high"],
    *["baseline", "wins", "ties", "losses", "lead", "lead_low", "lead_high", "verdict"],
]


def standings(ranks: pd.DataFrame) -> pd.DataFrame:
    """One row per method, best first, from any of one collection's rows of `tissue_ranks`.

    `low` and `high` bound the 95% interval of `mean_aggregate_rank`. `lead` is how many places
    the method is ahead of its baseline, on average, and `verdict` is `better`, `worse`, `unclear`
    or `too few`. Only methods that cover all these tissues have a `position`; the others follow.
    """
    ranks = ranks.assign(study=ranks["dataset"].map(study_of))
    table = pd.DataFrame([_standing(own) for _, own in ranks.groupby("method")], columns=_COLUMNS)
    complete = table["tissues"] == ranks["dataset"].nunique()
    position = table["mean_aggregate_rank"].astype(float).where(complete).rank(method="min")
    table.insert(0, "position", position.astype("Int64"))
    return table.sort_values(["position", "mean_aggregate_rank", "method"], ignore_index=True)


def _standing(own: pd.DataFrame) -> dict[str, object]:
    mean, low, high = _mean_and_interval(own["aggregate_rank"], _units(own))
    paired = own.dropna(subset="baseline_rank")
    return {
        "method": own["method"].iloc[0],
        "method_type": own["method_type"].iloc[0],
        "tissues": len(own),
        "mean_aggregate_rank": mean,
        "low": low,
        "high": high,
    } | (_against_baseline(paired) if len(paired) else {})


def _against_baseline(paired: pd.DataFrame) -> dict[str, object]:
    leads, units = paired["baseline_rank"] - paired["aggregate_rank"], _units(paired)
    lead, low, high = _mean_and_interval(leads, units)
    if units.nunique() < FEWEST_UNITS_FOR_VERDICT:
        verdict = "too few"
    else:
        verdict = "better" if low > 0 else "worse" if high < 0 else "unclear"
    return {
        "baseline": paired["baseline"].iloc[0],
        "wins": (leads > 0).sum(),
        "ties": (leads == 0).sum(),
        "losses": (leads < 0).sum(),
        "lead": lead,
        "lead_low": low,
        "lead_high": high,
        "verdict": verdict,
    }


def _units(ranks: pd.DataFrame) -> pd.Series:
    """What gets resampled: whole studies, or tissues where there is only one study."""
    return ranks["study"] if ranks["study"].nunique() > 1 else ranks["dataset"]


def _mean_and_interval(values: pd.Series, units: pd.Series) -> tuple[float, float, float]:
    _, unit, sizes = np.unique(units.to_numpy(str), return_inverse=True, return_counts=True)
    low = high = np.nan
    if len(sizes) > 1:
        draws = _draws(len(sizes))
        means = (draws @ np.bincount(unit, values.to_numpy(float))) / (draws @ sizes)
        low, high = np.quantile(means, [0.025, 0.975])
    # Rounded, so that float error neither breaks a tie nor lifts a bound off 0.
    return round(values.mean(), 9), round(low, 9), round(high, 9)


@cache
def _draws(n_units: int) -> np.ndarray:
    """How often each unit is drawn, in each resample."""
    shares = np.full(n_units, 1 / n_units)
    return np.random.default_rng(0).multinomial(n_units, shares, RESAMPLES).astype(float)
