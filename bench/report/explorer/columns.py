"""The columns of a board that ranks methods on each metric, and averages the ranks in families."""

from collections.abc import Mapping

import pandas as pd

from bench.metrics.cards import Family, Metric
from bench.ranking.families import AGGREGATE
from bench.report.explorer.layout import Layout
from bench.report.explorer.model import Column, Group

OVERALL_GROUP = Group("overall", "Overall")


def headline_column(layout: Layout, unit: str, ranks: pd.DataFrame, jobs: pd.DataFrame) -> Column:
    return Column(
        AGGREGATE,
        "Mean aggregate rank",
        OVERALL_GROUP,
        f"The weighted mean of a method's family ranks in a {unit}, averaged over {unit}s, "
        "with its 95% interval. 1 is best.",
        layout.matrix(ranks, AGGREGATE),
        kind="headline",
        better="low",
        digits=2,
        notes=layout.notes(jobs[jobs["status"] != "ok"]),
        label_for_one="Aggregate rank",
        remark="1 is best",
    )


def metric_columns(
    layout: Layout,
    families: Mapping[str, Family],
    metrics: Mapping[str, Metric],
    values: pd.DataFrame,
    ranks: pd.DataFrame,
) -> list[Column]:
    """Those of raw values, then those of ranks.

    `values` has a row for each value, and `ranks` a column for each family and scored metric.
    """
    by_metric = {key: values[values["metric"] == key] for key in metrics}
    gaps = values[values["status"] != "ok"].merge(ranks[list(layout.keys)])

    def rank_column(key: str, label: str, group: Group, about: str, of: list[str]) -> Column:
        own = pd.concat(gaps[gaps["metric"] == metric] for metric in of)
        notes = layout.notes(own.drop_duplicates([*layout.keys, "status"]))
        matrix, about = layout.matrix(ranks, key).round(9), f"{about} 1 is best."
        return Column(key, label, group, about, matrix, "mean", "low", 1, "ranks", notes)

    raw, ranked = [], []
    for hue, family in enumerate(families.values()):
        family_ranks = layout.matrix(ranks, family.id)
        group = Group(family.id, family.name, family.description, hue, family.weight, family_ranks)
        own = [metric for metric in metrics.values() if metric.family == family.id]
        about = f"{family.name}: the mean of its metrics' ranks."
        ranked.append(
            rank_column(family.id, "Family", group, about, [m.id for m in own if m.scored])
        )
        for metric in own:
            about = f"{metric.name}. {metric.description}"
            raw.append(
                Column(
                    metric.id,
                    metric.id,
                    group,
                    f"{about} Higher is better." + ("" if metric.scored else " Never scored."),
                    layout.matrix(by_metric[metric.id], "value").round(9),
                    layer="raw",
                    notes=layout.notes(by_metric[metric.id]),
                    remark="" if metric.scored else "unscored",
                )
            )
            if metric.scored:
                ranked.append(rank_column(metric.id, metric.id, group, about, [metric.id]))
    return raw + ranked
