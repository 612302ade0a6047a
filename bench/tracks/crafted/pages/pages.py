"""All the crafted track's pages: its findings, and a page for each dataset."""

from typing import Any

from bench.datasets.designs import GROUPS, PAPERS_DESIGNS, REGIONS
from bench.report.explorer.payload import explorer_files
from bench.report.explorer.table import published_table
from bench.report.page import Page, TrackSite, records
from bench.report.wording import counted
from bench.results.load import TrackResults
from bench.results.store import Store
from bench.tracks.crafted.advice import ON_YOURS, Advice
from bench.tracks.crafted.board import crafted_boards, published_separations
from bench.tracks.crafted.pages import figures, heatmaps
from bench.tracks.crafted.pages.explorer import explorer_of
from bench.tracks.crafted.pages.findings import compare
from bench.tracks.crafted.pages.separation import curves, kinds, separation_table
from bench.tracks.crafted.pages.view import URL, CraftedView
from bench.tracks.crafted.separation import FOUND, KINDS, OVERALL, Question

_DOWNLOADS = ("scores", "ranks", "standings", "candidates", "repeats", "jobs")
_SHARED: dict[str, Any] = {
    **{"GROUPS": GROUPS, "REGIONS": REGIONS, "FOUND": FOUND, "ON_YOURS": ON_YOURS},
    **{"OVERALL": OVERALL, "RARE": Question("rare"), "KINDS": KINDS},
    **{"kinds": kinds, "separation_table": separation_table, "records": records},
}


def site(results: TrackResults) -> TrackSite:
    boards, sources = crafted_boards(results.tables), Store(results.folder, results.track).sources()
    datasets = [CraftedView(board, sources.get(board.dataset)) for board in boards]
    advices = [(d.name, d.url, d.advice) for d in datasets if d.advice and not d.board.is_published]
    published = None
    if pooled := published_separations(boards):
        published = Advice(pooled)
        advices.append((f"On {counted(pooled.n_bases, 'dataset')}", URL, published))
    pages = [_findings_page(datasets, published), *map(_dataset_page, datasets)] if datasets else []
    return TrackSite(results, pages, datasets=datasets, advices=advices, **_SHARED)


def _findings_page(datasets: list[CraftedView], published: Advice | None) -> Page:
    papers = [each for each in datasets if each.board.designs or not each.advice]
    findings = compare([dataset.board for dataset in papers])
    return Page(
        URL,
        "Crafted experiments",
        "Gene selectors, ranked by how well they show a signal planted in real counts.",
        "crafted/findings.html",
        {
            "published": published,
            "papers": papers,
            "n_designs": len(PAPERS_DESIGNS),
            "by_region": [
                heatmaps.ranks_by_region(each) if len(each.board.standings) else None
                for each in papers
            ],
            "findings": findings if any(any(found) for _, found in findings) else [],
        },
        tab="Crafted",
    )


def _dataset_page(dataset: CraftedView) -> Page:
    board = dataset.board
    explorer = explorer_of(dataset) if len(board.standings) else None
    mapped, maps = figures.design_maps(dataset)
    downloads = {name: getattr(board, name) for name in _DOWNLOADS} | {"standings": board.exported}
    files = explorer_files(dataset.url, explorer, downloads)
    if maps:
        files[f"{dataset.url}maps.json"] = maps
    return Page(
        dataset.url,
        f"Crafted experiments: {dataset.name}",
        f"Every selector's separation, cluster counts and recovery in {dataset.name}.",
        "crafted/dataset.html",
        {
            "dataset": dataset,
            "curves": dataset.advice and curves(board.separations),
            "table": explorer and published_table(explorer),
            "regions": figures.regions_plot(board.host_genes) if len(board.host_genes) else None,
            "by_design": board.designs and heatmaps.by_design(dataset),
            "z_plots": figures.z_plots(dataset),
            "mapped": mapped,
            "uncrafted": heatmaps.uncrafted(dataset),
        },
        files=files,
    )
