"""How far the selectors agree on which genes to take (the paper's Figure 4b to d)."""

from collections import Counter
from itertools import chain

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import leaves_list, linkage

from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.pages.analyses.analysis import Analysis, Shown
from bench.tracks.atlas.pages.figure import Figure, unshaded, up_to, whole_number
from bench.tracks.atlas.pages.view import MEAN, AtlasView

_THRESHOLDS = (5, 10, 15, 20, 25)


def jaccard(sets: pd.Series) -> pd.DataFrame:
    """Between every two of some lists of genes.

    >>> jaccard(pd.Series({"a": ["x", "y"], "b": ["y", "z", "w"]})).loc["a"].tolist()
    [1.0, 0.25]
    """
    codes, genes = pd.factorize(np.concatenate(sets.tolist()))
    members = np.zeros((len(sets), len(genes)), np.float32)
    members[np.repeat(np.arange(len(sets)), sets.map(len)), codes] = 1
    shared = (members @ members.T).astype(float)
    sizes = shared.diagonal()
    return pd.DataFrame(shared / (sizes + sizes[:, None] - shared), sets.index, sets.index)


def genes_in_many(sets: pd.Series) -> pd.Series:
    """How many genes are in at least each number of the lists."""
    counts = np.array(list(Counter(chain.from_iterable(map(set, sets))).values()))
    return pd.Series({f"In {least} or more": (counts >= least).sum() for least in _THRESHOLDS})


def _show(view: AtlasView, board: RouteBoard) -> Shown | None:
    sets = board.ranked(board.collection.genes)
    chosen = sets[sets["method"] != "random"]
    if chosen["entry"].nunique() < 2:
        return None
    pairs = pd.concat(
        jaccard(own.set_index("entry")["genes"]) for _, own in chosen.groupby("dataset")
    )
    means = pairs.groupby("entry").mean()
    order = means.index[leaves_list(linkage(means.fillna(0), "complete"))]
    summaries = {"Mean": means, "Standard deviation": pairs.groupby("entry").std()}
    shared = pd.DataFrame(
        {
            dataset: pd.concat([pd.Series({"Sets": len(own)}), genes_in_many(own)])
            for dataset, own in sets.groupby("dataset")["genes"]
        }
    )
    figures = [
        Figure(
            "Overlap of each two selectors",
            "The Jaccard index: genes in both, over genes in either, on the datasets that have "
            "both. Rows are clustered by their means, with complete linkage.",
            {
                name: view.heatmap(table.reindex(index=order, columns=order), up_to(1))
                for name, table in summaries.items()
            },
            dense=True,
        ),
        Figure(
            "Genes that many sets share",
            "As in the paper, every set counts, with each random one and that of all genes.",
            {"Genes": view.heatmap(shared.T.rename_axis("dataset"), unshaded, whole_number)},
        ),
    ]
    sizes = chosen.pivot(index="entry", columns="dataset", values="size")
    if len(sizes := sizes[sizes.nunique(axis=1) > 1]):
        sizes.insert(0, MEAN, sizes.mean(axis=1))
        figures.append(
            Figure(
                "Selectors whose number of genes varies",
                "Blue is more than the usual 2,000, and orange fewer, on a log scale.",
                {
                    "Sizes": view.heatmap(
                        sizes.sort_values(MEAN, ascending=False),
                        lambda n: up_to(1)(np.log10(n / 2000)),
                        whole_number,
                    )
                },
            )
        )
    return Shown(board.datasets, figures)


OVERLAP = Analysis(
    "overlap",
    "Overlap of gene sets",
    "Do the selectors choose the same genes? Genes are chosen before integration, so the route "
    "only decides which runs are read.",
    "two selectors' genes",
    "--method seurat-vst --method osca",
    _show,
    once=True,
)
