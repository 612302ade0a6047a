"""How a contributed method is marked and described, in any track."""

from bench.contributions.cards import ContributionCard
from bench.report.explorer.model import Badge

COMMUNITY_BADGES = {
    "community": Badge(
        "community",
        "A contributor ran the method, and its card is their word. Unless it is also rescored, "
        "nobody has checked its scores, and it takes no position.",
    ),
    "rescored": Badge(
        "rescored",
        "Maintainers scored what the contributor submitted again, and these are their values. "
        "Rescoring proves the arithmetic, not that the labels went unused.",
    ),
    "flagged": Badge(
        "flagged",
        "It takes no position: the evidence says that it saw the cell types, or that it copies "
        "another row. Its page gives the evidence.",
    ),
}


def claims(card: ContributionCard) -> dict[str, str | None]:
    """What a reader needs to judge the scores is listed even where the author left it out."""
    unstated = "Not stated."
    answers = {True: "Yes.", False: "No.", None: unstated}
    return {
        "Saw the batches": answers[card.saw.batches],
        "Saw the cell types": answers[card.saw.labels],
        "Pretrained on": card.pretraining.data or unstated,
        "Overlap with these tissues": card.pretraining.overlap or unstated,
        "Version": card.version,
        "Licence": card.licence,
        "Paper": card.paper,
        "Code": card.code,
    }
