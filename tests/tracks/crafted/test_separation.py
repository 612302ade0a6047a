"""From stored separations to verdicts, advice and pages."""

import json
import re
import shlex
from html import unescape

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from bench.datasets.designs import DESIGNS, RECIPES, SIZES
from bench.results.load import TrackResults, load_results
from bench.results.schema import TABLES, UserFile
from bench.tracks.crafted.advice import Advice
from bench.tracks.crafted.board import crafted_boards, design_ranks, published_separations
from bench.tracks.crafted.pages.pages import site
from bench.tracks.crafted.plans import published_plans
from bench.tracks.crafted.separation import OVERALL, Question, Separations
from bench.tracks.crafted.terminal import show_boards

SOME = ["sparse-poisson-50", "sparse-poisson-300", "medium-add-50", "sparse-poisson-300-rare"]
LEVELS = {"scry": 0.7, "hippo": 0.7, "mean": 0.2, "all": 0.9, "random": 0.2}
BASES = list(published_plans())


def rows(levels=LEVELS, dataset="mine", designs=SOME, repeats=5, noise=0.02, seed=0):
    """Jobs and repeats. A level is a separation, a function of the design, or a status."""
    random, jobs, values = np.random.default_rng(seed), [], []
    plan = published_plans().get(dataset)
    base = plan.base.model_dump() if plan else {"host": "A", "labels": ["A", "B"], "batch": None}
    for design in designs:
        for method, level in levels.items():
            level = level(DESIGNS[design]) if callable(level) else level
            job = {"job": dataset + design + method, "dataset": dataset, "design": design}
            job |= {"method": method, "method_name": method.title(), "route": "separation"}
            job["method_type"] = "control" if method in ("all", "random") else "model"
            job["parameters"] = json.dumps({"base": base, "repeats": repeats, "n_genes": 2000})
            job |= {"status": level if isinstance(level, str) else "ok", "note": "Why."}
            jobs.append(job)
            values += [
                job | {"repeat": repeat, "share": 0.8, "metric": metric, "value": value}
                for repeat in range(0 if isinstance(level, str) else repeats)
                for metric, value in [
                    ("separation", random.normal(level, noise)),
                    ("selected", 2e3),
                ]
            ]
    return jobs, values


def tables(*parts):
    given = {"jobs": [], "repeats": []}
    for jobs, values in parts:
        given = {"jobs": given["jobs"] + jobs, "repeats": given["repeats"] + values}
    return {
        name: pa.Table.from_pylist(given.get(name, []), schema).to_pandas()
        for name, schema in TABLES.items()
    }


def separations(*parts):
    return Separations.of(tables(*parts))


def test_equals_tie_and_a_control_is_never_the_answer():
    found = separations(rows())
    contest = found.contests[OVERALL]
    assert set(contest.best) == set(contest.beat_random) == {"scry", "hippo"}
    assert contest.standings["tier"].dropna().sort_index().tolist() == [1, 2, 1]
    assert list(found.standings.index[:1]) == ["all"]
    assert re.fullmatch(
        r"For a rare group, (Scry and Hippo|Hippo and Scry) are tied for best: separation "
        r"0\.\d\d( to 0\.\d\d)?, against 0\.\d\d for random genes\. 2 of the 3 selectors beat "
        r"random genes\.",
        Advice(found).answer(Question("rare")),
    )
    assert Advice(found).answers[-1].startswith("Keeping all genes gives 0.9")


def test_the_advice_says_where_its_selector_falls_short():
    levels = {"scry": lambda design: 0.9 * (design.group == "common"), "osca": 0.3, "random": 0}
    assert Advice(separations(rows(levels))).limits() == (
        "For a rare group marked by sparse genes, Osca does better than Scry."
    )


def test_noise_seldom_has_a_winner():
    levels = dict.fromkeys(["a", "b", "c", "d", "random"], 0.4)
    contests = [
        separations(rows(levels, designs=SOME[:1], noise=0.1, seed=seed)).contests[OVERALL]
        for seed in range(20)
    ]
    assert sum(len(each.best) < 4 or bool(each.beat_random) for each in contests) <= 1


@pytest.mark.parametrize("repeats", [1, 2, 4])
def test_few_repeats_call_no_lead(repeats):
    advice = Advice(separations(rows({"scry": 0.9, "mean": 0.1, "random": 0}, repeats=repeats)))
    assert "Scry comes first" in advice.answers[0] and "beat" not in advice.answers[0]
    assert "no lead can be called real" in advice.reliability()


def test_each_kind_of_signal_weighs_the_same_however_many_designs_it_has():
    levels = {"scry": lambda design: float(design.id == "medium-add-50"), "random": 0}
    found = separations(rows(levels, noise=0))
    assert found.contests[OVERALL].standings.at["scry", "mean"] == pytest.approx(1 / 3)
    assert found.contests[Question("common")].standings.at["scry", "mean"] == 0.5


