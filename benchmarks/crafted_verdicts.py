"""Do the crafted track's leads hold on other cells?

Each published base is cut in two, and each half is run as a user's file would be. A lead that one
half calls real is then looked up in the other. It takes about a CPU minute.
"""

import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from bench.ranking.families import Families
from bench.ranking.repeats import Repeats
from bench.ranking.subsamples import Subsamples
from bench.results.store import Store
from bench.runner.inputs import Input, resolve
from bench.selectors.catalog import selector_card
from bench.tracks.crafted.contest import SHARED
from bench.tracks.crafted.plans import Base, published_plans
from bench.tracks.crafted.protocol import REPEATS, SAMPLE_SHARE
from bench.tracks.crafted.repeats import RepeatedDesign

SELECTORS = ["seurat-vst", "seurat-disp", "scry", "gof-qq", "scanpy-seurat", "osca", "random"]
DESIGNS = [
    f"{recipe}-{size}"
    for recipe, sizes in {
        "sparse-poisson": ["50", "100", "100-rare", "300-rare"],
        "medium-add": ["25", "50", "25-rare", "50-rare"],
    }.items()
    for size in sizes
]


def halves(data: Input) -> list[Input]:
    cells = data.load()
    first = cells.obs_names.isin(cells.obs_names[Subsamples(cells.obs[["label", "batch"]]).draw(0)])
    parts = cells[first].copy(), cells[~first].copy()
    return [replace(data, id=str(at), read=lambda p=part: p) for at, part in enumerate(parts)]


def separations(data: Input, base: Base) -> pd.DataFrame:
    """By repeat and selector: the mean for a common group, a rare one, and both."""
    rows = pd.concat(
        RepeatedDesign(design, base, REPEATS)
        .compute(data, selector_card(method), 1)
        .tables["repeats"]
        .query("metric == 'separation'")
        .assign(method=method, group="rare" if design.endswith("rare") else "common")
        for design, method in product(DESIGNS, SELECTORS)
    )
    means = rows.pivot_table("value", ["repeat", "method"], "group")
    return means.assign(both=means.mean(axis=1))


def main(datasets: list[str]) -> None:
    tallies = []
    for data in resolve(datasets, store=Store(Path("results"), "crafted")):
        found = [separations(half, published_plans()[data.id].base) for half in halves(data)]
        rules = {"in use": SHARED, "as if only the cells varied": SAMPLE_SHARE}
        for (own, other), question, rule in product([found, found[::-1]], found[0], rules):
            leads = Repeats(own, Families({question: "all"}, {"all": 1}), rules[rule]).leads
            called = leads.index[leads["verdict"] == "better"]
            means = other[question].groupby("method").mean()
            held = sum(means[entry] > means[rival] for entry, rival in called)
            tallies.append((rule, data.id, len(leads) // 2, len(called), held))
    table = pd.DataFrame(tallies, columns=["rule", "base", "pairs", "called", "held"])
    print(table.groupby(["rule", "base"]).sum())


if __name__ == "__main__":
    main(sys.argv[1:] or list(published_plans()))
