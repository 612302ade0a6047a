"""What separation says, in sentences. The terminal and the site print the same ones."""

import json
import shlex
from dataclasses import dataclass

from bench.ranking.repeats import FEWEST_REPEATS
from bench.ranking.words import listed
from bench.report.headline import reliability
from bench.report.wording import counted, number
from bench.results.schema import UserFile
from bench.tracks.crafted.protocol import ALL_GENES, RANDOM, SAMPLE_SHARE
from bench.tracks.crafted.separation import BY_GROUP, KINDS, OVERALL, Question, Separations

ON_YOURS = "bench run crafted --dataset my.h5ad --label cell_type --host TYPE"
_MOST_NAMED = 8


@dataclass(frozen=True)
class Advice:
    separations: Separations
    source: UserFile | None = None
    """The user's file, if the one base is from one."""

    @property
    def answers(self) -> list[str]:
        """For any group, for a common and a rare one if both were tested, and their limits."""
        groups = [each for each in BY_GROUP if each in self.separations.contests]
        answers = map(self.answer, [OVERALL, *groups] if len(groups) > 1 else groups)
        return list(filter(None, [*answers, self.limits()]))

    def answer(self, question: Question) -> str:
        contest = self.separations.contests[question]
        if not (best := contest.best):
            return f"For {question.name}, no selector has all the results."
        if len(contest.placed) == 1:
            verdict = f"{self.named(best)} is the only selector with all the results"
        elif not contest.has_verdicts:
            verdict = f"{self.named(best)} {'comes' if len(best) == 1 else 'come'} first"
        elif len(best) == len(contest.placed) > 2:
            verdict = f"all {len(best)} selectors are tied"
        else:
            verdict = f"{self.named(best)} {'is' if len(best) == 1 else 'are tied for'} best"
        means = contest.standings["mean"]
        reached = " to ".join(dict.fromkeys(map(number, [means[best].min(), means[best].max()])))
        return (
            f"For {question.name}, {verdict}: separation {reached}, against "
            f"{number(means[RANDOM])} for random genes. {self._against_random(question)}"
        ).strip()

    def limits(self, question: Question = OVERALL) -> str:
        """Where the question's first selector falls short, and whether selecting helps at all."""
        contests = self.separations.contests
        if not (first := contests[question].placed[:1]):
            return ""
        kinds = [k for k in KINDS if k in contests and question.group in ("", k.group)]
        regions: dict[tuple[str, str], list[str]] = {}
        for kind in kinds:
            if contests[kind].has_verdicts and first[0] not in contests[kind].best:
                regions.setdefault((kind.group, contests[kind].best[0]), []).append(kind.region)
        sentences = [
            f"For {Question(group, ' or '.join(own)).name}, {self.named([rival])} does "
            f"better than {self.named(first)}."
            for (group, rival), own in regions.items()
        ]
        means = contests[question].standings["mean"]
        if ALL_GENES in contests[question].complete and means[ALL_GENES] >= means[first[0]]:
            sentences.append(
                f"Keeping all genes gives {number(means[ALL_GENES])}, which no selector exceeds."
            )
        return " ".join(sentences)

    def named(self, methods: list[str]) -> str:
        # Some names hold a comma.
        names = (self.separations.names[each].replace(", by", " by") for each in methods)
        return listed(names, _MOST_NAMED)

    def reliability(self, question: Question = OVERALL) -> str:
        contest, repeats = self.separations.contests[question], self.separations.n_repeats
        if contest.n_bases > 1:
            halves = reliability(contest.agreement, "dataset")
        else:
            halves = reliability(contest.agreement, "repeat", "one run could not name a winner")
        if contest.has_verdicts:
            return halves
        few = f"With {counted(repeats, 'repeat')}, no lead can be called real"
        return f"{few}: that takes {FEWEST_REPEATS}. {halves}".strip()

    @property
    def evidence(self) -> str:
        separations = self.separations
        designs, bases = separations.values["design"].nunique(), separations.n_bases
        where = f"on each of {bases} datasets" if bases > 1 else "on this dataset"
        return (
            f"This rests on {counted(designs, 'planted signal')}, and "
            f"{counted(separations.n_repeats, 'repeat')} {where}, each with up to "
            f"{SAMPLE_SHARE:.0%} of the cells and a new crafting. It covers other signals of "
            "these kinds in these samples, and not other donors."
        )

    @property
    def selection(self) -> tuple[str, str] | None:
        """What to do, and the command that does it: the first selector, as it was tested."""
        separations = self.separations
        if not (placed := separations.contests[OVERALL].placed):
            return None
        method = placed[0]
        jobs = separations.jobs[separations.jobs["method"] == method]
        tested = json.loads(jobs["parameters"].iloc[0])
        sizes = separations.values["selected"][separations.values["method"] == method].dropna()
        if sizes.empty:  # Every job failed.
            return None
        genes = sizes.median()
        words = ["bench", "select", self.source.path if self.source else "my.h5ad"]
        words += ["--method", tested.get("named", method)]
        words += ["-n", str(tested["n_genes"])] if tested["n_genes"] else []
        words += [*(self.source.arguments() if self.source else []), "--out", "genes.csv"]
        amount = f"{genes:,.0f}" if genes == tested["n_genes"] else f"about {genes:,.0f}"
        return f"Select {amount} genes with {self.named([method])}:", shlex.join(words)

    def genes_needed(self, kind: Question, method: str) -> str:
        """The weakest signal that it finds, from the easiest base to the hardest."""
        needed = self.separations.genes_needed(kind, method)
        if needed.isna().all():
            return "not found"
        ends = " to ".join(dict.fromkeys(f"{n:.0f}" for n in (needed.min(), needed.max())))
        missed = needed.isna().sum()
        return f"{ends} genes" + f"; not found in {missed} of {len(needed)}" * bool(missed)

    @property
    def failures(self) -> list[str]:
        return [
            f"{self.named([row.Index])} failed on {counted(row.jobs, 'design')}, where its "
            f"separation counts as 0. {row.note}"
            for row in self.separations.failures.itertuples()
        ]

    def _against_random(self, question: Question) -> str:
        contest = self.separations.contests[question]
        if not contest.has_verdicts:
            return ""
        beat, placed = len(contest.beat_random), len(contest.placed)
        if not beat:
            return "No selector is clearly better than random genes."
        if placed == 1:
            return "That lead is real."
        return f"{beat} of the {placed} selectors {'beats' if beat == 1 else 'beat'} random genes."
