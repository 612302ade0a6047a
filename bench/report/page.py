"""A generated page, and how its template is rendered."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import escape

from bench.report import wording
from bench.results.load import TrackResults
from bench.track import tracks

_PACKAGED = Path(__file__).with_name("source")
# Holds mkdocs.yml, site/ and docs/: a folder of the wheel, or else the checkout.
SOURCE = _PACKAGED if _PACKAGED.exists() else Path(__file__).parents[2]


@dataclass(frozen=True)
class Page:
    url: str
    """From the site's root: empty, or ending in a slash."""
    title: str
    summary: str
    template: str
    context: dict[str, Any]
    tab: str = ""
    """Its name in the site's header, if it is listed there."""
    files: dict[str, str | bytes] = field(default_factory=dict)
    """What it loads or links to, by path from the site's root."""
    warnings: Sequence[str] = ()
    """Shown above all else."""

    @property
    def source(self) -> str:
        return f"{self.url}index.md"

    @property
    def downloads(self) -> list[str]:
        return [path.removeprefix(self.url) for path in self.files if path.endswith(".parquet")]

    @property
    def markdown(self) -> str:
        """What MkDocs titles and indexes. The body skips Markdown, which would interpret names."""
        # The theme escapes neither the title nor the description.
        title, summary = (str(escape(" ".join(t.split()))) for t in (self.title, self.summary))
        meta = {"title": title, "description": summary, "hide": ["navigation", "toc"]}
        return f"---\n{yaml.safe_dump(meta)}---\n<p>{summary}</p>\n"

    def html(self) -> str:
        template = _templates().get_template(self.template)
        body = template.render(self.context, page=self, root="../" * self.url.count("/"))
        return "".join(f'<p class="notice">{escape(text)}</p>\n' for text in self.warnings) + body


class TrackSite:
    """All that one track puts on the site. Its first page is the way in.

    Its templates can use the names in `shared`, and the track's `metrics`, `families` and `hues`.
    """

    def __init__(self, results: TrackResults, pages: list[Page], **shared: Any) -> None:
        self.results, self.track = results, tracks()[results.track]
        families = self.track.family_cards()
        shared |= {"metrics": self.track.metric_cards(), "families": families}
        shared["hues"] = {family: hue for hue, family in enumerate(families)}
        self.pages = [
            replace(page, context=shared | page.context, warnings=results.warnings)
            for page in pages
        ]
        self.url = pages[0].url if len(results.tables["jobs"]) else ""
        self._shared = shared

    @cached_property
    def macros(self) -> Any:
        """Those of its `shared.html`, if any: what it adds to the home and selectors' pages."""
        name = f"{self.track.name}/shared.html"
        if name not in _templates().list_templates():
            return None
        return _templates().get_template(name).make_module(self._shared)


def slug(name: str) -> str:
    """A folder name for any id, which no other id shares, even where letter case is ignored."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    if plain and plain == name:
        return name
    return f"{plain}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def selector_url(method: str) -> str:
    return f"selector/{slug(method)}/"


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows for a template, with None for a missing value."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def as_json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), allow_nan=False)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(SOURCE / "site" / "pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(number=wording.number, signed=wording.signed, counted=wording.counted)
    templates.tests["web_address"] = lambda text: bool(re.match(r"https?://", text or "", re.I))
    templates.globals.update(
        VERDICTS=wording.VERDICTS,
        dataset_name=wording.dataset_name,
        route_name=wording.route_name,
        standing_words=wording.standing,
    )
    return templates
