"""Every generated page of the site. A track adds its pages here."""

from pathlib import Path

from bench.report.embedding.pages import embedding_pages
from bench.report.page import Page


def site_contents(results: Path) -> list[Page]:
    """In the order of the site's header."""
    return embedding_pages(results)
