"""One dataset's numbers, as tables of selectors."""

from collections.abc import Callable
from functools import partial

import numpy as np

from bench.datasets.designs import DESIGNS, REGIONS
from bench.report.heatmap import DEEPEST, Heading, Heatmap, Square, shades, squares
from bench.report.wording import counted, number
from bench.tracks.crafted.pages.view import CraftedView
from bench.tracks.crafted.protocol import UNCRAFTED, WHOLE

_RIGHT_K = 5
"""The shade of a right number of clusters. A wrong one takes the hue of a loss."""


def ranks_by_region(dataset: CraftedView) -> Heatmap:
    standings, ranks = dataset.board.standings, dataset.board.ranks
    sizes = {"mean_rank": ranks["design"].nunique(), **ranks.groupby("region")["design"].nunique()}
    names = {"mean_rank": "Overall"} | {
        each: each.capitalize() for each in REGIONS if each in sizes
    }
    values = standings[list(names)].to_numpy(float)
    placed = standings["position"].notna().to_numpy()
    levels = np.apply_along_axis(shades, 0, np.where(placed[:, None], -values, np.nan))
    rows = [
        row if row.detail or whole else row._replace(detail=f"on only {counted(count, 'design')}")
        for row, whole, count in zip(_rows(dataset), placed, standings["designs"], strict=False)
    ]
    columns = [Heading(name, detail=counted(sizes[key], "design")) for key, name in names.items()]
    return Heatmap("Selector", rows, columns, squares(values, levels, number))


def by_design(dataset: CraftedView) -> dict[str, Heatmap]:
    """By metric."""
    designs = dataset.board.designs
    columns = [
        Heading(DESIGNS[d].recipe.name.capitalize(), detail=f"{DESIGNS[d].size} genes")
        for d in designs
    ]
    tables = {
        "k_low": _cluster_counts(dataset, designs),
        "Z": _separations(dataset, designs),
        "recovery": _squares(
            dataset, "recovery", designs, lambda share: np.round(share * DEEPEST), 2
        ),
    }
    return {name: Heatmap("Selector", _rows(dataset), columns, own) for name, own in tables.items()}


def uncrafted(dataset: CraftedView) -> Heatmap | None:
    """MultiK on the base and on all cells, and DiProPerm between cell types."""
    values = dataset.board.values
    columns, parts = [], []
    for design, rows in values[~values["design"].isin(DESIGNS)].groupby("design"):
        if design in (UNCRAFTED, WHOLE):
            name = "The base" if design == UNCRAFTED else "All cells"
            true = f"true: {number(rows['k_true'].max(), 0)}"
            columns += [Heading(f"{name}, {end} k", detail=true) for end in ("low", "high")]
            parts.append(_cluster_counts(dataset, [design]))
            parts.append(_squares(dataset, "k_high", [design], lambda k: k * np.nan, 0))
        else:
            columns.append(Heading(design, detail="Z"))
            parts.append(_separations(dataset, [design]))
    cells = [[square for [square] in row] for row in zip(*parts, strict=True)]
    return Heatmap("Selector", _rows(dataset), columns, cells) if columns else None


def _rows(dataset: CraftedView) -> list[Heading]:
    return [
        Heading(row.name, row.url, "" if row.ranked else "control")
        for row in dataset.selectors.values()
    ]


def _cluster_counts(dataset: CraftedView, designs: list[str]) -> list[list[Square]]:
    errors = dataset.layout(designs).matrix(dataset.board.values, "k_error")
    levels = np.where(errors == 0, _RIGHT_K, -np.minimum(errors, DEEPEST))
    return _squares(dataset, "k_low", designs, lambda _: levels, 0)


def _separations(dataset: CraftedView, designs: list[str]) -> list[list[Square]]:
    return _squares(dataset, "Z", designs, partial(np.apply_along_axis, shades, 0), 1)


def _squares(
    dataset: CraftedView,
    metric: str,
    designs: list[str],
    shade: Callable[[np.ndarray], np.ndarray],
    digits: int,
) -> list[list[Square]]:
    values = dataset.layout(designs).matrix(dataset.board.values, metric)
    cells = squares(values, shade(values), partial(number, digits=digits))
    for gap in dataset.gaps(metric).itertuples():
        if gap.design in designs:
            row, column = list(dataset.selectors).index(gap.method), designs.index(gap.design)
            text = "failed" if gap.status == "failed" else cells[row][column].text
            cells[row][column] = Square(text, gap.status, gap.note)
    return cells
