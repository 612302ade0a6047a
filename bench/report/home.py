"""The home page, which leads to every track."""

from bench.embedders.catalog import BASELINE_OF_TYPE
from bench.report.page import Page
from bench.tracks.atlas.pages.advice import answer
from bench.tracks.atlas.pages.section import Section
from bench.tracks.crafted.pages.dataset import URL, Dataset
from bench.tracks.embedding.pages.collection import Collection


def home_page(embedding: list[Collection], atlas: list[Section], crafted: list[Dataset]) -> Page:
    return Page(
        "",
        "Cellboard",
        "A benchmark and leaderboard for single-cell RNA-seq methods.",
        "home.html",
        {
            "collections": embedding,
            "baselines": BASELINE_OF_TYPE,
            "atlas": atlas,
            "answer": answer,
            "crafted": URL if crafted else "",
        },
        tab="Home",
    )
