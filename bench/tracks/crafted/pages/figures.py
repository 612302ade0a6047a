"""One dataset's plots and maps."""

import numpy as np
import pandas as pd

from bench.datasets.designs import DESIGNS, PAPERS_DESIGNS, RECIPES, REGIONS
from bench.report.maps import maps_json
from bench.report.plot import Plot, Scale, Series, round_ticks
from bench.report.wording import counted
from bench.tracks.crafted.pages.view import CraftedView
from bench.tracks.crafted.protocol import MAPPED, PAPERS_SELECTORS


def regions_plot(genes: pd.DataFrame) -> Plot:
    """The host's genes, by mean and fraction of zeros."""

    def series(name: str, colour: int | None, own: pd.DataFrame) -> Series:
        xy = own[["host_mean", "host_zero_fraction"]].to_numpy(float).T
        return Series(f"{name}: {counted(len(own), 'gene')}", colour, *xy)

    powers = np.log10(genes["host_mean"])
    decades = 10.0 ** np.arange(np.floor(powers.min()), np.floor(powers.max()) + 2)
    return Plot(
        Scale("Mean count in the host", decades.tolist(), log=True),
        Scale("Fraction of zeros", [0, 0.1, 0.45, 0.55, 0.9, 1]),
        [series("No region", None, genes[genes["region"].isna()])]
        + [
            series(region.capitalize(), colour, genes[genes["region"] == region])
            for colour, region in enumerate(REGIONS)
        ],
        joined=False,
        width=440,
        height=260,
    )


def z_plots(dataset: CraftedView) -> dict[str, Plot]:
    """Z against the number of crafted genes, by the name of each recipe that has any."""
    ranked = [row.id for row in dataset.selectors.values() if row.ranked]
    # The paper's selectors keep their colours from page to page.
    palette = list(dict.fromkeys([*PAPERS_SELECTORS, *ranked]))
    colours = {each: palette.index(each) % len(PAPERS_SELECTORS) for each in ranked}
    plots, ticks = {}, sorted({design.size for design in PAPERS_DESIGNS.values()})
    for recipe in RECIPES:
        if designs := [each for each in dataset.board.designs if DESIGNS[each].recipe == recipe]:
            zs = dataset.layout(designs).matrix(dataset.board.values, "Z")
            sizes = np.array([DESIGNS[design].size for design in designs])
            series = [
                Series(row.name, colours.get(row.id), sizes, own)
                for row, own in zip(dataset.selectors.values(), zs, strict=True)
            ]
            axes = Scale("Crafted genes", ticks, log=True), Scale("Z", round_ticks(zs))
            plots[recipe.name] = Plot(*axes, series, joined=True)
    return plots


def design_maps(dataset: CraftedView) -> tuple[dict[str, list[str]], str]:
    """By the name of each mapped design, the selectors that have a map; and the maps' JSON."""
    stored = dict(iter(dataset.board.maps.groupby(["design", "method"])))
    keys = [(design, each) for design in MAPPED for each in dataset.selectors]
    maps = {key: stored[key] for key in keys if key in stored}
    shown: dict[str, list[str]] = {}
    for design, selector in maps:
        shown.setdefault(DESIGNS[design].name, []).append(selector)
    return shown, maps_json(list(maps.values()), {"label": list(dataset.sizes)}) if maps else ""
