"""From raw embedding scores to each tissue's aggregate rank."""

import numpy as np
import pandas as pd

from bench.embedders.catalog import BASELINE_OF_TYPE, UNRANKED_TYPES, method_cards
from bench.errors import BenchError, unknown
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.results.grouping import collection_of

SCORED = [metric.id for metric in METRICS.values() if metric.scored]
RANK_COLUMNS = ["dataset", "method", *FAMILIES, "aggregate_rank"]
WEIGHTS = np.array([family.weight for family in FAMILIES.values()])

_DECIMALS = 4


def rank(scores: pd.DataFrame) -> pd.DataFrame:
    """Rank embedding methods within each dataset; 1 is best.

    Methods are ranked on each of the twelve scored metrics, the ranks are averaged within each
    family, and the families are weighted (Hou et al., doi:10.64898/2026.01.06.698060). A missing
    value ranks last. Controls and methods that see the labels are left out.

    Parameters
    ----------
    scores
        A long table with the columns `dataset, method, metric, value`. Seeds are averaged.

    Returns
    -------
    pandas.DataFrame
        One row per dataset and method: `dataset`, `method`, the family ranks `clustering`, `local`,
        `separation` and `batch` (NaN where a family is undefined), and `aggregate_rank`.

    Examples
    --------
    >>> scores = pd.DataFrame(
    ...     {"dataset": "lung", "method": ["a", "b"], "metric": "ARI", "value": [0.6, 0.8]}
    ... )
    >>> rank(scores)[["method", "aggregate_rank"]]
      method  aggregate_rank
    0      b             1.0
    1      a             2.0
    """
    return tissue_ranks(mean_over_seeds(scores))[RANK_COLUMNS]


def mean_over_seeds(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per dataset, method and metric, with `method_type, value, status, note`.

    A seed without a value makes the mean lack one too, and supplies its status and note.
    """
    keys = ["dataset", "method", "metric"]
    rows = _checked(scores).sort_values("value", na_position="first", kind="stable")
    groups = rows.groupby(keys)
    means = groups[["method_type", "status", "note"]].first()
    means["value"] = groups["value"].mean().where(groups["value"].count() == groups.size())
    return means.reset_index()


def tissue_ranks(values: pd.DataFrame) -> pd.DataFrame:
    """`rank`'s table from `mean_over_seeds`'s, with a column of ranks for each scored metric.

    `baseline` names the baseline of the method's type, and `baseline_rank` is its aggregate rank
    in the same field as the method's.
    """
    values = values[~values["method_type"].isin(UNRANKED_TYPES)]
    # A method that doesn't apply to a tissue doesn't cover it. One that failed there does.
    applies = (values["status"] != "undefined").groupby([values["dataset"], values["method"]])
    values = values[applies.transform("any")]
    tables = []
    for _, collection in values.groupby(values["dataset"].map(collection_of)):
        coverage = collection.groupby("method")["dataset"].nunique()
        field = coverage.index[coverage == collection["dataset"].nunique()]
        tables += [
            _rank_tissue(tissue, field).assign(dataset=dataset)
            for dataset, tissue in collection.groupby("dataset")
        ]
    columns = [*RANK_COLUMNS, *SCORED, "method_type", "baseline", "baseline_rank"]
    if not tables:
        return pd.DataFrame(columns=columns)
    ranks = pd.concat(tables).dropna(subset="aggregate_rank")[columns]
    return ranks.sort_values(["dataset", "aggregate_rank", "method"], ignore_index=True)


def _rank_tissue(tissue: pd.DataFrame, field: pd.Index) -> pd.DataFrame:
    wide = tissue.pivot(index="method", columns="metric", values="value").reindex(columns=SCORED)
    values = wide.round(_DECIMALS).fillna(-np.inf).to_numpy()
    # Where no method covers every tissue, each tissue's own methods are its field.
    in_field = wide.index.isin(field) | field.empty

    # behind[i, j, metric] is how many places method j puts method i back: 1, or half for a tie.
    behind = (values[None] > values[:, None]) + 0.5 * (values[None] == values[:, None])
    each = np.arange(len(wide))
    behind[each, each] = 0
    has_value = np.isfinite(values)
    counted = has_value | has_value[in_field].any(axis=0)
    places = 1 + behind[:, in_field].sum(axis=1)

    types = tissue.groupby("method")["method_type"].first().reindex(wide.index)
    baselines = types.map(BASELINE_OF_TYPE)
    baseline = wide.index.get_indexer(baselines)
    # The baseline's places in the field plus this method, so that the two can be compared.
    baseline_places = (
        1 + behind[baseline][:, in_field].sum(axis=1) + behind[baseline, each] * ~in_field[:, None]
    )
    compared = (baseline >= 0) & (baseline != each)

    def aggregated(places: np.ndarray) -> pd.DataFrame:
        return _aggregate(pd.DataFrame(places, wide.index, SCORED).where(counted))

    return (
        aggregated(places)
        .assign(
            method_type=types,
            baseline=baselines.where(compared),
            baseline_rank=aggregated(baseline_places)["aggregate_rank"].where(compared),
        )
        .reset_index()
    )


def _aggregate(metric_ranks: pd.DataFrame) -> pd.DataFrame:
    families = metric_ranks.T.groupby([METRICS[metric].family for metric in SCORED]).mean().T
    aggregate = weighted_rank(families, WEIGHTS)
    # Rounded, so that equal ranks stay equal whatever the order of their sums.
    return pd.concat([metric_ranks, families], axis=1).assign(aggregate_rank=aggregate.round(9))


def weighted_rank(ranks: pd.DataFrame, weights: np.ndarray) -> np.ndarray:
    """Each row's weighted mean of the family ranks that it has.

    `weights` has a row per family. If it has columns too, so has the result.
    """
    families = ranks[list(FAMILIES)].to_numpy(float)
    with np.errstate(invalid="ignore"):
        return (np.nan_to_num(families) @ weights) / (~np.isnan(families) @ weights)


def _checked(scores: pd.DataFrame) -> pd.DataFrame:
    """A copy with every optional column filled in, or the reason why it can't be ranked."""
    names = ["dataset", "method", "metric"]
    if absent := [column for column in [*names, "value"] if column not in scores]:
        raise BenchError(f"The scores have no column {' or '.join(map(repr, absent))}.")
    scores = scores.reset_index(drop=True)
    for column in names:
        if scores[column].isna().any():
            raise BenchError(f"Row {scores[column].isna().idxmax()} has no {column}.")
    rows = scores[names].astype(str)
    for metric in rows["metric"].unique():
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
    for column in scores.columns.intersection(["fingerprint", "protocol"]):
        versions = scores[column].groupby(rows["dataset"]).nunique()
        if (versions > 1).any():
            raise BenchError(
                f"The scores of {versions.idxmax()!r} differ in {column}, so they can't be "
                "ranked together."
            )

    value = pd.to_numeric(scores["value"], errors="coerce").astype(float)
    if (bad := scores["value"].notna() & ~np.isfinite(value)).any():
        row = bad.idxmax()
        raise BenchError(f"Row {row} has the value {scores['value'][row]!r}, not a finite number.")

    given = scores.reindex(columns=["status", "note", "method_type"]).astype(object)
    types = rows["method"].map({card.id: card.type for card in method_cards().values()})
    status = given["status"].where(given["status"].notna(), np.where(value.isna(), "failed", "ok"))
    return rows.assign(
        value=value.where(status == "ok"),
        status=status,
        note=given["note"].where(given["note"].notna(), ""),
        method_type=given["method_type"].where(given["method_type"].notna(), types),
    )
