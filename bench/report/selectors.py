"""A page for each gene selector, from its card, with its results in both tracks; and their list."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from bench.contributions.rows import Combined
from bench.report.community import claims
from bench.report.explorer.model import Badge
from bench.report.page import Page, records, selector_url
from bench.selectors.catalog import Family, SelectorCard, selector_cards
from bench.tracks.atlas.pages.figure import SHOWN_SCORES, up_to
from bench.tracks.atlas.pages.section import Section, badges_of
from bench.tracks.crafted.pages.dataset import Dataset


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


def selector_pages(combined: Combined, atlas: list[Section], crafted: list[Dataset]) -> list[Page]:
    """`combined` is the atlas track's. Every card has a page, with results or without."""
    selectors = {card.id: _built_in(card) for card in selector_cards().values()}
    for jobs in [combined.tables["jobs"], *(dataset.board.jobs for dataset in crafted)]:
        for job in jobs.drop_duplicates("method").itertuples():
            if job.method not in selectors:
                selectors[job.method] = _without_card(job, combined)
    families: dict[str, list[Selector]] = {family: [] for family in get_args(Family)}
    for selector in selectors.values():
        families.setdefault(selector.family, []).append(selector)
    in_atlas, in_crafted = _by_method(_atlas_results(atlas)), _by_method(_crafted_results(crafted))
    results = {
        key: {"atlas": in_atlas.get(key, []), "crafted": in_crafted.get(key, [])}
        for key in selectors
    }
    index = Page(
        "selector/",
        "Gene selectors",
        "The ways of choosing genes that the atlas and crafted tracks compare, by family.",
        "selectors.html",
        {"families": families, "results": results},
        tab="Selectors",
    )
    return [index] + [
        Page(
            selector.url,
            selector.name,
            f"The gene selector {selector.name}: its recipe and results. {selector.summary}",
            "selector.html",
            {"selector": selector} | results[selector.id],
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


def _without_card(job: Any, combined: Combined) -> Selector:
    card = combined.cards.get(job.method)
    badges = badges_of(job.method, job.method_type, combined.badges)
    summary = (card.summary or "") if card else "It has no card here."
    return Selector(
        job.method, job.method_name, job.method_type, badges, summary, claims(card) if card else {}
    )


def _atlas_results(sections: list[Section]) -> Iterator[dict[str, Any]]:
    """Each entry's standing on each board."""
    for section in sections:
        for board in section.boards:
            scores = dict(iter(board.table.set_index("dataset").groupby("entry")))
            for standing in records(board.standings.reset_index()):
                own = scores.get(standing["entry"])
                yield standing | {
                    "section": section,
                    "board": board,
                    "gaps": records(board.gaps[board.gaps["entry"] == standing["entry"]]),
                    "by_dataset": None
                    if own is None
                    else section.heatmap(own.reindex(columns=SHOWN_SCORES), up_to(1)),
                }


def _crafted_results(datasets: list[Dataset]) -> Iterator[dict[str, Any]]:
    for dataset in datasets:
        standings = {row["method"]: row for row in records(dataset.board.standings)}
        field = dataset.board.standings["position"].count()
        for method in dataset.selectors:
            yield {
                "method": method,
                "dataset": dataset,
                "field": field,
                "standing": standings.get(method),
            }


def _by_method(rows: Iterator[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    grouped: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        grouped.setdefault(row["method"], []).append(row)
    return grouped
