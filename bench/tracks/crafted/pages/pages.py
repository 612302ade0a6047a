"""All the crafted track's pages: its findings, and a page for each dataset."""

from bench.datasets.designs import CRAFTED_PERCENT, DESIGNS
from bench.metrics.crafted.catalog import METRICS
from bench.report.explorer.payload import payload
from bench.report.explorer.table import published_table
from bench.report.page import Page, TrackSite, macros_of, parquet_files, records
from bench.results.load import TrackResults
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.pages import figures, heatmaps
from bench.tracks.crafted.pages.explorer import explorer_of
from bench.tracks.crafted.pages.findings import compare
from bench.tracks.crafted.pages.view import URL, CraftedView

_DOWNLOADS = ("scores", "ranks", "standings", "candidates", "jobs")


def site(results: TrackResults) -> TrackSite:
    datasets = list(map(CraftedView, crafted_boards(results.tables)))
    pages = [_dataset_page(each, datasets) for each in datasets]
    macros = macros_of("crafted/shared.html", datasets=datasets, records=records)
    if not datasets:
        return TrackSite(results, [], "", macros)
    return TrackSite(results, [_findings_page(datasets), *pages], URL, macros)


def _findings_page(datasets: list[CraftedView]) -> Page:
    findings = compare([dataset.board for dataset in datasets])
    return Page(
        URL,
        "Crafted experiments",
        "Gene selectors, ranked by how well they show a signal planted in real counts.",
        "crafted/findings.html",
        {
            "datasets": datasets,
            "percent": CRAFTED_PERCENT,
            "n_designs": len(DESIGNS),
            "by_region": [
                heatmaps.ranks_by_region(each) if len(each.board.standings) else None
                for each in datasets
            ],
            "findings": findings if any(any(found) for _, found in findings) else [],
        },
        tab="Crafted",
    )


def _dataset_page(dataset: CraftedView, datasets: list[CraftedView]) -> Page:
    board = dataset.board
    explorer = explorer_of(dataset) if board.designs and not board.invalid else None
    mapped, maps = figures.design_maps(dataset)
    downloads = {name: getattr(board, name) for name in _DOWNLOADS} | {"standings": board.exported}
    files = parquet_files(dataset.url, downloads)
    if explorer:
        files[f"{dataset.url}explorer.json"] = payload(explorer)
    if maps:
        files[f"{dataset.url}maps.json"] = maps
    return Page(
        dataset.url,
        f"Crafted experiments: {dataset.name}",
        f"Every selector's cluster counts, separation and recovery in {dataset.name}.",
        "crafted/dataset.html",
        {
            "dataset": dataset,
            "datasets": datasets,
            "metrics": METRICS,
            "percent": CRAFTED_PERCENT,
            "table": explorer and published_table(explorer),
            "regions": figures.regions_plot(board.host_genes) if len(board.host_genes) else None,
            "by_design": board.designs and heatmaps.by_design(dataset),
            "z_plots": figures.z_plots(dataset),
            "mapped": mapped,
            "uncrafted": heatmaps.uncrafted(dataset),
        },
        files=files,
    )
