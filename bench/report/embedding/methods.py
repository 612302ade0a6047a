"""What the pages know of a method: its card if it has one, and what its jobs recorded."""

from dataclasses import dataclass

import pandas as pd

from bench.embedders.catalog import BASELINE_OF_TYPE, UNRANKED_TYPES, MethodCard, method_cards
from bench.report.explorer.model import Badge, Row
from bench.report.page import slug

BASELINE = Badge("baseline", "An established method, which a newer one has to beat.")

TYPES = {
    "integration": "Is given each cell's batch, and never its cell type.",
    "zero-shot": "Is given counts alone: no batches and no cell types.",
    "sees-labels": "Is given the cell types that it is scored on, so it is shown but not ranked.",
    "control": "Marks what noise, or knowing the answer, can score. It is shown but not ranked.",
}


@dataclass(frozen=True)
class Method(Row):
    summary: str
    facts: dict[str, str]
    """The rows of its card, by heading. An http(s) address becomes a link."""
    card: MethodCard | None
    """Present if `bench run` can run it by id."""


def methods_of(jobs: pd.DataFrame) -> dict[str, Method]:
    """The methods that have these jobs, by id."""
    named = jobs.drop_duplicates("method").sort_values("method")
    return {
        job.method: _method(job.method, job.method_name, job.method_type)
        for job in named.itertuples()
    }


def _method(method_id: str, name: str, method_type: str) -> Method:
    cards = method_cards()
    card = cards.get(method_id)
    baseline = cards.get(BASELINE_OF_TYPE.get(method_type, ""))  # type: ignore[call-overload]
    return Method(
        id=method_id,
        name=card.name if card else name,
        url=f"method/{slug(method_id)}/",
        type=method_type,
        ranked=method_type not in UNRANKED_TYPES,
        badges=(BASELINE,) if card and card.baseline else (),
        baseline=baseline.name if baseline and baseline.id != method_id else "",
        summary=card.summary if card else "",
        facts=_facts(card) if card else {},
        card=card,
    )


def _facts(card: MethodCard) -> dict[str, str]:
    facts = {
        "Recipe": card.recipe,
        "Pretrained on": card.pretraining and card.pretraining.data,
        "Overlap with these tissues": card.pretraining and card.pretraining.overlap,
        "Weights": card.weights and card.weights.source,
        "Paper": card.paper,
        "Code": card.code,
        "Needs": (card.extra and f"The {card.extra} extra")
        or (card.r_package and f"R, with the {card.r_package} package"),
    }
    return {heading: text for heading, text in facts.items() if text}
