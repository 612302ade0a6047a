"""Hands the generated pages and files to MkDocs."""

from pathlib import Path
from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from bench.report.contents import site_files, site_pages


class CellboardConfig(Config):
    results = config_options.Dir(default="results")
    manual = config_options.ListOfItems(config_options.Type(str), default=[])


class CellboardPlugin(BasePlugin[CellboardConfig]):
    def on_config(self, config: MkDocsConfig) -> None:
        if Path(self.config.results).is_dir():
            config.watch.append(self.config.results)

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        written = sorted(file.src_uri for file in files.documentation_pages())
        manual = [name for name in dict.fromkeys(self.config.manual + written) if name in written]
        pages = site_pages(Path(self.config.results))
        config.nav = [*({page.tab: page.source} for page in pages if page.tab), {"Manual": manual}]
        self._pages = {page.source: page for page in pages}
        for path, content in site_files(pages).items():
            files.append(
                File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
            )
        return files

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> Any:
        if generated := self._pages.get(page.file.src_uri):
            context["body"] = generated.html()
        return context
