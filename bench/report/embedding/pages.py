"""All the embedding track's pages."""

from pathlib import Path

from bench.report.embedding.collection import Collection
from bench.report.embedding.explorer import explorer_of, explorer_page
from bench.report.embedding.home import home_page
from bench.report.page import Page
from bench.results.board import boards, read_tables


def embedding_pages(results: Path) -> list[Page]:
    collections = [
        Collection(board, first=index == 0)
        for index, board in enumerate(boards(read_tables(results)))
    ]
    pages = [home_page(collections)]
    for collection in collections:
        pages.append(explorer_page(collection, explorer_of(collection), collections))
    if not collections:
        pages.append(Page("explorer/", "Results explorer", "", "empty.html", {}, tab="Explorer"))
    return pages
