"""Everything generated for the site. A track adds its pages here."""

from importlib.resources import files
from pathlib import Path

from bench.report.embedding.pages import embedding_pages
from bench.report.page import Page


def site_pages(results: Path) -> list[Page]:
    """In the order of the site's header."""
    return embedding_pages(results)


def site_files(pages: list[Page]) -> dict[str, str | bytes]:
    """Their Markdown and data, and the plotting library, by path from the site's root."""
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    contents: dict[str, str | bytes] = {"assets/js/plotly.min.js": plotly.read_bytes()}
    for page in pages:
        contents |= {page.source: page.markdown, **page.files}
    return contents
