"""Separations as tables and curves, for one base or for the published ones together."""

from typing import NamedTuple

import numpy as np

from bench.datasets.designs import DESIGNS, SIZES
from bench.report.heatmap import DEEPEST, Heading, Heatmap, Square
from bench.report.page import selector_url
from bench.report.plot import INK, Plot, Scale, Series
from bench.report.wording import DASH, number, standing
from bench.tracks.crafted.advice import Advice
from bench.tracks.crafted.protocol import RANDOM
from bench.tracks.crafted.separation import KINDS, OVERALL, Question, Separations

_AGAINST_RANDOM = {"better": "beats random genes", "worse": "is behind random genes"}


class KindAnswer(NamedTuple):
    """The answer for one group and region, as a table's row."""

    question: Question
    best: str
    weakest: str
    weakest_for_random: str
    beat_random: str
    agreement: float | None


def kinds(advice: Advice) -> list[KindAnswer]:
    return [
        KindAnswer(
            kind,
            advice.named(contest.best),
            advice.genes_needed(kind, contest.best[0]),
            advice.genes_needed(kind, RANDOM),
            f"{len(contest.beat_random)} of {len(contest.placed)}"
            if contest.has_verdicts
            else DASH,
            contest.agreement,
        )
        for kind, contest in advice.separations.contests.items()
        if kind in KINDS and contest.best
    ]


def separation_table(separations: Separations) -> Heatmap:
    """Shaded on one scale, so that the columns compare."""
    contests, overall = separations.contests, separations.contests[OVERALL]
    questions = [OVERALL, *(kind for kind in KINDS if kind in contests)]

    def square(question: Question, method: str) -> Square:
        contest = contests[question]
        if method not in contest.standings.index:
            return Square(DASH, "undefined", "Not run on all of these designs.")
        own = contest.standings.loc[method]
        if method not in contest.complete:
            return Square(number(own["mean"]), "fewer", "On only some of the datasets.")
        verdict, is_best = own["against_random"], contest.has_verdicts and method in contest.best
        said = [*["is tied for best"] * is_best, _AGAINST_RANDOM.get(verdict)]
        tip = " and ".join(filter(None, said))
        return Square(
            number(own["mean"]) + {"better": " ▲", "worse": " ▽"}.get(verdict, ""),
            f"s{np.clip(own['mean'], 0, 1) * DEEPEST:.0f}" + " best" * is_best,
            tip and f"It {tip}.",
        )

    def detail(method: str) -> str:
        if method in overall.controls:
            return "control"
        if method not in overall.placed:
            return "no position: lacks some results"
        own = overall.standings.loc[method]
        tier = standing(own["tier"], None) if overall.has_verdicts else ""
        return ", ".join(filter(None, [f"no. {own['position']}", tier]))

    methods = list(separations.standings.index)
    return Heatmap(
        "Selector",
        [Heading(separations.names[each], selector_url(each), detail(each)) for each in methods],
        [
            Heading(f"{each.group.capitalize()} group", detail=f"{each.region} genes")
            if each.region
            else Heading("All signals")
            for each in questions
        ],
        [[square(question, method) for question in questions] for method in methods],
    )


def curves(separations: Separations) -> dict[str, dict[str, Plot]]:
    """One base's separation against the number of crafted genes, by group and recipe.

    Each selector that comes first for some question has a colour.
    """
    contests = separations.contests
    firsts = (contests[each].placed[:1] for each in (OVERALL, *KINDS) if each in contests)
    leaders = dict.fromkeys(method for first in firsts for method in first)
    colours = {method: colour for colour, method in enumerate(leaders)} | {RANDOM: INK}
    others = [each for each in separations.standings.index if each not in colours]
    means = separations.values.groupby(["design", "method"])["separation"].mean().unstack()

    series: dict[tuple[str, str], list[str]] = {}
    for design in (DESIGNS[name] for name in DESIGNS if name in means.index):
        series.setdefault((design.group, design.recipe.name), []).append(design.id)
    axes = Scale("Crafted genes", SIZES, log=True), Scale("Separation", [0, 0.25, 0.5, 0.75, 1])
    plots: dict[str, dict[str, Plot]] = {}
    for (group, recipe), designs in series.items():
        sizes, own = np.array([DESIGNS[each].size for each in designs]), means.loc[designs].clip(0)
        lines = [
            Series(separations.names[method], colours.get(method), sizes, own[method].to_numpy())
            for method in (*others, *colours)
        ]
        plots.setdefault(group, {})[recipe] = Plot(*axes, lines, joined=True)
    return plots
