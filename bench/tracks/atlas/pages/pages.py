"""All the atlas track's pages."""

from collections.abc import Iterator
from typing import Any

from bench.embedders.routes.catalog import route_cards
from bench.metrics.atlas.catalog import METRICS
from bench.report.explorer.payload import explorer_files
from bench.report.explorer.table import published_table
from bench.report.page import Page, TrackSite, records
from bench.report.wording import route_name
from bench.results.load import TrackResults
from bench.tracks.atlas.board import RouteBoard
from bench.tracks.atlas.download import standings_table
from bench.tracks.atlas.pages import advice
from bench.tracks.atlas.pages.analyses.analysis import Analysis
from bench.tracks.atlas.pages.analyses.baselines import BASELINE_RANGES
from bench.tracks.atlas.pages.analyses.batches import BATCH_AWARE
from bench.tracks.atlas.pages.analyses.lineages import LINEAGES
from bench.tracks.atlas.pages.analyses.metrics import METRIC_SELECTION
from bench.tracks.atlas.pages.analyses.overlap import OVERLAP
from bench.tracks.atlas.pages.analyses.routes import ROUTES
from bench.tracks.atlas.pages.analyses.sizes import NUMBER_OF_GENES
from bench.tracks.atlas.pages.dataset_pages import dataset_pages
from bench.tracks.atlas.pages.explorer import explorer_of
from bench.tracks.atlas.pages.figure import SHOWN_RANKS, among, one_decimal
from bench.tracks.atlas.pages.findings import FEWEST_OF_THE_PAPERS, compare
from bench.tracks.atlas.pages.ranking import over_datasets, size_figures
from bench.tracks.atlas.pages.view import URL, AtlasView, atlas_views, dataset_url

ANALYSES = (
    NUMBER_OF_GENES,
    BASELINE_RANGES,
    OVERLAP,
    BATCH_AWARE,
    LINEAGES,
    ROUTES,
    METRIC_SELECTION,
)
_TITLE = "Gene selection for an atlas"
_SUMMARY = "Gene selectors, ranked by how well a reference integrates and a query maps onto it."


def site(results: TrackResults) -> TrackSite:
    views = atlas_views(results)
    pages = [page for view in views for page in _pages(view)]
    return TrackSite(
        results,
        pages + [_metrics_page(view) for view in views[:1]],
        views=views,
        standings=_standings(views),
        analyses=ANALYSES,
        advice=advice,
        flags=results.flagged,
        metrics_url=f"{URL}metrics/",
        dataset_url=dataset_url,
    )


def _standings(views: list[AtlasView]) -> list[dict[str, Any]]:
    """Each entry's standing on each board, for its selector's page."""
    standings = []
    for view in views:
        for board in view.boards:
            by_dataset = {
                entry: view.heatmap(ranks.reindex(columns=SHOWN_RANKS), among(board), one_decimal)
                for entry, ranks in board.ranks.set_index("dataset").groupby("entry")
            }
            for row in records(board.standings.reset_index()):
                entry = board.twins.get(row["entry"], row["entry"])
                gaps = records(board.gaps[board.gaps["entry"] == entry])
                where = {"view": view, "board": board}
                standings.append(row | where | {"gaps": gaps, "by_dataset": by_dataset.get(entry)})
    return standings


def _pages(view: AtlasView) -> Iterator[Page]:
    for board in view.boards:
        yield _board_page(view, board)
    if not view.boards:
        context = {"view": view, "board": None}
        yield Page(
            view.url(), _TITLE, _SUMMARY, "atlas/board.html", context, "Atlas" if view.first else ""
        )
    yield Page(
        view.url("findings"),
        "Atlas findings beside the paper's",
        "Where our results agree with those of Zappia et al. (2025), and where they don't.",
        "atlas/findings.html",
        {"view": view, "findings": compare(view), "fewest": FEWEST_OF_THE_PAPERS},
    )
    for analysis in ANALYSES:
        yield _analysis_page(view, analysis)
    yield from dataset_pages(view)


def _board_page(view: AtlasView, board: RouteBoard) -> Page:
    url, explorer = view.board_url(board), explorer_of(view, board)
    downloads = {
        "scores": board.within(view.collection.scores),
        "categories": board.within(view.collection.categories),
        "repeats": board.within(view.collection.repeats),
        "ranks": board.ranks,
        "standings": standings_table(board).reset_index(),
        "jobs": board.within(view.collection.jobs),
    }
    figures = list(over_datasets(view, board)) if len(board.datasets) > 1 else []
    if view.collection.own:
        figures += size_figures(view, board)
    return Page(
        url,
        f"{_TITLE}: {route_name(board.route)}",
        _SUMMARY,
        "atlas/board.html",
        {
            "view": view,
            "board": board,
            "table": published_table(explorer),
            "figures": figures,
            "badges": list(dict.fromkeys(b for row in explorer.rows for b in row.badges)),
        },
        tab="Atlas" if url == URL else "",
        files=explorer_files(url, explorer, {k: t for k, t in downloads.items() if len(t)}),
    )


def _analysis_page(view: AtlasView, analysis: Analysis) -> Page:
    boards = view.boards[:1] if analysis.once else view.boards
    parts = [(board, shown) for board in boards if (shown := analysis.show(view, board))]
    return Page(
        view.url(analysis.id),
        analysis.title,
        analysis.question,
        "atlas/analysis.html",
        {"view": view, "analysis": analysis, "parts": parts},
    )


def _metrics_page(view: AtlasView) -> Page:
    return Page(
        f"{URL}metrics/",
        "Atlas metrics and routes",
        f"The three routes, and the definitions and weaknesses of {', '.join(METRICS)}.",
        "atlas/metrics.html",
        {"view": view, "routes": route_cards()},
    )
