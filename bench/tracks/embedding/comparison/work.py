"""Makes and scores the embeddings of one comparison."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.embedders.catalog import MethodCard
from bench.errors import BenchError, NotApplicable
from bench.metrics.embedding.catalog import METRICS
from bench.metrics.scores import Score, why_failed
from bench.results.schema import Status
from bench.tracks.embedding.api import embed_cells
from bench.tracks.embedding.cells import Cells, arrange, as_matrix
from bench.tracks.embedding.comparison.controls import control_cells, control_names
from bench.tracks.embedding.comparison.halves import score_halves
from bench.tracks.embedding.comparison.verdict import (
    REPEAT_COLUMNS,
)
from bench.tracks.embedding.progress import Progress
from bench.tracks.embedding.scoring import by_method, long_table, score_cells
from bench.tracks.outcomes import labels_table, scores_table


@dataclass
class Work:
    """The embeddings of one set of cells, and their scores so far."""

    labels: pd.Series
    batches: pd.Series | None
    seeds: list[int]
    exact: bool
    threads: int
    progress: Progress
    embeddings: dict[str, np.ndarray] = field(default_factory=dict)
    cells: dict[str, Cells] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    tables: dict[str, dict[str, pd.DataFrame]] = field(default_factory=dict)

    def take(self, embeddings: Mapping[str, object]) -> None:
        for name, embedding in embeddings.items():
            values = as_matrix(name, embedding)
            self.cells[name] = arrange(name, values, self.labels, self.batches)
            self.embeddings[name] = values

    def run(self, name: str, card: MethodCard, counts: AnnData) -> None:
        # Labels that can't be scored are the user's mistake, and no failure of the method.
        arrange(name, np.zeros(len(self.labels)), self.labels, self.batches)
        self.progress.show(name, "Embedding")
        try:
            embedding = embed_cells(card, counts, self.threads).embedding
            self.take({name: embedding.values})
            self.notes[name] = embedding.note
        except (BenchError, MemoryError) as error:
            status: Status = "undefined" if isinstance(error, NotApplicable) else "failed"
            why = why_failed(error).removeprefix(f"{card.name} failed. ")
            scores = [
                Score(metric, seed, np.nan, status, why)
                for seed in self.seeds
                for metric in METRICS
            ]
            self.tables[name] = {"scores": scores_table(scores), "labels": labels_table([], [])}
        self.progress.advance(1)

    def score(self, name: str, cells: Cells) -> None:
        self.progress.show(name, "Scoring")
        self.tables[name] = score_cells(
            cells,
            seeds=self.seeds,
            threads=self.threads,
            note=self.notes.get(name, ""),
            exact=self.exact,
            progress=partial(self.progress.show, name),
        )
        self.progress.advance(1)

    def repeat(self, names: list[str], repeats: int) -> pd.DataFrame:
        tables = {}
        for name in names if len(names) > 1 else []:
            self.progress.show(name, "Scoring halves of the cells")
            advance = partial(self.progress.advance, 1 / repeats)
            tables[name] = score_halves(
                self.cells[name], repeats=repeats, threads=self.threads, advance=advance
            )
        return by_method(tables) if tables else pd.DataFrame(columns=["method", *REPEAT_COLUMNS])

    def score_controls(self, order: Iterable[str]) -> dict[str, str]:
        """Those of the first in `order` that has an embedding. Returns what readers call them."""
        start = next((name for name in order if name in self.cells), None)
        if start is None:
            return {}
        names = {key: name for key, name in control_names(start).items() if key not in self.tables}
        for key, cells in control_cells(self.cells[start]).items():
            if key in names:
                self.score(key, cells)
        return names

    def table(self, names: Iterable[str], adata: AnnData, dataset: str | None) -> pd.DataFrame:
        return long_table({name: self.tables[name]["scores"] for name in names}, adata, dataset)
