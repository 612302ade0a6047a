"""The cells of an experiment, and the work on them that all its selectors share."""

from collections.abc import Mapping
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np
from anndata import AnnData
from scipy import sparse

from bench.errors import BenchError
from bench.runner.cost import Cost, measure
from bench.runner.inputs import Input
from bench.selectors.catalog import SelectorCard
from bench.selectors.counts import Counts
from bench.tracks.crafted.plans import Base
from bench.tracks.crafted.protocol import N_GENES
from bench.tracks.outcomes import libraries_used, versions
from bench.tracks.selection import Selections


class ExperimentCells:
    """Counts, crafted or not, without their all-zero genes."""

    def __init__(self, cells: AnnData, about: Mapping[str, Any]) -> None:
        """`about` is the `uns` of the dataset that they are from."""
        expressed = cells.X.getnnz(axis=0) > 0
        self.counts, self.obs, self.var = cells.X[:, expressed], cells.obs, cells.var[expressed]
        species = {"species": about.get("species")}
        self._selections = Selections(AnnData(self.counts, self.obs, self.var, uns=species))

    def select(self, card: SelectorCard, *, seed: int, threads: int) -> tuple[np.ndarray, Cost]:
        """Marks the selected genes."""
        select = partial(self._selections.select, seed=seed, threads=threads)
        genes, cost = measure(lambda: select(card, n_genes=n_genes_for(card)))
        return genes["selected"].to_numpy(), cost

    def expression(self, selected: np.ndarray) -> sparse.csr_matrix:
        """Log-normalised by each cell's depth over all genes."""
        if selected.sum() < 2:
            raise BenchError(f"A PCA needs 2 genes, and the selector gave {selected.sum()}.")
        return self._normalised[:, selected]

    @cached_property
    def _normalised(self) -> sparse.csr_matrix:
        return Counts.of(self.counts).log_cp10k.matrix()


@lru_cache(maxsize=1)
def base_cells(data: Input, base: Base | None) -> AnnData:
    """Without a base, all of the dataset's cells."""
    dataset = data.load()
    return dataset[base.holds(dataset.obs)].copy() if base else dataset


def n_genes_for(card: SelectorCard) -> int | None:
    return N_GENES if card.takes_n else None


def provenance(card: SelectorCard, selecting: Cost, scoring: Cost, threads: int) -> dict[str, Any]:
    return {
        "seconds": round(selecting.seconds, 3),
        "cpu_seconds": round(selecting.cpu_seconds, 3),
        "scoring_seconds": round(scoring.seconds, 3),
        "device": "cpu",
        "threads": threads,
        "libraries": _libraries(tuple(card.libraries)),
    }


@cache
def _libraries(names: tuple[str, ...]) -> str:
    """Looking the versions up takes as long as scoring a set of genes."""
    return libraries_used(versions(names))
