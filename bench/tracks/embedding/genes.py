"""A method's `genes`, in place of its own choice: a selector, a list of names or a file of them."""

from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.embedders.catalog import MethodCard
from bench.errors import BenchError
from bench.exchange.gene_lists import read_gene_list
from bench.runner.identity import identity
from bench.selectors.catalog import SelectorCard
from bench.storage import sha256
from bench.tracks.selection import Selections

FEWEST_GENES = 3


def genes_identity(genes: SelectorCard | Path | list[str]) -> object:
    if isinstance(genes, SelectorCard):
        return genes.model_dump(mode="json", include={"id", "revision", "parameters", "sees"})
    return sha256(genes) if isinstance(genes, Path) else identity(genes=genes)


def selected_genes(card: MethodCard, dataset: AnnData, threads: int) -> np.ndarray:
    """A mask of the dataset's genes, without those that have no counts."""
    if isinstance(card.genes, SelectorCard):
        cells = dataset[dataset.obs["label"] != ""] if "labels" in card.genes.sees else dataset
        size, seed = card.parameters["n_genes"], card.all_parameters.get("seed", 0)
        table = Selections(cells).select(card.genes, n_genes=size, seed=seed, threads=threads)
        mask = table["selected"].to_numpy()
    else:
        mask = listed_genes(card.genes, dataset.var)
    mask = mask & (dataset.X.getnnz(axis=0) > 0)
    if mask.sum() < FEWEST_GENES:
        raise BenchError(
            f"{card.name} needs {FEWEST_GENES} genes with counts, and was given {mask.sum()}."
        )
    return mask


def listed_genes(genes: Path | list[str], var: pd.DataFrame) -> np.ndarray:
    """A mask. The list may use the data's own names, its symbols or its Ensembl ids."""
    namings = [var.index, *(pd.Index(var[kind]) for kind in ("symbol", "ensembl") if kind in var)]
    if isinstance(genes, Path):
        faults = []
        for names in namings:
            try:
                return names.isin(read_gene_list(genes, names[names != ""].unique(), of="data"))
            except BenchError as fault:
                faults.append(fault)
        # The naming that got furthest has the most to say.
        raise max(faults, key=lambda fault: len(str(fault)))
    if lacking := sorted(set(genes).difference(*namings)):
        raise BenchError(
            f"The data lacks {len(lacking):,} of the {len(genes):,} listed genes, such as "
            f"{', '.join(map(repr, lacking[:3]))}. Its own are named like {var.index[0]!r}."
        )
    return np.any([names.isin(genes) for names in namings], axis=0)
