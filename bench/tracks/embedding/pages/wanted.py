"""The methods that the board lacks, and how to add one."""

import json

from bench.contributions.cards import ContributionCard
from bench.embedders.catalog import UNRANKED_TYPES, bridged_cards, method_cards
from bench.report.community import COMMUNITY_BADGES
from bench.report.page import Page
from bench.tracks.embedding.pages.view import EmbeddingView

SCHEMA_FILE = "method.schema.json"


def wanted_page(collections: list[EmbeddingView]) -> Page:
    methods = [method for collection in collections for method in collection.methods.values()]
    present = {method.id for method in methods if method.in_field or not method.community}
    built_in = [card for card in method_cards().values() if card.type not in UNRANKED_TYPES]
    return Page(
        "wanted/",
        "Wanted",
        "Methods that belong on this board, and that have no results on it yet.",
        "embedding/wanted.html",
        {
            "runnable": [card for card in built_in if card.id not in present],
            "bridged": [card for card in bridged_cards().values() if card.id not in present],
            "community_badges": COMMUNITY_BADGES.values(),
            "schema": SCHEMA_FILE,
        },
        tab="Wanted",
        files={SCHEMA_FILE: json.dumps(ContributionCard.model_json_schema(), indent=2)},
    )
