"""From scaled metrics to category scores, the overall score and ranks."""

import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES, METRICS, SCORED
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.scaling import ENTRY, FIELD, baseline_ranges, raw_values, scale

OVERALL = "overall"
SCORES = [*CATEGORIES, OVERALL]
RANDOM_SIZES = (500, 2000)

# Scores that differ only by the order of a sum must tie.
_DECIMALS = 9


def category_scores(scores: pd.DataFrame, *, range_of: str | None = None) -> pd.DataFrame:
    """One row per dataset, route and entry, with a column for each of `SCORES`.

    Each route is scaled by its own baselines, or all by those of the route `range_of`. A metric
    with no range on a dataset drops out of its category there, and an empty category out of the
    overall score. Otherwise, a missing value leaves its category and the overall score missing.
    """
    scores = scores[scores["metric"].isin(SCORED)]
    ranges = baseline_ranges(scores)
    if range_of:
        ranges = ranges[ranges["route"] == range_of].drop(columns="route")
    return score_entries(scale(raw_values(scores), ranges))


def score_entries(scaled: pd.DataFrame) -> pd.DataFrame:
    """`category_scores`, from scored metrics that are already scaled."""
    fields = [_score_field(rows) for _, rows in scaled.groupby(FIELD)]
    columns = [*FIELD, *ENTRY, *SCORES]
    table = pd.concat(fields, ignore_index=True) if fields else pd.DataFrame()
    return table.reindex(columns=columns)


def _score_field(scaled: pd.DataFrame) -> pd.DataFrame:
    wide = scaled.set_index([*FIELD, *ENTRY, "metric"])["scaled"].unstack()
    wide = wide.dropna(axis="columns", how="all")
    metrics = wide.columns.groupby(wide.columns.map(lambda metric: METRICS[metric].family))
    table = pd.DataFrame(
        {category: wide[own].mean(axis=1, skipna=False) for category, own in metrics.items()},
        index=wide.index,
    )
    weights = pd.Series({category: CATEGORIES[category].weight for category in table}, dtype=float)
    table[OVERALL] = (table * weights / weights.sum()).sum(axis=1, skipna=False, min_count=1)
    return table.reset_index()


def own_sizes(method: str) -> tuple[int | None, ...]:
    """The sizes at which a selector stands on the board. None if it chooses its own."""
    return RANDOM_SIZES if method == "random" else (selector_cards()[method].size,)


def at_own_size(entries: pd.DataFrame) -> pd.DataFrame:
    """The board's entries, without those of a sweep over sizes. Contributed lists all stay."""
    kept = [
        method not in selector_cards() or (None if pd.isna(size) else size) in own_sizes(method)
        for method, size in zip(entries["method"], entries["n_genes"], strict=True)
    ]
    return entries[pd.Series(kept, entries.index, bool)]


def ranks(table: pd.DataFrame) -> pd.DataFrame:
    """`category_scores` with each score replaced by its rank in its dataset and route; 1 is best.

    Ties share the mean rank, and a missing score has none.
    """
    rounded = table[SCORES].astype(float).round(_DECIMALS)
    return table.assign(**rounded.groupby([table[key] for key in FIELD]).rank(ascending=False))


def standings(table: pd.DataFrame) -> pd.DataFrame:
    """By route and entry, best first: mean `SCORES`, `mean_rank`, `rank_sd` and `datasets`.

    The means cover the datasets on which the entry has an overall score.
    """
    rows = table.assign(rank=ranks(table)[OVERALL]).dropna(subset=OVERALL)
    summary = rows.groupby(["route", *ENTRY], dropna=False).agg(
        **{score: (score, "mean") for score in SCORES},
        mean_rank=("rank", "mean"),
        rank_sd=("rank", "std"),
        datasets=("dataset", "nunique"),
    )
    order = summary.reset_index().sort_values(["route", OVERALL], ascending=[True, False])
    return order.reset_index(drop=True)
