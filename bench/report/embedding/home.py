"""The front page: the leaders of the first collection, and how they stand against the baseline."""

from bench.embedders.catalog import BASELINE_OF_TYPE
from bench.report.embedding.collection import Collection
from bench.report.page import Page


def home_page(collections: list[Collection]) -> Page:
    return Page(
        "",
        "Cellboard",
        "A benchmark and leaderboard for single-cell RNA-seq methods.",
        "home.html",
        {"collections": collections, "baselines": BASELINE_OF_TYPE},
        tab="Home",
    )
