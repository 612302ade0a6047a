"""Everything generated for the site."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from bench.contributions.check import Checked, check
from bench.contributions.problems import refuse
from bench.contributions.rows import with_contributions
from bench.report.page import Page
from bench.report.selectors import selector_pages
from bench.results.load import load_results
from bench.track import tracks

_SUMMARY = "A benchmark and leaderboard for single-cell RNA-seq methods."


def site_pages(results: Path, contributions: Path | None = None) -> list[Page]:
    """In the order of the site's header. A faulty or stale contribution stops the build."""
    checked = check(contributions, results) if contributions else Checked({}, {})
    refuse("The site is not built, because a contribution fails the check.", checked.all_problems)
    sites = [
        track.site(with_contributions(load_results(results, name), checked.sound.values()))
        for name, track in tracks().items()
    ]
    stale = [text for site in sites for text in site.results.warnings]
    pages = [Page("", "Cellboard", _SUMMARY, "home.html", {"sites": sites}, "Home", warnings=stale)]
    for site in sites:
        # The manual may link to the pages of a track with no results. The header should not.
        listed = site.url or not any(other.url for other in sites)
        pages += site.pages if listed else [replace(page, tab="") for page in site.pages]
    return pages + selector_pages(sites)


def site_files(pages: list[Page]) -> dict[str, str | bytes]:
    """Their Markdown and data, and the plotting library, by path from the site's root."""
    plotly = files("plotly") / "package_data" / "plotly.min.js"
    contents: dict[str, str | bytes] = {"assets/js/plotly.min.js": plotly.read_bytes()}
    for page in pages:
        contents |= {page.source: page.markdown, **page.files}
    return contents
