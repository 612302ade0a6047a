"""What a maintainer asks of the workflow, and how it is spread over the runners."""

import re
from dataclasses import dataclass

from bench.datasets.catalog import DatasetCard, collection_ids, dataset_card
from bench.errors import BenchError
from bench.track import tracks

MOST_RUNNERS = 256
"""GitHub's limit for a matrix."""

# A runner has 16 GB for its jobs. One that takes four of its six hours is stored as failed, so
# that those behind it get a turn. A later run tries it again.
_LIMITS = ["--jobs=2", f"--timeout={4 * 3600}", "--retry-failed"]


@dataclass(frozen=True)
class Request:
    """As it was typed into the workflow's form."""

    track: str
    collection: str
    methods: str
    routes: str

    def datasets(self) -> list[DatasetCard]:
        cards = map(dataset_card, collection_ids(self.collection.strip()))
        if found := list(filter(tracks()[self.track].runs_on, cards)):
            return found
        raise BenchError(f"The {self.track} track runs no dataset of {self.collection!r}.")

    def shards(self, per_download: int) -> int:
        """No runner gets more than one download, since it has 14 GB of disk."""
        count = per_download * len({card.download for card in self.datasets()})
        if count > MOST_RUNNERS:
            raise BenchError(f"That makes {count} shards, and GitHub allows {MOST_RUNNERS}.")
        return count

    def arguments(self) -> list[str]:
        """What follows `bench run`."""
        return [
            self.track,
            *(f"--dataset={card.id}" for card in self.datasets()),
            *(f"--method={name}" for name in _ids(self.methods)),
            *(f"--route={name}" for name in _ids(self.routes)),
            *_LIMITS,
        ]


def _ids(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names:
        if not re.fullmatch(r"\w[\w-]*", name):
            raise BenchError(f"{name!r} is not an id. `bench list` shows the methods and routes.")
    return names
