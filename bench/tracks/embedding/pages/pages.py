"""All the embedding track's pages."""

from bench.report.page import Page, TrackSite
from bench.results.load import TrackResults
from bench.tracks.embedding.board import boards
from bench.tracks.embedding.pages.dataset_pages import dataset_list, dataset_pages
from bench.tracks.embedding.pages.explorer import explorer_of, explorer_page
from bench.tracks.embedding.pages.method_pages import method_list, method_pages
from bench.tracks.embedding.pages.methods import TYPES
from bench.tracks.embedding.pages.metrics import metrics_page
from bench.tracks.embedding.pages.ranks import ranks_page
from bench.tracks.embedding.pages.view import EmbeddingView
from bench.tracks.embedding.pages.wanted import wanted_page


def site(results: TrackResults) -> TrackSite:
    collections = [
        EmbeddingView(board, results, first=index == 0)
        for index, board in enumerate(boards(results.tables, results.unverified))
    ]
    pages = []
    for collection in collections:
        explorer = explorer_of(collection)
        pages += [
            explorer_page(collection, explorer),
            ranks_page(collection, explorer),
            *dataset_pages(collection, explorer),
        ]
    if not collections:
        pages.append(
            Page("explorer/", "Results explorer", "", "embedding/empty.html", {}, tab="Embedding")
        )
    pages += [
        dataset_list(collections),
        method_list(collections),
        *method_pages(collections),
        metrics_page(collections),
        wanted_page(collections),
    ]
    return TrackSite(results, pages, collections=collections, types=TYPES)
