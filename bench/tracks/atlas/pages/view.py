"""One collection's boards, with the names and addresses that its pages share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from bench.metrics.atlas.catalog import CATEGORIES, METRICS
from bench.ranking.families import AGGREGATE
from bench.report.explorer.model import Badge, Row
from bench.report.heatmap import Heading, Heatmap, squares
from bench.report.page import selector_url, slug
from bench.report.selectors import badges_of
from bench.report.wording import dataset_name, number
from bench.results.load import TrackResults
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.board import STANDARD, RouteBoard, route_boards
from bench.tracks.atlas.collection import ScaledCollection, atlas_collections
from bench.tracks.atlas.ranking import OVERALL, own_sizes
from bench.tracks.atlas.scaling import is_baseline

URL = "atlas-results/"
MEAN = ""
"""In a heatmap, the label of a row or column that averages the others."""

SCORE_NAMES = dict.fromkeys([OVERALL, AGGREGATE], "Overall") | {
    key: card.name for key, card in CATEGORIES.items()
}
BASELINE = Badge(
    "baseline",
    "One of the four gene sets whose range puts each metric on a scale. Its own scaled values "
    "therefore lie between 0 and 1, where the others' can be extreme.",
)


@dataclass(frozen=True)
class AtlasView:
    collection: ScaledCollection
    community: Mapping[str, tuple[str, ...]]
    """The badges of contributed selectors."""
    first: bool = True
    """The first collection's pages have the plain addresses."""

    @property
    def name(self) -> str:
        name = self.collection.id
        return name if self.collection.own else f"{name.title()} collection"

    def url(self, path: str = "") -> str:
        kind = "own" if self.collection.own else "collection"
        home = URL if self.first else f"{URL}{kind}/{slug(self.collection.id)}/"
        return f"{home}{path}/" if path else home

    def board_url(self, board: RouteBoard) -> str:
        return self.url("" if board.route == self.boards[0].route else f"route/{slug(board.route)}")

    @cached_property
    def boards(self) -> list[RouteBoard]:
        return route_boards(self.collection)

    @cached_property
    def singles(self) -> dict[str, list[RouteBoard]]:
        """By dataset, its own board for each route."""
        return {
            dataset: [b.only(dataset) for b in self.boards if dataset in b.datasets + b.subsets]
            for dataset in sorted(set(self.collection.jobs["dataset"]))
        }

    @cached_property
    def rows(self) -> dict[str, Row]:
        """By entry."""
        jobs = self.collection.jobs.drop_duplicates("entry")
        standard = selector_cards()[STANDARD.partition("@")[0]].name
        return {
            job.entry: Row(
                id=job.entry,
                name=self._entry_name(job),
                url=selector_url(job.method),
                type=job.method_type,
                badges=(BASELINE,) * baseline
                + badges_of(job.method, job.method_type, self.community),
                baseline="" if job.entry == STANDARD else standard,
            )
            for job, baseline in zip(jobs.itertuples(), is_baseline(jobs), strict=True)
        }

    def name_on(self, board: RouteBoard, entry: str) -> str:
        """With the names of the entries that are counted as this one."""
        twins = [twin for twin, first in board.twins.items() if first == entry]
        return " = ".join(self.rows[each].name for each in [entry, *twins])

    def marked(self, board: RouteBoard, entry: str) -> str:
        """That name with its badges, and with no comma that would confuse a list of them."""
        marks = ", ".join(badge.name for badge in self.rows[entry].badges if badge != BASELINE)
        return self.name_on(board, entry).replace(", ", " ") + f" [{marks}]" * bool(marks)

    def _entry_name(self, job: Any) -> str:
        card = selector_cards().get(job.method)
        name = card.name if card else job.method_name
        sizes = self.collection.jobs["n_genes"][self.collection.jobs["method"] == job.method]
        only = self.collection.own and sizes.nunique() == 1
        usual = card and own_sizes(card) == (job.n_genes,) and (only or not self.collection.own)
        return name if usual or pd.isna(job.n_genes) else f"{name} ({job.n_genes:,.0f} genes)"

    def command(self, options: str, datasets: Sequence[str]) -> str:
        """The command for these datasets, or for three of the collection's. Capitals are blanks."""
        data = " ".join(f"--dataset {name}" for name in datasets or list(self.singles)[:3])
        if self.collection.own and not datasets:
            data = "--dataset FILE --label KEY --batch KEY --query-batch NAME --unseen-label NAME"
        return f"bench run atlas {data} \\\n  {options} --results DIR"

    def heading(self, kind: str, key: Any) -> Heading:
        """Of a row or column of a table whose axis is named `kind`."""
        if key == MEAN:
            return Heading("Mean")
        match kind:
            case "entry":
                row = self.rows[key]
                return Heading(row.name, row.url, ", ".join(badge.name for badge in row.badges))
            case "method":
                card = selector_cards().get(key)
                return Heading(card.name if card else key, selector_url(key))
            case "dataset":
                return Heading(dataset_name(key), dataset_url(key))
            case "metric":
                detail = "" if METRICS[key].scored else "unscored"
                return Heading(key, f"{URL}metrics/#{key}", detail, METRICS[key].name)
            case "score":
                return Heading(SCORE_NAMES.get(key, key))
        return Heading(str(key))

    def heatmap(
        self,
        table: pd.DataFrame,
        shade: Callable[[np.ndarray], np.ndarray],
        write: Callable[[float], str] = number,
    ) -> Heatmap:
        """The names of the table's two axes say what their labels are."""
        rows, columns = ([self.heading(axis.name, key) for key in axis] for axis in table.axes)
        corner = "Selector" if table.index.name in ("entry", "method") else table.index.name
        values = table.to_numpy(float)
        return Heatmap(corner.capitalize(), rows, columns, squares(values, shade(values), write))


def atlas_views(results: TrackResults) -> list[AtlasView]:
    collections = atlas_collections(results)
    return [AtlasView(each, results.badges, index == 0) for index, each in enumerate(collections)]


def dataset_url(dataset: str) -> str:
    return f"{URL}dataset/{slug(dataset)}/"
