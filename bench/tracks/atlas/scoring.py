"""Scores a set of genes by how well a reference integrates, and a query maps, on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.datasets.catalog import Split
from bench.datasets.split import split_dataset, with_detected_genes
from bench.embedders.routes.catalog import RouteCard
from bench.errors import NotApplicable
from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.metrics.atlas.split import LabelledCounts, SplitCounts
from bench.metrics.atlas.suite import score_atlas
from bench.metrics.scores import Score
from bench.ranking.subsamples import Subsamples
from bench.results.schema import Outcome
from bench.runner.cost import measure
from bench.tracks.atlas.mapping import Integration
from bench.tracks.atlas.protocol import REPEAT_SHARE
from bench.tracks.outcomes import composition_table, labels_table, scores_table
from bench.tracks.selection import Selections

FEWEST_GENES = 2


class SplitDataset:
    """A reference and a query, with the work that is the same for every set of genes."""

    def __init__(self, dataset: AnnData, split: Split, repeat: int | None = None) -> None:
        """With `repeat`, it holds only that repeat's sample of the cells."""
        self.reference, self.query = split_dataset(dataset, split)
        self.genes_in_whole = self.reference.n_vars
        if repeat:
            self.reference, self.query = _sampled(self.reference, self.query, repeat)
        self.selections = Selections(self.reference)
        genes = self.reference.var
        self._counts = SplitCounts(
            _labelled(self.reference),
            _labelled(self.query),
            symbols=genes["symbol"].to_numpy(str) if "symbol" in genes else None,
            ensembl=genes["ensembl"].to_numpy(str) if "ensembl" in genes else None,
            species=dataset.uns.get("species"),
        )

    def score_genes(
        self,
        selected: np.ndarray,
        route: RouteCard,
        *,
        seeds: Sequence[int],
        all_metrics: bool = False,
        threads: int = 1,
    ) -> Outcome:
        """`selected` masks the reference's genes. Later seeds get the scored metrics only."""
        if (count := selected.sum()) < FEWEST_GENES:
            raise NotApplicable(f"Too few genes were selected to integrate: {count}.")
        first, *later = (
            Integration(route, self.reference, selected, seed, threads) for seed in seeds
        )
        mapped = first.mapped(self.query)
        scores, scoring = measure(lambda: self._score(first, all_metrics))
        by_seed = {first.seed: scores} | {fit.seed: self._score(fit) for fit in later}
        tables = {
            "scores": scores_table(
                replace(score, seed=seed) for seed in seeds for score in by_seed[seed]
            ),
            "labels": labels_table(scores, self._counts.label_names.tolist()),
            "genes": pd.DataFrame({"genes": [self.reference.var_names[selected].tolist()]}),
            "composition": composition_table(pd.concat([self.reference.obs, self.query.obs])),
        }
        provenance = mapped.provenance("edgepython", "scikit-learn") | {
            "peak_memory_mb": None,  # It would be that of a process which many jobs share.
            "note": first.integrated().embedding.note,
            "scoring_seconds": scoring.seconds,
        }
        return Outcome(tables, provenance, mapped.from_cache)

    def _score(self, fit: Integration, all_metrics: bool = False) -> list[Score]:
        return score_atlas(
            self._counts,
            fit.integrated().embedding.values,
            fit.mapped(self.query).embedding.values,
            metrics=tuple(METRICS if all_metrics else SCORED),
            reconstruction=fit.reconstruction(self.query) if all_metrics else None,
            threads=fit.threads,
        )


def _sampled(reference: AnnData, query: AnnData, repeat: int) -> tuple[AnnData, AnnData]:
    """Drawn after the split, so that no cell type falls under its limit in some repeats only."""
    cells = pd.concat([reference.obs.assign(in_query=False), query.obs.assign(in_query=True)])
    rows = Subsamples(cells[["in_query", "label", "batch"]], REPEAT_SHARE).draw(repeat)
    first = reference.n_obs
    return with_detected_genes(reference[rows[rows < first]], query[rows[rows >= first] - first])


def _labelled(part: AnnData) -> LabelledCounts:
    return LabelledCounts(part.X, *(part.obs[key].to_numpy(str) for key in ("label", "batch")))
