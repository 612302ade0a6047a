"""From raw embedding scores to each dataset's aggregate rank, and to a collection's standings."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from bench.datasets.catalog import dataset_cards
from bench.embedders.catalog import BASELINE_OF_TYPE, UNRANKED_TYPES, method_cards
from bench.errors import BenchError, known
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.ranking.families import AGGREGATE, Families
from bench.ranking.leads import real_leads, verdicts
from bench.ranking.means import settled
from bench.ranking.ranks import field_of, metric_ranks
from bench.ranking.seeds import over_seeds
from bench.ranking.tiers import Ranking
from bench.results.grouping import collection_of, study_of

WEIGHTING = Families.from_cards(METRICS.values(), FAMILIES.values())
SCORED = list(WEIGHTING.of_metric)
KEYS = ["dataset", "method"]
RANK_COLUMNS = [*KEYS, *FAMILIES, AGGREGATE]


def rank(scores: pd.DataFrame) -> pd.DataFrame:
    """Rank embedding methods within each dataset; 1 is best.

    Methods are ranked on each of the twelve scored metrics, the ranks are averaged within each
    family, and the families are weighted (Hou et al., doi:10.64898/2026.01.06.698060). A missing
    value ranks last. In stored results, the controls and the methods that see the labels are left
    out. Every embedding that `score` scored is ranked, whatever its name.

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
    ranks = ranks_on_joining(mean_over_seeds(scores))
    return ranks.sort_values(["dataset", AGGREGATE, "method"], ignore_index=True)[RANK_COLUMNS]


def mean_over_seeds(scores: pd.DataFrame) -> pd.DataFrame:
    """One row per dataset, method and metric, with `value, status, note, method_type`."""
    return over_seeds(_checked(scores), [*KEYS, "metric"])


def ranks_on_joining(values: pd.DataFrame) -> pd.DataFrame:
    """`dataset_ranks` for `bench.rank` and `bench.plot`, which show no leads.

    A partial method has the rank that it would get on joining the others, which is half a place
    more than its rank between them.
    """
    ranks = dataset_ranks(values)
    ranks.loc[~ranks["in_field"], [*FAMILIES, AGGREGATE]] += 0.5
    return ranks.assign(**{AGGREGATE: settled(ranks[AGGREGATE])})


def dataset_ranks(values: pd.DataFrame, unverified: Collection[str] = ()) -> pd.DataFrame:
    """From `mean_over_seeds`'s table: the ranks on each scored metric, each family, and in all.

    `baseline` names the baseline of the method's type, and `baseline_rank` is its aggregate rank.
    Without batches there is nothing to integrate, so there an integration method has neither.
    """
    values = values[~values["method_type"].isin(UNRANKED_TYPES)]
    # A method that doesn't apply to a dataset doesn't cover it. One that failed there does.
    applies = (values["status"] != "undefined").groupby([values["dataset"], values["method"]])
    values = values[applies.transform("any")]
    columns = [*RANK_COLUMNS, *SCORED, "method_type", "in_field", "baseline", "baseline_rank"]
    if values.empty:
        numbers = dict.fromkeys([*FAMILIES, AGGREGATE, *SCORED, "baseline_rank"], float)
        return pd.DataFrame(columns=columns).astype(numbers | {"in_field": bool})
    collections = values.groupby(values["dataset"].map(collection_of))
    ranks = pd.concat(_rank_collection(rows, unverified) for _, rows in collections).reset_index()
    ranks = ranks.dropna(subset=AGGREGATE)[columns]
    return ranks.sort_values(["dataset", AGGREGATE, "method"], ignore_index=True)


def _rank_collection(values: pd.DataFrame, unverified: Collection[str]) -> pd.DataFrame:
    wide = values.pivot(index=KEYS, columns="metric", values="value").reindex(columns=SCORED)
    field = field_of(wide.index, unverified)
    ranks = metric_ranks(wide, field=field)
    datasets, methods = map(ranks.index.get_level_values, KEYS)
    ranks = ranks.join(WEIGHTING.aggregate(ranks)).assign(in_field=methods.isin(field))
    types = values.groupby(KEYS)["method_type"].first().reindex(ranks.index)
    baselines = types.map(BASELINE_OF_TYPE).astype(object)
    has_batches = datasets.isin(with_batches(ranks.reset_index()))
    compared = (baselines != methods) & (has_batches | (types != "integration"))
    theirs = ranks[AGGREGATE].reindex(pd.MultiIndex.from_arrays([datasets, baselines]))
    theirs = theirs.set_axis(ranks.index).where(compared)
    return ranks.assign(
        method_type=types,
        baseline=baselines.where(theirs.notna()),
        baseline_rank=theirs,
    )


def with_batches(ranks: pd.DataFrame) -> set[str]:
    """The datasets of `dataset_ranks` on which batch mixing could be measured."""
    return set(ranks["dataset"][ranks["batch"].notna() & ranks["in_field"]])


def ranking_of(ranks: pd.DataFrame) -> Ranking:
    """From any of one collection's rows of `dataset_ranks`. Whole studies are resampled."""
    field, leads = set(ranks["method"][ranks["in_field"]]), _leads(ranks)
    values = ranks.set_index(KEYS)[AGGREGATE]
    return Ranking(values, field, study_of, leads=real_leads(leads, leads["baseline"]))


def _leads(ranks: pd.DataFrame) -> pd.DataFrame:
    """By method: its `baseline`, and the `verdicts` on how many places it is ahead of that."""
    rows = ranks.set_index(KEYS)
    leads = verdicts(settled(rows["baseline_rank"] - rows[AGGREGATE]), group_of=study_of)
    return ranks.groupby("method")[["baseline"]].first().join(leads)


def standings(ranks: pd.DataFrame) -> pd.DataFrame:
    """Those of `ranking_of`, with each method's lead over its baseline."""
    table = ranking_of(ranks).standings.join(_leads(ranks))
    table.insert(1, "method", table.index)
    table.insert(2, "method_type", ranks.groupby("method")["method_type"].first())
    # The names under which `bench rank --out` and the site's downloads were released.
    names = {"units": "tissues", "mean": "mean_aggregate_rank"}
    return table.rename(columns=names).reset_index(drop=True)


def _from_a_run(scores: pd.DataFrame, is_control: pd.Series) -> pd.Series:
    """The rows that `bench run` stored. Only there is `method` the id of one of our methods.

    Elsewhere it is a name that the user chose, which says nothing of what the embedding has seen.
    """
    if "job" in scores:
        return scores["job"].notna()
    if "note" in scores and "route" not in scores:  # The columns that `score` gives.
        return pd.Series(False, scores.index)
    # With its columns cut, a run still shows by its published dataset or by its controls.
    return scores["dataset"].isin([*dataset_cards(), *scores["dataset"][is_control]])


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
        known("metric", metric, METRICS)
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
    types = types.where(_from_a_run(scores, types == "control"))
    status = given["status"].where(given["status"].notna(), np.where(value.isna(), "failed", "ok"))
    return rows.assign(
        value=value.where(status == "ok"),
        status=status,
        note=given["note"].where(given["note"].notna(), ""),
        method_type=given["method_type"].where(given["method_type"].notna(), types),
    )
