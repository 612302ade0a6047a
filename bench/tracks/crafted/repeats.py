"""What a job of separation computes: one selector and design, on several samples of the base."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.datasets.craft import craft
from bench.datasets.designs import DESIGNS, Design
from bench.errors import NotApplicable
from bench.metrics.crafted.components import seurat_components
from bench.metrics.crafted.recovery import recovery
from bench.metrics.crafted.separation import separation
from bench.ranking.ranks import DECIMALS
from bench.ranking.subsamples import Subsamples
from bench.results.schema import Outcome
from bench.runner.cost import Cost, measure
from bench.runner.inputs import Input
from bench.selectors.catalog import SelectorCard
from bench.tracks.crafted.cells import ExperimentCells, base_cells, provenance
from bench.tracks.crafted.plans import Base
from bench.tracks.crafted.protocol import LARGEST_SAMPLE, SAMPLE_SHARE, SEED, SEPARATION

FEWEST_CRAFTED = 5


@dataclass(frozen=True)
class RepeatedDesign:
    """A design, crafted anew on each of several samples. All selectors get the same ones."""

    name: str
    base: Base
    repeats: int

    route = SEPARATION
    metrics = ("separation", "recovery", "selected")

    @property
    def settings(self) -> dict[str, object]:
        return {"base": self.base.model_dump(), "repeats": self.repeats}

    def compute(self, data: Input, card: SelectorCard, threads: int) -> Outcome:
        if isinstance(craftings := _craftings(data, self), str):
            raise NotApplicable(craftings)
        values, selecting, scoring = [], Cost(0, 0, 0), Cost(0, 0, 0)
        for repeat, crafting in enumerate(craftings):
            selected, cost = crafting.cells.select(card, seed=SEED + repeat, threads=threads)
            selecting = selecting.then(cost)
            found, cost = crafting.score(selected, threads)
            scoring = scoring.then(cost)
            values.append((repeat, crafting.share, *found))
        wide = pd.DataFrame(values, columns=["repeat", "share", *self.metrics])
        repeats = wide.melt(["repeat", "share"], var_name="metric").round({"value": DECIMALS})
        means = repeats.groupby("metric", as_index=False)["value"].mean().round(DECIMALS)
        tables = {
            "repeats": repeats.assign(status="ok", note=""),
            "scores": means.assign(seed=SEED, status="ok", note=""),
        }
        return Outcome(tables, provenance(card, selecting, scoring, threads))


class _Crafting:
    """One crafted sample. Selectors that pick the same genes from it are scored once."""

    def __init__(self, sample: AnnData, share: float, design: Design, host: str, seed: int) -> None:
        self._is_host = (sample.obs["label"] == host).to_numpy(bool)
        if (hosts := self._is_host.sum()) * design.percent < 100 * FEWEST_CRAFTED:
            raise NotApplicable(
                f"A {design.group} group is {design.percent}% of the {hosts:,} host cells in a "
                f"sample, and separation needs {FEWEST_CRAFTED} crafted cells."
            )
        self.cells = ExperimentCells(
            craft(sample, design, label="label", host=host, seed=seed), sample.uns
        )
        self.share = share
        self._scored: dict[bytes, tuple[float, float, float]] = {}

    def score(self, selected: np.ndarray, threads: int) -> tuple[tuple[float, float, float], Cost]:
        def values() -> tuple[float, float, float]:
            if (key := selected.tobytes()) not in self._scored:
                points = seurat_components(self.cells.expression(selected), threads=threads)
                crafted = self.cells.obs["crafted"].to_numpy()[self._is_host]
                self._scored[key] = (
                    separation(points[self._is_host], crafted, threads=threads),
                    recovery(self.cells.var["crafted"].to_numpy(), selected),
                    selected.sum(),
                )
            return self._scored[key]

        return measure(values)


@lru_cache(maxsize=1)
def _craftings(data: Input, repeated: RepeatedDesign) -> list[_Crafting] | str:
    """What all of a design's selectors share, or else why the host can't supply the design."""
    cells, design = base_cells(data, repeated.base), DESIGNS[repeated.name]
    samples = Subsamples(cells.obs[["label", "batch"]], SAMPLE_SHARE, LARGEST_SAMPLE, SEED)
    try:
        return [
            _Crafting(
                cells[samples.draw(repeat)],
                samples.share,
                design,
                repeated.base.host,
                SEED + repeat,
            )
            for repeat in range(repeated.repeats)
        ]
    except NotApplicable as reason:
        return str(reason)
