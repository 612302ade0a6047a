"""How datasets group for ranking. One with no card is a user's own."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from bench.datasets.catalog import dataset_cards

OWN_COLLECTION = "own"


def collection_of(dataset: str) -> str:
    card = dataset_cards().get(dataset)
    return card.collection if card else OWN_COLLECTION


def study_of(dataset: str) -> str | None:
    """Unknown for a user's datasets, which may be one file labelled in several ways."""
    card = dataset_cards().get(dataset)
    return card.study if card else None


def without_cards(results: Path) -> list[Path]:
    """The folders of users' datasets in a results folder, which must never be published."""
    folders = {table.parent for table in results.glob("*/*/*.parquet")}
    folders |= {table.parent for table in results.glob("verified/*/*/*/*.parquet")}
    return sorted(folder for folder in folders if folder.name not in dataset_cards())


def of_datasets(table: pd.DataFrame, datasets: Collection[str]) -> pd.DataFrame:
    return table[table["dataset"].isin(datasets)]
