"""How datasets group for ranking. One with no card is a user's own, and a study by itself."""

from bench.datasets.catalog import dataset_cards

OWN_COLLECTION = "own"


def collection_of(dataset: str) -> str:
    card = dataset_cards().get(dataset)
    return card.collection if card else OWN_COLLECTION


def study_of(dataset: str) -> str:
    card = dataset_cards().get(dataset)
    return card.study if card else dataset
