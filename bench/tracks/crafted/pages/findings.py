"""What Liu et al. 2025 found in their data, and whether each finding holds in a board of ours."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd

from bench.datasets.designs import DESIGNS
from bench.ranking.means import settled
from bench.report.wording import Evidence, counted, number
from bench.selectors.catalog import selector_cards
from bench.tracks.crafted.board import CraftedBoard
from bench.tracks.crafted.protocol import PAPERS_SELECTORS, UNCRAFTED, WHOLE

Test = Callable[[CraftedBoard], Evidence | None]
"""It gives None where the board lacks the experiments."""
Measure = Callable[[CraftedBoard], pd.Series]
"""A number for each selector."""


def compare(boards: list[CraftedBoard]) -> list[tuple[str, list[Evidence | None]]]:
    """Each finding and each board's evidence. The paper's eight are ranked among themselves."""
    theirs = list(map(_papers_part, boards))
    return [(_named(claim), list(map(test, theirs))) for claim, test in FINDINGS]


def _papers_part(board: CraftedBoard) -> CraftedBoard:
    """Where the test is invalid, the crafted designs are no evidence for or against anything."""
    jobs = board.jobs[board.jobs["method"].isin(PAPERS_SELECTORS) & board.jobs["route"].isna()]
    return replace(board, jobs=jobs[~jobs["design"].isin(DESIGNS)] if board.invalid else jobs)


def _named(text: str) -> str:
    return text.format_map({card.id: card.name for card in selector_cards().values()})


def _of_all(values: pd.Series) -> bool:
    return bool(values.reindex(PAPERS_SELECTORS).notna().all())


def _mean_rank(column: str) -> Measure:
    return lambda board: board.standings.dropna(subset="position").set_index("method")[column]


def _value(design: str, metric: str) -> Measure:
    return lambda board: board.values[board.values["design"] == design].set_index("method")[metric]


def _recovery(region: str, board: CraftedBoard) -> pd.Series:
    designs = [design for design in board.designs if DESIGNS[design].region == region]
    table = board.values.pivot(index="method", columns="design", values="recovery")
    return table[designs].mean(axis=1, skipna=False)


def _places(
    measure: Measure, expected: dict[str, tuple[int, int]], *, highest_first: bool = False
) -> Test:
    """Tests that selectors take places in given ranges. One in a tie takes any of its places."""

    def test(board: CraftedBoard) -> Evidence | None:
        if not _of_all(values := measure(board)):
            return None
        values = settled(values).sort_values(ascending=not highest_first, kind="stable")
        best, worst = (values.rank(method=m, ascending=not highest_first) for m in ("min", "max"))
        shown = [each for each in values.index if best[each] == 1 or each in expected]
        places = (
            f"{'=' * int(best[each] < worst[each])}{best[each]:.0f}. {{{each}}} "
            f"({number(values[each], 1 if values.max() > 10 else 2)})"
            for each in shown
        )
        checks = [best[each] <= to and worst[each] >= at for each, (at, to) in expected.items()]
        return Evidence(checks, _named("; ".join(places)))

    return test


def _z_grows(board: CraftedBoard) -> Evidence | None:
    rows = board.values[board.values["design"].isin(DESIGNS)].dropna(subset="Z")
    designs = [DESIGNS[design] for design in rows["design"]]
    rows = rows.assign(recipe=[d.recipe.name for d in designs], size=[d.size for d in designs])
    series = rows.sort_values("size").groupby(["method", "recipe"])["Z"]
    grows = (series.last() > series.first())[series.size() > 1]
    if grows.empty:
        return None
    text = f"Z is higher at the largest set than at the smallest in {grows.sum()} of {len(grows)} "
    return Evidence([grows.mean() > 0.5, grows.mean() >= 0.75], text + "series.")


def _beat_vst(board: CraftedBoard) -> Evidence | None:
    if not _of_all(ranks := _mean_rank("mean_rank")(board)):
        return None
    rivals = ["gof-wdist-mean", "gof-wdist-med", "gof-pp"]
    listed = ", ".join(f"{{{each}}} {number(ranks[each])}" for each in rivals)
    text = f"Mean ranks: {listed}; {{seurat-vst}} {number(ranks['seurat-vst'])}."
    return Evidence([ranks[each] < ranks["seurat-vst"] for each in rivals], _named(text))


def _cluster_counts(
    design: str, holds: Callable[[float, float], bool], board: CraftedBoard
) -> Evidence | None:
    low, high, true = (_value(design, metric)(board) for metric in ("k_low", "k_high", "k_true"))
    if not _of_all(low):
        return None
    tally = low.value_counts().sort_index()
    counts = ", ".join(f"{k:.0f} ({counted(n, 'selector')})" for k, n in tally.items())
    text = (
        f"With {true.max():.0f} cell types, low-resolution k is {counts}. "
        f"High-resolution k is {high.min():.0f} to {high.max():.0f}."
    )
    return Evidence(list(map(holds, low, true)), text)


_TOP_TWO, _NEXT_TWO = (1, 2), (3, 4)
_highest = partial(_places, highest_first=True)

# Each claim, with selectors' ids in braces, and its test.
FINDINGS: tuple[tuple[str, Test], ...] = (
    (
        "The crafted cells generally separate further as the set of genes grows. We ask for that "
        "in three of four series, a series being one selector and increment.",
        _z_grows,
    ),
    (
        "Overall, {gof-wdist-mean} is best, {gof-wdist-med} is also at the top (we ask for the "
        "first three), and {scry} is worst.",
        _places(
            _mean_rank("mean_rank"),
            {"gof-wdist-mean": (1, 1), "gof-wdist-med": (1, 3), "scry": (8, 8)},
        ),
    ),
    ("{gof-wdist-mean}, {gof-wdist-med} and {gof-pp} beat {seurat-vst}.", _beat_vst),
    (
        "Sparse region: {gof-wdist-mean} is first and {seurat-vst} second.",
        _places(_mean_rank("sparse"), {"gof-wdist-mean": (1, 1), "seurat-vst": (2, 2)}),
    ),
    (
        "Medium region: {gof-pp} is first, then {gof-wdist-mean} and {gof-wdist-med}.",
        _places(
            _mean_rank("medium"),
            {"gof-pp": (1, 1), "gof-wdist-mean": (2, 3), "gof-wdist-med": (2, 3)},
        ),
    ),
    (
        "Dense region: {gof-qq} is first and {scry} second.",
        _places(_mean_rank("dense"), {"gof-qq": (1, 1), "scry": (2, 2)}),
    ),
    (
        "Recovery of sparse genes is highest for {gof-wdist-mean}.",
        _highest(partial(_recovery, "sparse"), {"gof-wdist-mean": (1, 1)}),
    ),
    (
        "Recovery of medium genes is highest for {gof-wdist-med} and {seurat-vst}.",
        _highest(partial(_recovery, "medium"), {"gof-wdist-med": _TOP_TWO, "seurat-vst": _TOP_TWO}),
    ),
    (
        "Recovery of dense genes is highest for {scry} and {gof-qq}.",
        _highest(partial(_recovery, "dense"), {"scry": _TOP_TWO, "gof-qq": _TOP_TWO}),
    ),
    (
        "{gof-wdist-mean} tends to select sparse genes, and {gof-qq} and {scry} dense ones. We "
        "ask for the sparser or denser half of the eight, by their genes' mean fraction of zeros.",
        _highest(
            lambda board: board.zero_fractions,
            {"gof-wdist-mean": (1, 4), "gof-qq": (5, 8), "scry": (5, 8)},
        ),
    ),
    (
        "Before crafting, all eight give the base's true number of types as the low-resolution k. "
        "High-resolution k is 6 to 11, which we don't test.",
        partial(_cluster_counts, UNCRAFTED, lambda found, true: found == true),
    ),
    (
        "Among eight sorted blood populations, low-resolution k is 4 or 5, never 8. We ask for "
        "fewer clusters than cell types, in the whole dataset.",
        partial(_cluster_counts, WHOLE, lambda found, true: found < true),
    ),
    (
        "B against regulatory T cells: {seurat-disp} and {hippo} have the highest Z, then "
        "{gof-wdist-mean} and {seurat-vst}.",
        _highest(
            _value("CD19+ B vs CD4+/CD25 T Reg", "Z"),
            dict.fromkeys(["seurat-disp", "hippo"], _TOP_TWO)
            | dict.fromkeys(["gof-wdist-mean", "seurat-vst"], _NEXT_TWO),
        ),
    ),
    (
        "Memory against regulatory T cells: {seurat-disp} and {hippo} have the highest Z, then "
        "{scry} and {gof-qq}.",
        _highest(
            _value("CD4+/CD25 T Reg vs CD4+/CD45RO+ Memory", "Z"),
            dict.fromkeys(["seurat-disp", "hippo"], _TOP_TWO)
            | dict.fromkeys(["scry", "gof-qq"], _NEXT_TWO),
        ),
    ),
)
