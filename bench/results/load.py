"""One track's results, in memory: what its boards are made from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from bench.results.grouping import collection_of, of_datasets
from bench.results.schema import TABLES
from bench.results.store import Store

Tables = dict[str, pd.DataFrame]
"""By name, as a `Store` reads them."""


@dataclass(frozen=True)
class TrackResults:
    """The last four fields are by method, and stay empty until contributions are added."""

    folder: Path
    track: str
    tables: Tables
    warnings: Sequence[str] = ()
    """To show with the boards: the scores that a later run failed to bring up to date."""
    badges: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """`community`, and perhaps `rescored` or `flagged`, where its rows are a contribution's."""
    cards: dict[str, Any] = field(default_factory=dict)
    """Each contribution's card, also once maintainers have run its method themselves."""
    remarks: dict[str, str] = field(default_factory=dict)
    """Why some or all of the method's contributed scores are not on a board."""
    evidence: dict[str, str] = field(default_factory=dict)
    """What the label audit and the search for copies found."""

    @property
    def unverified(self) -> set[str]:
        """The methods whose scores are their author's word, or flagged. They take no position."""
        return {
            method
            for method, badges in self.badges.items()
            if "rescored" not in badges or "flagged" in badges
        }

    @property
    def flagged(self) -> dict[str, str]:
        """The `evidence` against the methods that are flagged."""
        return {m: text for m, text in self.evidence.items() if "flagged" in self.badges.get(m, ())}

    def marked(self, method: str, name: str) -> str:
        """Its name with its badges, for plain text."""
        return f"{name} ({', '.join(self.badges[method])})" if method in self.badges else name

    def badges_of(self, methods: pd.Series) -> list[str]:
        """A `badges` column for a table that is written to a file."""
        return [" ".join(self.badges.get(method, ())) for method in methods]


def load_results(folder: Path, track: str) -> TrackResults:
    store = Store(folder, track)
    return TrackResults(folder, track, store.read_all(), store.stale_warnings())


def by_collection(tables: Tables) -> dict[str, Tables]:
    """The rows of each collection of datasets that has results, the starter collection first."""
    members: dict[str, list[str]] = {}
    for dataset in tables["jobs"]["dataset"].unique():
        members.setdefault(collection_of(dataset), []).append(dataset)
    return {
        name: {key: of_datasets(table, members[name]) for key, table in tables.items()}
        for name in sorted(members, key=lambda name: (name != "starter", name))
    }


def stacked(tables: Tables, added: list[Tables]) -> Tables:
    """Through Arrow, so that a column's type doesn't depend on which rows fill it."""
    return tables | {
        name: pa.concat_tables(
            pa.Table.from_pandas(part[name], TABLES[name], preserve_index=False)
            for part in (tables, *added)
            if name in part
        ).to_pandas()
        for name in {name for part in added for name in part}
    }
