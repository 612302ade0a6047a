"""What the pages know of a method: its card if it has one, and what its jobs recorded."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from bench.contributions.cards import ContributionCard
from bench.embedders.catalog import (
    BASELINE_OF_TYPE,
    UNRANKED_TYPES,
    MethodCard,
    method_cards,
    runnable_cards,
)
from bench.report.community import COMMUNITY_BADGES, claims
from bench.report.explorer.model import Badge, Row
from bench.report.page import slug
from bench.results.load import TrackResults

BASELINE = Badge("baseline", "An established method, which a newer one has to beat.")

TYPES = {
    "integration": "Is given each cell's batch, and never its cell type.",
    "zero-shot": "Is given counts alone: no batches and no cell types.",
    "sees-labels": "Is given the cell types that it is scored on, so it is shown but not ranked.",
    "control": "Marks what noise, or knowing the answer, can score. It is shown but not ranked.",
}


@dataclass(frozen=True, kw_only=True)
class Method(Row):
    summary: str
    facts: dict[str, str | None]
    """The rows of its card, by heading. An http(s) address becomes a link."""
    card: MethodCard | None
    """Present if `bench run` can run it by id."""
    contributed: ContributionCard | None
    """Present if it came as a contribution, even once maintainers have run it."""
    evidence: str = ""
    """What the checks of a contribution found."""

    @property
    def community(self) -> bool:
        return COMMUNITY_BADGES["community"] in self.badges

    @property
    def marked_name(self) -> str:
        """For plain text, where no badge can be drawn."""
        badges = ", ".join(badge.name for badge in self.badges)
        return f"{self.name} ({badges})" if self.community else self.name


def methods_of(jobs: pd.DataFrame, results: TrackResults, field: set[str]) -> dict[str, Method]:
    """The methods that have these jobs, by id."""
    named = jobs.drop_duplicates("method").sort_values("method")
    return {job.method: _method(job, results, field) for job in named.itertuples()}


def _method(job: Any, results: TrackResults, field: set[str]) -> Method:
    method_id, method_type = job.method, job.method_type
    cards, contributed = method_cards(), results.cards.get(method_id)
    # The ids of the models that scFoundry runs are open to contributions.
    card = (cards if contributed else runnable_cards()).get(method_id)
    badges = tuple(COMMUNITY_BADGES[badge] for badge in results.badges.get(method_id, ()))
    described = card or contributed
    facts = _facts(card) if card else claims(contributed) if contributed else {}
    baseline = cards.get(BASELINE_OF_TYPE.get(method_type, ""))
    return Method(
        id=method_id,
        name=card.name if card else job.method_name,
        url=f"method/{slug(method_id)}/",
        type=method_type,
        ranked=method_type not in UNRANKED_TYPES,
        badges=(BASELINE,) if card and card.baseline else badges,
        baseline=baseline.name if baseline and baseline.id != method_id else "",
        in_field=method_id in field,
        summary=(described and described.summary) or "",
        facts=facts,
        card=card,
        contributed=contributed,
        evidence=results.evidence.get(method_id, ""),
    )


def _facts(card: MethodCard) -> dict[str, str | None]:
    pretraining, weights = card.pretraining, card.weights
    return {
        "Recipe": card.recipe,
        "Pretrained on": pretraining.data if pretraining else None,
        "Overlap with these tissues": pretraining.overlap if pretraining else None,
        "Weights": weights.source if weights else None,
        "Paper": card.paper,
        "Code": card.code,
        "Needs": (card.extra and f"The {card.extra} extra")
        or (card.r_package and f"R, with the {card.r_package} package"),
    }