def test_the_weakest_signal_that_is_found():
    levels = {"scry": lambda design: design.size / 100, "random": lambda design: design.size / 500}
    advice = Advice(separations(rows(levels, noise=0)))
    needed = [advice.genes_needed(Question("common", "sparse"), each) for each in levels]
    assert needed == ["50 genes", "300 genes"]
    assert advice.genes_needed(Question("common", "medium"), "random") == "not found"


def test_a_failure_counts_as_nothing_found_and_a_gap_costs_the_position():
    levels = {
        "broken": lambda design: "failed" if design.group == "rare" else 0.9,
        "gappy": lambda design: "undefined" if design.group == "rare" else 1,
    }
    found = separations(rows(levels | {"scry": 0.7, "random": 0}, noise=0))
    assert found.contests[OVERALL].placed == ["scry", "broken"]
    assert found.contests[Question("common")].placed == ["gappy", "broken", "scry"]
    assert Advice(found).failures[0].startswith("Broken failed on 1 design")


def test_an_unfinished_design_and_extra_repeats_are_left_out():
    longer = rows({"osca": 0.5}, repeats=8)
    found = separations(rows(), longer, rows({"scry": 0}, designs=["dense-add-50"]))
    assert (found.n_repeats, set(found.values["design"])) == (5, set(SOME))
    assert len(found.contests[OVERALL].placed) == 4


def test_the_command_keeps_a_users_words_whole():
    source = UserFile("/a b/it's.h5ad", {"--label": ["cell type"], "--layer": ["raw"]})
    sentence, command = Advice(separations(rows({"scry": 1, "random": 0})), source).selection
    assert sentence == "Select 2,000 genes with Scry:"
    assert shlex.split(command) == [
        *("bench", "select", "/a b/it's.h5ad", "--method", "scry", "-n", "2000"),
        *("--label", "cell type", "--layer", "raw", "--out", "genes.csv"),
    ]


def test_published_bases_are_pooled_and_say_when_they_differ():
    def pooled(*orders):
        parts = [
            rows(dict(zip(order, [0.8, 0.5, 0.3], strict=True)) | {"random": 0.1}, base, repeats=3)
            for base, order in zip(BASES, orders, strict=True)
        ]
        lone = rows({"lone": 1}, BASES[0], repeats=3)
        return Advice(published_separations(crafted_boards(tables(*parts, lone, rows()))))

    same, differing = pooled("abc", "abc", "abc"), pooled("abc", "bca", "cab")
    assert same.separations.contests[OVERALL].placed == list("abc")
    assert "A is best" in same.answers[0] and "3 of the 3 selectors beat" in same.answers[0]
    assert "agree on the order (correlation 1.00)" in same.reliability()
    assert "all 3 selectors are tied" in differing.answers[0]
    assert "depends on the dataset" in differing.reliability()


@pytest.mark.parametrize(
    "parts",
    [
        [rows()],
        [rows({"random": 0.1}, repeats=1)],
        [rows({"scry": "failed", "random": 0.1})],
        [rows({"scry": "undefined", "random": "undefined"})],
        [rows({"scry": 0.5, "random": 0.1}, designs=SOME[:1])],
        [rows(dataset=BASES[0], repeats=3)],
        [*(rows(dataset=base, repeats=3) for base in BASES), rows({"x": 1}, BASES[0]), rows()],
    ],
)
def test_any_results_print_and_render(parts, tmp_path, capsys):
    results = TrackResults(tmp_path, "crafted", tables(*parts))
    assert {"position", "mean_rank", "k_rank"} <= set(pd.concat(show_boards(results)))
    built = site(results)
    texts = [page.html() for page in built.pages] + [
        built.macros.answers(),
        capsys.readouterr().out,
    ]
    assert not re.search(r"\bnan\b|<NA>|None", unescape("".join(texts)))


@pytest.fixture(scope="module")
def published(pytestconfig):
    return crafted_boards(load_results(pytestconfig.rootpath / "results", "crafted").tables)


@pytest.mark.parametrize("metric", ["k_error", "Z"])
def test_no_first_place_in_the_papers_view_rests_on_one_metric(published, metric):
    for board in (each for each in published if each.designs):
        first = board.ranking(board.designs).placed[0]
        without = type(board)(*(getattr(board, name) for name in board.__dataclass_fields__))
        vars(without)["ranks"] = design_ranks(board.values.assign(**{metric: np.nan}))
        assert first in without.ranking(board.designs).best


def test_no_first_place_by_separation_rests_silently_on_one_recipe_or_size(published):
    """Separation is the board's one metric, so its parts are left out in turn.

    Without the only recipe for sparse genes the question is another, and so may the answer be. The
    advice must then say where its first selector falls short.
    """
    if not (whole := published_separations(published)):
        pytest.skip("No separations are published.")
    first = whole.contests[OVERALL].placed[0]
    for part in (*RECIPES, *SIZES):
        kept = [name for name, each in DESIGNS.items() if part not in (each.recipe, each.size)]
        rest = Separations(whole.jobs[whole.jobs["design"].isin(kept)], whole.repeats)
        if (contest := rest.contests[OVERALL]).has_verdicts and first not in contest.best:
            assert part == RECIPES[0], part
            assert "does better than" in Advice(whole).limits()
