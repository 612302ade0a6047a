"""A contributed embedding of a whole dataset."""

from pathlib import Path

from anndata import AnnData

from bench.contributions.entry import Entry
from bench.datasets.catalog import DatasetCard
from bench.datasets.load import load_card
from bench.exchange.embeddings import ENDINGS, read_embedding
from bench.results.load import Tables
from bench.tracks.embedding.cells import arrange
from bench.tracks.embedding.protocol import SEEDS
from bench.tracks.embedding.scoring import score_cells
from bench.tracks.maps import sample_map


class SubmittedEmbedding(Entry):
    endings = ENDINGS

    def __init__(self, dataset: DatasetCard, path: Path) -> None:
        self._obs = self.cells(dataset).obs[["label", "batch"]]
        self._values = read_embedding(path, self._obs.index)
        self._arranged = arrange(str(path), self._values, self._obs["label"], self._obs["batch"])
        self.size = "{:,} × {:,}".format(*self._values.shape)

    @staticmethod
    def cells(dataset: DatasetCard) -> AnnData:
        return load_card(dataset)

    def score(self, route: str | None, threads: int) -> Tables:
        return score_cells(self._arranged, seeds=SEEDS, threads=threads)

    def figures(self, threads: int) -> Tables:
        return {"maps": sample_map(self._values, self._obs, threads=threads)}
