"""What a job of the paper's view computes: MultiK and DiProPerm, on one selector's genes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from bench.datasets.craft import craft, crafted_label, host_genes
from bench.datasets.designs import DESIGNS, Design
from bench.metrics.crafted.components import seurat_components
from bench.metrics.crafted.diproperm import diproperm
from bench.metrics.crafted.multik import multik
from bench.metrics.crafted.recovery import recovery
from bench.results.schema import Outcome
from bench.runner.cost import measure
from bench.runner.inputs import Input
from bench.selectors.catalog import SelectorCard
from bench.tracks.crafted.cells import ExperimentCells, base_cells, provenance
from bench.tracks.crafted.plans import Base
from bench.tracks.crafted.protocol import MAPPED, SEED, UNCRAFTED
from bench.tracks.maps import sample_map
from bench.tracks.outcomes import composition_table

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

    route = None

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

    def compute(self, data: Input, card: SelectorCard, threads: int) -> Outcome:
        cells = _cells(data, self)
        selected, selecting = cells.select(card, seed=SEED, threads=threads)
        tables, scoring = measure(lambda: _score(cells, self, selected, threads))
        if self.base:
            tables["composition"] = composition_table(cells.obs)
        if self.base and self.name == UNCRAFTED:
            profile = host_genes(cells.counts[(cells.obs["label"] == self.base.host).to_numpy()])
            profile = profile.assign(gene=cells.var.index).astype({"region": object})
            tables["host_genes"] = profile[profile["host_mean"] > 0]
            tables["genes"] = pd.DataFrame({"genes": [list(cells.var.index[selected])]})
        return Outcome(tables, provenance(card, selecting, scoring, threads))


def _score(
    cells: ExperimentCells, experiment: Experiment, selected: np.ndarray, threads: int
) -> dict[str, pd.DataFrame]:
    expression = cells.expression(selected)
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
def _cells(data: Input, experiment: Experiment) -> ExperimentCells:
    cells = whole = base_cells(data, experiment.base)
    if experiment.base and experiment.design:
        cells = craft(whole, experiment.design, label="label", host=experiment.base.host, seed=SEED)
    return ExperimentCells(cells, whole.uns)
