"""Opens a built site's explorer in Chromium. Run by itself, it retakes the README's screenshot.

Usage: python benchmarks/site_browser.py [RESULTS]
"""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from bench.report.build import build_site

CHECKOUT = Path(__file__).parents[1]
WIDTH = 1480


@contextmanager
def explorer_page(site, **options):
    """Requests are answered from the folder `site`, so no server is needed."""

    def answer(route):
        path = site / route.request.url.removeprefix("http://localhost/")
        route.fulfill(path=path / "index.html" if path.is_dir() else path)

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(**{"viewport": {"width": WIDTH, "height": 900}} | options)
        page.route("**/*", answer)
        page.goto("http://localhost/explorer/")
        page.locator(".controls[inert]").wait_for(state="detached")
        yield page


def screenshot(results=CHECKOUT / "results"):
    tall = {"width": WIDTH, "height": 2000}
    with TemporaryDirectory() as site:
        build_site(Path(results), Path(site))
        with explorer_page(Path(site), viewport=tall, device_scale_factor=1.5) as page:
            box = page.locator(".explorer").bounding_box()
            clip = {"x": 0, "y": 0, "width": WIDTH, "height": box["y"] + box["height"] + 16}
            page.screenshot(path=CHECKOUT / "docs" / "images" / "explorer.png", clip=clip)


if __name__ == "__main__":
    screenshot(*sys.argv[1:])
