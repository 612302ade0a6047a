"""From an AnnData to selected genes, for the tracks and for a user's own counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from joblib import cpu_count

from bench.contributions.own_methods import Named, choose_selector
from bench.datasets.cells import groups_of, missing_remarks, named_columns
from bench.datasets.counts import canonical
from bench.datasets.files.layers import find_counts
from bench.datasets.gene_lists import GENE_LISTS
from bench.datasets.genes import genes_of, species_of
from bench.errors import BenchError, unknown
from bench.selectors.catalog import SelectorCard
from bench.selectors.counts import Counts
from bench.selectors.select import DEFAULT_SEED, check_request, select


class Selections:
    """Any number of selections from one dataset, which share its statistics."""

    def __init__(self, dataset: AnnData) -> None:
        """`dataset` is in the form that `load_dataset` gives, and must not change from here on."""
        self._counts = Counts.of(
            canonical(dataset.X),
            genes_of(dataset.var),
            species=dataset.uns.get("species"),
            batches=dataset.obs["batch"],
            labels=dataset.obs["label"],
        )

    def select(
        self,
        card: SelectorCard,
        *,
        n_genes: int | None = None,
        seed: int = DEFAULT_SEED,
        threads: int = 1,
    ) -> pd.DataFrame:
        """`score` and `selected` by gene. Raises `NotApplicable` where it has no meaning."""
        return _select(self._counts, card, n_genes, seed, threads)


def select_genes(
    adata: AnnData,
    method: Named,
    n_genes: int | None = None,
    batch: str | Sequence[str] | None = None,
    label: str | None = None,
    *,
    layer: str | None = None,
    seed: int = DEFAULT_SEED,
    threads: int | None = None,
    **parameters: Any,
) -> pd.DataFrame:
    """Select genes by one of the methods that `bench list selectors` shows.

    Parameters
    ----------
    adata
        Raw counts in a layer named `counts`, in `X` or in `raw`: the first of these that has them.
        Counts with fractions are rounded. It is not changed.
    method
        A selector's id, a function of your own, `"module:function"`, or the path of a card.
        If it doesn't apply to these genes, `NotApplicable` is raised.
    n_genes
        How many to select, if as many qualify. By default, the selector's own number.
    batch, label
        Columns of `adata.obs`. A selector that uses one leaves out the cells with no value in it.
        Given several for `batch`, each combination of their values is a batch.
    layer
        Where the counts are, if elsewhere: a layer's name, `X` or `raw`.
    seed
        For the randomised selectors.
    threads
        By default, all cores.
    parameters
        In place of those on the selector's card, such as `phi` for the `gof` selectors.

    Returns
    -------
    pandas.DataFrame
        A row for each gene of the counts, by name and in their order: `score` (higher is better;
        NaN if the gene has none) and `selected`. Other features, such as antibodies, have a row
        but are never selected. Its `attrs` hold `counts_from`, how many cells were `left_out`,
        and `remarks` on how the data was read.

    Examples
    --------
    >>> counts = np.array([[9, 1, 0], [7, 2, 0], [8, 0, 0]])
    >>> adata = AnnData(counts, var=pd.DataFrame(index=["INS", "GCG", "SST"]))
    >>> select_genes(adata, "mean", n_genes=1).round(2).reset_index()
      gene  score  selected
    0  INS   9.09      True
    1  GCG   4.87     False
    2  SST    NaN     False
    """
    card = choose_selector(method)
    for name in parameters:
        if not card.takes(name):
            raise unknown(f"parameter of {card.id}", name, card.all_parameters)
    card = card.model_copy(update={"parameters": card.parameters | parameters})
    check_request(card, n_genes=n_genes, seed=seed, has_labels=label is not None)

    named = {"batches": batch, "labels": label}
    groups = {kind: groups_of(adata.obs, key) for kind, key in named.items() if key}
    groups = {kind: names for kind, names in groups.items() if kind in card.sees}
    found = find_counts(adata, layer=layer)
    usable = np.ones(adata.n_obs, bool)
    for kind, names in groups.items():
        if not (usable := usable & (names != "")).any():
            raise BenchError(f"Column {named[kind]!r} leaves no cell with a value.")
    genes = genes_of(found.var)
    counts = Counts.of(
        found.counts if usable.all() else found.counts[usable],
        genes,
        species=species_of(genes),
        **{kind: names[usable] for kind, names in groups.items()},
    )
    table = _select(counts, card, n_genes, seed, threads or cpu_count())
    if not found.is_gene.all():
        table = table.set_axis(np.flatnonzero(found.is_gene)).reindex(range(len(found.is_gene)))
        table = table.assign(selected=table["selected"].eq(True))
        table = table.set_axis(found.features.index.rename("gene"))
    used = named_columns(*(named[kind] for kind in groups))
    table.attrs = {
        "counts_from": found.place,
        "left_out": int(adata.n_obs - counts.n_cells),
        "remarks": found.remarks + missing_remarks(adata.obs, used),
    }
    return table


def _select(
    counts: Counts, card: SelectorCard, n_genes: int | None, seed: int, threads: int
) -> pd.DataFrame:
    gene_list = GENE_LISTS[card.gene_list] if card.gene_list else None
    return select(counts, card, n_genes=n_genes, seed=seed, threads=threads, gene_list=gene_list)
