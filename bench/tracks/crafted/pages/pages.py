"""All the crafted track's pages: its findings, and a page for each dataset."""

from bench.datasets.designs import CRAFTED_PERCENT, DESIGNS
from bench.report.explorer.payload import explorer_files
from bench.report.explorer.table import published_table
from bench.report.page import Page, TrackSite, records
from bench.results.load import TrackResults
from bench.tracks.crafted.board import crafted_boards
from bench.tracks.crafted.pages import figures, heatmaps
from bench.tracks.crafted.pages.explorer import explorer_of
from bench.tracks.crafted.pages.findings import compare
from bench.tracks.crafted.pages.view import URL, CraftedView

_DOWNLOADS = ("scores", "ranks", "standings", "candidates", "jobs")


def site(results: TrackResults) -> TrackSite:
    datasets = list(map(CraftedView, crafted_boards(results.tables)))
    pages = [_findings_page(datasets), *map(_dataset_page, datasets)] if datasets else []
    return TrackSite(results, pages, datasets=datasets, percent=CRAFTED_PERCENT, records=records)


def _findings_page(datasets: list[CraftedView]) -> Page:
    findings = compare([dataset.board for dataset in datasets])
    return Page(
        URL,
        "Crafted experiments",
        "Gene selectors, ranked by how well they show a signal planted in real counts.",
        "crafted/findings.html",
        {
            "n_designs": len(DESIGNS),
            "by_region": [
                heatmaps.ranks_by_region(each) if len(each.board.standings) else None
                for each in datasets
            ],
            "findings": findings if any(any(found) for _, found in findings) else [],
        },
        tab="Crafted",
    )


def _dataset_page(dataset: CraftedView) -> Page:
    board = dataset.board
    explorer = explorer_of(dataset) if board.designs and not board.invalid else None
    mapped, maps = figures.design_maps(dataset)
    downloads = {name: getattr(board, name) for name in _DOWNLOADS} | {"standings": board.exported}
    files = explorer_files(dataset.url, explorer, downloads)
    if maps:
        files[f"{dataset.url}maps.json"] = maps
    return Page(
        dataset.url,
        f"Crafted experiments: {dataset.name}",
        f"Every selector's cluster counts, separation and recovery in {dataset.name}.",
        "crafted/dataset.html",
        {
            "dataset": dataset,
            "table": explorer and published_table(explorer),
            "regions": figures.regions_plot(board.host_genes) if len(board.host_genes) else None,
            "by_design": board.designs and heatmaps.by_design(dataset),
            "z_plots": figures.z_plots(dataset),
            "mapped": mapped,
            "uncrafted": heatmaps.uncrafted(dataset),
        },
        files=files,
    )
