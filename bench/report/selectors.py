"""A page for each gene selector, from its card, with each track's results; and their list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, get_args

from bench.report.community import COMMUNITY_BADGES, claims
from bench.report.explorer.model import Badge
from bench.report.page import Page, TrackSite, selector_url
from bench.results.load import TrackResults
from bench.selectors.catalog import Approach, SelectorCard, selector_cards

CONTROL = Badge(
    "control", "A yardstick, ranked with the rest, and no way to find informative genes."
)
SUPERVISED = Badge(
    "supervised",
    "It is given the reference's cell types, which also judge the result. The others are not.",
)


@dataclass(frozen=True)
class Selector:
    id: str
    name: str
    family: str
    badges: tuple[Badge, ...]
    summary: str
    facts: dict[str, str | None]
    differences: tuple[str, ...] = ()
    built_in: bool = False

    @property
    def url(self) -> str:
        return selector_url(self.id)


def selector_pages(sites: list[TrackSite]) -> list[Page]:
    """Every card has a page, with results or without."""
    sites = [site for site in sites if hasattr(site.macros, "selector_results")]
    selectors = {card.id: _built_in(card) for card in selector_cards().values()}
    for site in sites:
        for job in site.results.tables["jobs"].drop_duplicates("method").itertuples():
            if job.method not in selectors:
                selectors[job.method] = _without_card(job, site.results)
    families: dict[str, list[Selector]] = {family: [] for family in get_args(Approach)}
    for selector in selectors.values():
        families.setdefault(selector.family, []).append(selector)
    names = " and ".join(site.track.name for site in sites)
    index = Page(
        "selector/",
        "Gene selectors",
        f"The ways of choosing genes that the {names} tracks compare, by family.",
        "selectors.html",
        {"families": families, "sites": sites},
        tab="Selectors",
    )
    return [index] + [
        Page(
            selector.url,
            selector.name,
            f"The gene selector {selector.name}: its recipe and results. {selector.summary}",
            "selector.html",
            {"selector": selector, "sites": sites},
        )
        for selector in selectors.values()
    ]


def _built_in(card: SelectorCard) -> Selector:
    size = f"{card.size:,}" if card.size else "It chooses how many"
    facts = {
        "Sees": f"{', '.join(card.sees).capitalize() or 'Nothing'}. The rest is withheld.",
        "Genes": size + (", unless asked for a number." if card.takes_n else "."),
        "Recipe": card.recipe,
        "Agreement with the original": card.agreement,
        "Paper": card.paper,
        "Code": card.code,
        "Needs": card.extra and f"The {card.extra} extra",
    }
    badges = badges_of(card.id, card.family, {})
    return Selector(
        card.id, card.name, card.family, badges, card.summary, facts, card.differences, True
    )


def _without_card(job: Any, results: TrackResults) -> Selector:
    card = results.cards.get(job.method)
    badges = badges_of(job.method, job.method_type, results.badges)
    summary = (card.summary or "") if card else "It has no card here."
    return Selector(
        job.method, job.method_name, job.method_type, badges, summary, claims(card) if card else {}
    )


def badges_of(
    method: str, family: str, community: Mapping[str, tuple[str, ...]]
) -> tuple[Badge, ...]:
    card = selector_cards().get(method)
    return (
        (CONTROL,) * bool(card and card.control)
        + (SUPERVISED,) * (family == SUPERVISED.name)
        + tuple(COMMUNITY_BADGES[name] for name in community.get(method, ()))
    )
