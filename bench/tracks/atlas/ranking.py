"""The categories' weights, and the paper's scores: from scaled metrics to an overall one."""

import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES, METRICS, SCORED
from bench.ranking.families import Families
from bench.ranking.means import EXACT_DECIMALS
from bench.ranking.ranks import metric_ranks
from bench.selectors.catalog import SelectorCard, selector_cards
from bench.tracks.atlas.scaling import ENTRY, FIELD, baseline_ranges, raw_values, scale

OVERALL = "overall"
SCORES = [*CATEGORIES, OVERALL]
RANDOM_SIZES = (500, 2000)
WEIGHTING = Families.from_cards(METRICS.values(), CATEGORIES.values())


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
    table = WEIGHTING.means(wide.dropna(axis="columns", how="all"), skip_missing=False)
    table[OVERALL] = WEIGHTING.weighted(table).where(table.notna().all(axis=1))
    return table.reset_index()


def own_sizes(card: SelectorCard) -> tuple[int | None, ...]:
    """The sizes at which a selector stands on the board. None if it chooses its own."""
    return RANDOM_SIZES if card.id == "random" else (card.size,)


def at_own_size(entries: pd.DataFrame) -> pd.DataFrame:
    """The board's entries, without those of a sweep over sizes. Contributed lists all stay."""
    cards = selector_cards()
    kept = [
        method not in cards or (None if pd.isna(size) else size) in own_sizes(cards[method])
        for method, size in zip(entries["method"], entries["n_genes"], strict=True)
    ]
    return entries[pd.Series(kept, entries.index, bool)]


def score_ranks(table: pd.DataFrame) -> pd.DataFrame:
    """`category_scores` with each score replaced by its rank in its dataset and route; 1 is best.

    Ties share the mean rank, and a missing score has none.
    """
    # Every row is in the field here, whichever other datasets its entry covers.
    rows = range(len(table))
    scores = table[SCORES].set_axis(
        pd.MultiIndex.from_arrays([table.groupby(FIELD).ngroup(), rows])
    )
    places = metric_ranks(scores, field=rows, decimals=EXACT_DECIMALS).where(scores.notna())
    return table.assign(**places.set_axis(table.index))
