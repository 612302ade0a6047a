"""Everything generated for the site. A track adds its pages here."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from bench.contributions.check import Checked, check
from bench.contributions.problems import refuse
from bench.contributions.rows import combine
from bench.report.home import home_page
from bench.report.page import Page
from bench.report.selectors import selector_pages
from bench.tracks.atlas.pages.pages import atlas_pages
from bench.tracks.atlas.pages.section import atlas_sections
from bench.tracks.crafted.pages.pages import crafted_datasets, crafted_pages
from bench.tracks.embedding.pages.pages import embedding_collections, embedding_pages


def site_pages(results: Path, contributions: Path | None = None) -> list[Page]:
    """In the order of the site's header. A faulty or stale contribution stops the build."""
    checked = check(contributions, results) if contributions else Checked({}, {})
    refuse("The site is not built, because a contribution fails the check.", checked.all_problems)
    collections = embedding_collections(combine(results, checked.sound.values()))
    of_atlas = combine(results, checked.sound.values(), "atlas")
    sections, crafted = atlas_sections(of_atlas), crafted_datasets(results)
    embedding = embedding_pages(collections)
    if not collections and (sections or crafted):
        # The manual links to these, so they stay. But the header should lead to results.
        embedding = [replace(page, tab="") for page in embedding]
    return [
        home_page(collections, sections, crafted),
        *embedding,
        *atlas_pages(sections),
        *crafted_pages(crafted),
        *selector_pages(of_atlas, sections, crafted),
    ]


def site_files(pages: list[Page]) -> dict[str, str | bytes]:
    """Their Markdown and data, and the plotting library, by path from the site's root."""
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    contents: dict[str, str | bytes] = {"assets/js/plotly.min.js": plotly.read_bytes()}
    for page in pages:
        contents |= {page.source: page.markdown, **page.files}
    return contents
