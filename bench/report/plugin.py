"""Hands the generated pages and files to MkDocs."""

from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs.config import Config, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

from bench.errors import BenchError
from bench.report.contents import site_files, site_pages
from bench.report.page import Page as GeneratedPage
from bench.results.folders import PRIVATE
from bench.results.grouping import without_cards


class CellboardConfig(Config):
    results = config_options.Dir(default="results")
    contributions = config_options.Dir(default="contributions")
    manual = config_options.ListOfItems(config_options.Type(str), default=[])


class CellboardPlugin(BasePlugin[CellboardConfig]):
    @cached_property
    def pages(self) -> list[GeneratedPage]:
        """Those of the published results, unless `build_site` has put a user's here."""
        if strays := without_cards(Path(self.config.results)):
            raise PluginError(
                f"Only datasets that have cards are published. Move {', '.join(map(str, strays))} "
                f"to the same place under {PRIVATE}/, and see them with: "
                f"bench site --results {PRIVATE} --out DIR"
            )
        try:
            return site_pages(Path(self.config.results), Path(self.config.contributions))
        except BenchError as error:
            raise PluginError(str(error)) from error

    def on_config(self, config: MkDocsConfig) -> None:
        folders = (self.config.results, self.config.contributions)
        config.watch += [folder for folder in folders if Path(folder).is_dir()]

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        written = sorted(file.src_uri for file in files.documentation_pages())
        manual = [name for name in dict.fromkeys(self.config.manual + written) if name in written]
        pages = self.pages
        config.nav = [*({page.tab: page.source} for page in pages if page.tab), {"Manual": manual}]
        self._by_source = {page.source: page for page in pages}
        for path, content in site_files(pages).items():
            files.append(
                File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV)
            )
        return files

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> Any:
        if generated := self._by_source.get(page.file.src_uri):
            context["body"] = generated.html()
        return context
