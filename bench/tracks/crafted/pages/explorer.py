"""One dataset's crafted results, as the explorer takes them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bench.datasets.designs import DESIGNS, REGIONS
from bench.metrics.crafted.catalog import METRICS
from bench.report.explorer.columns import OVERALL_GROUP
from bench.report.explorer.model import Column, Explorer, Group, Note, Preset, Unit
from bench.report.page import slug
from bench.tracks.crafted.board import crafted_standings
from bench.tracks.crafted.pages.view import CraftedView

_REGIONS = Group("regions", "Mean rank by region", hue=0)
_COUNTS, _GENES = Group("counts", "Clusters found"), Group("genes", "Genes", hue=3)


def explorer_of(dataset: CraftedView) -> Explorer:
    board, designs = dataset.board, dataset.board.designs
    return Explorer(
        name=f"cellboard-crafted-{slug(board.dataset)}",
        unit="design",
        rows=list(dataset.selectors.values()),
        units=[Unit(design, DESIGNS[design].name, dataset.url, design) for design in designs],
        columns=list(_columns(dataset)),
        presets=list(_presets(dataset)),
        scale=(1, max(len(board.standings), 2)),
    )


def _columns(dataset: CraftedView) -> Iterator[Column]:
    board, designs = dataset.board, dataset.board.designs
    ranks, layout = board.ranks, dataset.layout(designs)

    def notes(metric: str, among: list[str] = designs) -> dict[int, list[Note]]:
        gaps = dataset.gaps(metric)
        return layout.notes(gaps[gaps["design"].isin(among)])

    def raw(metric: str, label: str, group: Group, digits: int, **options: Any) -> Column:
        card, values = METRICS[metric], layout.matrix(board.values, metric).round(9)
        definition = f"{card.name}. {card.description}"
        column = Column(metric, label, group, definition, values, digits=digits, layer="raw")
        return replace(column, notes=notes(metric), **options)

    def rank(name: str, label: str, group: Group, definition: str, **options: Any) -> Column:
        values = layout.matrix(ranks, name) if name in ranks else options.pop("values")
        return Column(name, label, group, definition, values, better="low", digits=2, **options)

    yield rank(
        "aggregate_rank",
        "Mean rank",
        OVERALL_GROUP,
        "The mean of a selector's ranks by MultiK and by DiProPerm, over the designs. The range "
        "holds 95% of the means when the designs are resampled. 1 is best.",
        kind="headline",
        notes=notes("Z"),
        remark="1 is best",
    )
    for region in REGIONS:
        if own := [design for design in designs if DESIGNS[design].region == region]:
            yield rank(
                region,
                region.capitalize(),
                _REGIONS,
                f"The mean rank over the chosen designs of the {region} region, at equal weights.",
                values=layout.matrix(ranks[ranks["region"] == region], "aggregate_rank"),
                notes=notes("Z", own),
            )

    k_ranks, z_ranks = (layout.matrix(ranks, name) for name in ("k_rank", "z_rank"))
    counted = Group("multik", "MultiK", "Is the number of clusters right?", 1, 0.5, k_ranks)
    apart = Group("diproperm", "DiProPerm", "Do the crafted cells stand apart?", 2, 0.5, z_ranks)
    error = "How far MultiK's low-resolution number of clusters is from the true number."
    yield raw(
        "k_low",
        "Error in k",
        counted,
        2,
        id="k_error",
        definition=f"{error} Lower is better.",
        values=layout.matrix(board.values, "k_error"),
        better="low",
    )
    yield raw("Z", "Z", apart, 1)
    yield raw("recovery", "Recovery", _GENES, 2, remark="unranked")
    yield raw("k_low", "Low resolution", _COUNTS, 1, better="low")
    yield raw("k_high", "High resolution", _COUNTS, 1, better="low")
    by_k, by_z = "The rank by the error in k. 1 is best.", "The rank by Z. 1 is best."
    yield rank("k_rank", "Rank by k", counted, by_k, layer="ranks", notes=notes("k_low"))
    yield rank("z_rank", "Rank by Z", apart, by_z, layer="ranks", notes=notes("Z"))


def _presets(dataset: CraftedView) -> Iterator[Preset]:
    designs, ranks = dataset.board.designs, dataset.board.ranks

    def preset(name: str, label: str, chosen: list[str]) -> Preset:
        table = crafted_standings(ranks[ranks["design"].isin(chosen)]).set_index("method")
        table["tier"] = dataset.board.ranking(chosen).standings["tier"]
        return dataset.layout(designs).preset(
            name, label, chosen, table, dataset.board.headline(chosen)
        )

    yield preset("all", "All designs", designs)
    for region in REGIONS:
        chosen = [design for design in designs if DESIGNS[design].region == region]
        if 0 < len(chosen) < len(designs):
            yield preset(region, f"{region.capitalize()} only", chosen)
