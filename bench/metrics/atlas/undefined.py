"""Which metrics have no meaning on a split, whatever the genes."""

from collections.abc import Iterator

import numpy as np

from bench.metrics.atlas import cms, kbet, mapping, paths
from bench.metrics.atlas.catalog import METRICS
from bench.metrics.atlas.ellipsoid import large_labels
from bench.metrics.atlas.split import SplitCounts
from bench.metrics.embedding.batch import bras_labels, why_untestable

_SILHOUETTES = ("IsolatedLabelASW", "labelASW")
_CONCORDANCES = ("IsolatedLabelF1", "bNMI", "best-ARI", "best-NMI", "bARI")


def undefined_metrics(split: SplitCounts, width: int) -> dict[str, str]:
    """The reason for each, given embeddings of `width` dimensions."""
    reasons: dict[str, str] = {}
    for applies, metrics, reason in (*_reference_rules(split), *_query_rules(split, width)):
        if applies:
            reasons = dict.fromkeys(metrics, reason) | reasons
    return reasons


def _category(name: str) -> tuple[str, ...]:
    return tuple(metric.id for metric in METRICS.values() if metric.family == name)


def _reference_rules(split: SplitCounts) -> Iterator[tuple[bool, tuple[str, ...], str]]:
    labels, batches = split.reference.labels, split.reference.batches
    sizes = np.bincount(batches)
    yield len(sizes) == 1, _category("batch"), "The reference has only one batch."
    untestable = why_untestable(labels, batches)
    yield bool(untestable), _category("batch"), untestable
    yield (
        not labels.any(),
        (*_SILHOUETTES, *_CONCORDANCES, *_category("classification"), "graph-cLISI", "Uncertainty"),
        "The reference has only one label.",
    )
    yield labels.max() + 1 == len(labels), _SILHOUETTES, "Every cell has a label of its own."
    yield (
        len(labels) <= paths.REACH,
        ("graph-iLISI", "graph-cLISI"),
        f"The reference has no more than {paths.REACH} cells.",
    )
    yield (
        int((sizes >= cms.FEWEST_NEIGHBOURS).sum()) < 2,
        ("CMS",),
        f"Fewer than two reference batches have {cms.FEWEST_NEIGHBOURS} cells.",
    )
    yield (
        not bras_labels(labels, batches).any(),
        ("batchASW",),
        "No label has two batches, one of them with two cells or more.",
    )
    yield (
        not kbet.counted_labels(labels, batches).any(),
        ("graph-kBET",),
        f"No label has at least {kbet.FEWEST_CELLS} cells and two batches.",
    )
    yield int(sizes.min()) < 2, ("ldfDiff",), "A reference batch has only one cell."
    yield int(sizes.min()) < 4, ("LocalStructure",), "A reference batch has fewer than 4 cells."


def _query_rules(split: SplitCounts, width: int) -> Iterator[tuple[bool, tuple[str, ...], str]]:
    labels, batches = split.query.labels, split.query.batches
    seen, unseen = labels[~split.unseen], labels[split.unseen]
    yield not len(unseen), _category("unseen"), "The query has no unseen label."
    yield (
        not len(seen),
        (*_category("classification"), "cellDist", "labelDist"),
        "The reference has none of the query's labels.",
    )
    yield len(np.unique(seen)) < 2, ("MCC", "AUPRC"), "The query has only one seen label."
    enough = f"label has {2 * width} query cells, twice the embedding's dimensions."
    yield not len(large_labels(seen, width)), ("labelDist",), f"No seen {enough}"
    yield not len(large_labels(unseen, width)), ("unseenLabelDist",), f"No unseen {enough}"
    yield (
        len(labels) + len(split.reference.labels) <= paths.REACH,
        ("mLISI",),
        f"The reference and query have no more than {paths.REACH} cells.",
    )
    yield (
        bool(batches.any()) and len(labels) <= paths.REACH,
        ("qLISI",),
        f"The query has no more than {paths.REACH} cells.",
    )
    untestable = why_untestable(labels, batches) if batches.any() else ""
    yield bool(untestable), ("qLISI",), untestable
    yield (
        int(np.bincount(batches).max()) < mapping.FEWEST_ORDERED,
        ("kNNcorr",),
        f"No query batch has {mapping.FEWEST_ORDERED} cells.",
    )
