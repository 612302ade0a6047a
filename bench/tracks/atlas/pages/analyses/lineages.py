"""An atlas of one lineage, against that of the whole tissue (the paper's Figure 5)."""

from itertools import combinations

import pandas as pd

from bench.report.wording import dataset_name, signed
from bench.tracks.atlas.board import RouteBoard, parent_of
from bench.tracks.atlas.pages.advice import cautions
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.analyses.overlap import jaccard
from bench.tracks.atlas.pages.figure import SHOWN_RANKS, Figure, by_rank, one_decimal, up_to
from bench.tracks.atlas.pages.view import SCORE_NAMES, AtlasView

_NO_MARKERS = (
    "The paper's Figure 5c, the share of each cell type's published markers that is selected, is "
    "left out: we hold no published markers for these cell types."
)


def overlaps(family: RouteBoard) -> pd.DataFrame:
    """By entry, the Jaccard index of its genes on each two of the datasets."""
    sets = family.ranked(family.collection.genes)
    rows = {}
    for entry, own in sets[sets["method"] != "random"].groupby("entry"):
        indices = jaccard(own.set_index("dataset")["genes"]).stack()
        rows[entry] = [indices.get(pair) for pair in combinations(family.datasets, 2)]
    pairs = [" and ".join(map(dataset_name, pair)) for pair in combinations(family.datasets, 2)]
    return pd.DataFrame(list(rows.values()), pd.Index(rows, name="entry"), pairs, float)


def milo_by_label(family: RouteBoard) -> dict[str, pd.DataFrame]:
    """By dataset, entries × unseen labels. Random sets are averaged."""
    rows = family.ranked(family.collection.labels)
    return {
        dataset: own.groupby(["entry", "label"])["value"].mean().unstack()
        for dataset, own in rows[rows["metric"] == "MILO"].groupby("dataset")
    }


def _figures(view: AtlasView, family: RouteBoard, order: pd.Index) -> list[Figure]:
    whole, *subsets = family.datasets
    order = order[order.isin(family.ranks["entry"])]
    ranks = {
        SCORE_NAMES[score]: family.ranks.pivot(index="entry", columns="dataset", values=score)
        for score in SHOWN_RANKS
    }
    shared = overlaps(family)
    figures = [
        Figure(
            f"Ranks in {dataset_name(whole)} and its lineages",
            "Mean ranks over the metrics. The order is the board's; 1 is best.",
            {
                name: view.heatmap(own.reindex(order), by_rank, one_decimal)
                for name, own in ranks.items()
            },
        ),
        Figure(
            "Does a selector choose the same genes?",
            "The Jaccard index of its genes on each two datasets.",
            {"Overlap": view.heatmap(shared.reindex(order[order.isin(shared.index)]), up_to(1))},
        ),
    ]
    milo = milo_by_label(family)
    panels = {
        dataset_name(each): view.heatmap(own.reindex(order), up_to(1)) for each, own in milo.items()
    }
    for subset in (each for each in subsets if {each, whole} <= milo.keys()):
        if not (gain := (milo[subset] - milo[whole]).dropna(axis=1, how="all")).empty:
            name = f"{dataset_name(subset)}, less the whole"
            panels[name] = view.heatmap(gain.reindex(order), up_to(1), signed)
    if panels:
        note = "Raw MILO of each unseen label: the share of its neighbourhoods that stand out."
        figures.append(Figure("Are unseen cell types easier to find in a lineage?", note, panels))
    return figures


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    families = [
        board.only(whole, *subsets)
        for whole in board.datasets
        if (subsets := [each for each in board.subsets if parent_of(each) == whole])
    ]
    if not families:
        return None
    datasets = [each for family in families for each in family.datasets]
    figures = [f for family in families for f in _figures(view, family, board.standings.index)]
    return Shown(datasets, figures, cautions=[*cautions(board.only(*datasets)), _NO_MARKERS])


LINEAGES = Analysis(
    "lineages",
    "Lineage subsets",
    "Does the choice change for an atlas of one lineage? A subset's cells are its parent's, so "
    "subsets count here, and in no mean over datasets.",
    "a dataset and a subset whose card names it",
    "--route symphony",
    _show,
    datasets=("marrow-aml", "marrow-aml-myeloid", "marrow-aml-lymphoid"),
)
