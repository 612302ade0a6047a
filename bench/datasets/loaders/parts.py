"""What a loader returns."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from bench.datasets.catalog import Filter
from bench.datasets.cells import column_text
from bench.datasets.counts import Matrix, canonical
from bench.errors import BenchError


class Parts(NamedTuple):
    counts: Matrix
    """Cells × genes."""
    cells: pd.DataFrame
    """Indexed by the source's cell ids, with `label`, `batch` and any columns to filter by."""
    genes: pd.DataFrame
    """From `gene_table`."""


def gene_table(**names: Iterable[str]) -> pd.DataFrame:
    """Genes with their `symbol`, their `ensembl` id or both, named by symbol where there is one."""
    genes = pd.DataFrame({kind: list(map(str, values)) for kind, values in names.items()})
    return genes.set_index("symbol" if "symbol" in genes else "ensembl", drop=False)


def without_spike_ins(counts: pd.DataFrame) -> pd.DataFrame:
    """Genes × cells, less the ERCC controls, which are added to each cell and aren't its own."""
    return counts[~counts.index.str.startswith(("ERCC-", "ERCC_"))]


def stack(batches: Sequence[Parts]) -> Parts:
    """All the batches' cells, on the genes that they share, in the first one's order."""
    genes = reduce(
        lambda kept, batch: kept[kept.index.isin(batch.genes.index)], batches, batches[0].genes
    )
    counts = [
        canonical(batch.counts)[:, batch.genes.index.get_indexer(genes.index)] for batch in batches
    ]
    return Parts(sparse.vstack(counts), pd.concat([batch.cells for batch in batches]), genes)


def passing(table: pd.DataFrame, filters: Iterable[Filter]) -> np.ndarray:
    """Which rows pass every filter. There must be some."""
    kept = np.ones(len(table), bool)
    for rule in filters:
        text = pd.Index(column_text(table, rule.column))
        left = text[kept].unique()
        kept &= (rule.keep is None or text.isin(rule.keep)) & ~text.isin(rule.drop)
        if not kept.any():
            raise BenchError(
                f"The card's filter on column {rule.column!r} leaves nothing. "
                f"That column holds {', '.join(map(repr, left[:10]))}{', …' * (len(left) > 10)}."
            )
    return kept
