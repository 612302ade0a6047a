"""What one job computes: a selector's genes in one experiment, and what they show."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.datasets.craft import craft, crafted_label, host_genes
from bench.datasets.designs import DESIGNS, Design
from bench.errors import BenchError
from bench.metrics.crafted.components import seurat_components
from bench.metrics.crafted.diproperm import diproperm
from bench.metrics.crafted.multik import multik
from bench.metrics.crafted.recovery import recovery
from bench.results.schema import Outcome
from bench.runner.cost import measure
from bench.runner.inputs import Input
from bench.selectors.catalog import SelectorCard
from bench.selectors.counts import Counts
from bench.tracks.crafted.plans import Base
from bench.tracks.crafted.protocol import MAPPED, N_GENES, SEED, UNCRAFTED
from bench.tracks.maps import sample_map
from bench.tracks.outcomes import composition_table, libraries_used, versions
from bench.tracks.selection import Selections

_NO_SPREAD = "Every permutation gives the same distance."


@dataclass(frozen=True)
class Experiment:
    name: str
    """A design's id, if cells are crafted."""
    base: Base | None = None
    """Without one, all of the dataset's cells are used."""
    subsamples: int | None = None
    """Without them, MultiK is not run."""
    pair: tuple[str, str] | None = None

    @property
    def design(self) -> Design | None:
        return DESIGNS.get(self.name)

    @property
    def compared(self) -> tuple[str, str] | None:
        """The two groups that DiProPerm tells apart."""
        if self.base and self.design:
            return crafted_label(self.base.host), self.base.host
        return self.pair

    @property
    def metrics(self) -> tuple[str, ...]:
        clustering = ("k_low", "k_high", "k_true") if self.subsamples else ()
        signal = ("Z", "recovery") if self.design else ("Z",) if self.pair else ()
        return *clustering, *signal, "selected"

    @property
    def settings(self) -> dict[str, object]:
        base = self.base and self.base.model_dump()
        settings = {"base": base, "subsamples": self.subsamples, "pair": self.pair}
        return {name: value for name, value in settings.items() if value}


def n_genes_for(card: SelectorCard) -> int | None:
    return N_GENES if card.takes_n else None


def compute(data: Input, experiment: Experiment, card: SelectorCard, threads: int) -> Outcome:
    cells, selections = _set_up(data, experiment)
    genes, selecting = measure(
        lambda: selections.select(card, n_genes=n_genes_for(card), seed=SEED, threads=threads)
    )
    selected = genes["selected"].to_numpy()
    tables, scoring = measure(lambda: _score(cells, experiment, selected, threads))
    if experiment.base:
        tables["composition"] = composition_table(cells.obs)
    if experiment.base and experiment.name == UNCRAFTED:
        profile = host_genes(cells.X[(cells.obs["label"] == experiment.base.host).to_numpy()])
        profile = profile.assign(gene=cells.var_names).astype({"region": object})
        tables["host_genes"] = profile[profile["host_mean"] > 0]
        tables["genes"] = pd.DataFrame({"genes": [list(cells.var_names[selected])]})
    return Outcome(
        tables,
        {
            "seconds": selecting.seconds,
            "cpu_seconds": selecting.cpu_seconds,
            "scoring_seconds": scoring.seconds,
            "device": "cpu",
            "threads": threads,
            "libraries": libraries_used(versions(card.libraries)),
        },
    )


def _score(
    cells: AnnData, experiment: Experiment, selected: np.ndarray, threads: int
) -> dict[str, pd.DataFrame]:
    if selected.sum() < 2:
        raise BenchError(f"A PCA needs 2 genes, and the selector gave {selected.sum()}.")
    expression = Counts.of(cells.X).log_cp10k.matrix()[:, selected]
    groups = cells.obs["crafted_label" if experiment.design else "label"]
    values, tables = {"selected": selected.sum(), "k_true": groups.nunique()}, {}
    if experiment.subsamples:
        found = multik(expression, subsamples=experiment.subsamples, seed=SEED, threads=threads)
        values |= {"k_low": found.optimal[0], "k_high": found.optimal[-1]}
        tables["candidates"] = pd.DataFrame(found.candidates)
    if experiment.design:
        values["recovery"] = recovery(cells.var["crafted"].to_numpy(), selected)
    if pair := experiment.compared:
        points = seurat_components(expression, threads=threads)
        compared = groups.isin(pair).to_numpy(bool)
        in_first = (groups[compared] == pair[0]).to_numpy(bool)
        values["Z"] = diproperm(points[compared], in_first, seed=SEED)
        if experiment.name in MAPPED:
            tables["maps"] = sample_map(points, groups.to_frame("label"), threads=threads)

    value = np.array([values[metric] for metric in experiment.metrics], float)
    scores = pd.DataFrame({"seed": SEED, "metric": experiment.metrics, "value": value})
    scores["status"] = np.where(np.isnan(value), "undefined", "ok")
    scores["note"] = np.where(np.isnan(value), _NO_SPREAD, "")
    return tables | {"scores": scores}


@lru_cache(maxsize=1)
def _load(data: Input) -> AnnData:
    return data.load()


@lru_cache(maxsize=1)
def _set_up(data: Input, experiment: Experiment) -> tuple[AnnData, Selections]:
    """The experiment's cells, which all of its selectors share."""
    cells = dataset = _load(data)
    if base := experiment.base:
        cells = dataset[base.holds(dataset.obs)]
        if design := experiment.design:
            cells = craft(cells, design, label="label", host=base.host, seed=SEED)
    cells = cells[:, cells.X.getnnz(axis=0) > 0].copy()
    cells.uns = {"species": dataset.uns.get("species")}
    return cells, Selections(cells)
