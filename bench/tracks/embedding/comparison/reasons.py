"""Says whom the best methods beat, and by what."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from bench.ranking.ranks import DECIMALS
from bench.ranking.repeats import Repeats
from bench.ranking.words import listed

_SMALL = 0.05
# By whether a metric is one of batch mixing: what a gain comes by, and what a loss is a cost in.
_GAINS = {True: "mixing batches", False: "keeping cell types apart"}
_COSTS = {True: "batch mixing", False: "biology"}


def who_beats_whom(
    best: Sequence[str],
    beaten: Sequence[str],
    repeats: Repeats,
    values: pd.DataFrame,
    name: Callable[[str], str],
) -> str:
    """Each of `beaten` loses to one of `best` at least. The first that is named gets a reason."""
    verdicts = repeats.leads["verdict"]
    winners = {rival: [own for own in best if verdicts[own, rival] == "better"] for rival in beaten}

    def beat(rival: str, also: str = "") -> str:
        who = listed(map(name, winners[rival]))
        if len(winners[rival]) == len(best):
            who = {1: "It", 2: "Both"}.get(len(best), "They" if also else "They all")
        return f"{who}{also} {'beats' if len(winners[rival]) == 1 else 'beat'}"

    first, *others = sorted(beaten, key=lambda rival: len(winners[rival]) < len(best))
    text = f"{beat(first)} {name(first)}{_reason(winners[first], first, repeats, values)}."
    if by_all := [rival for rival in others if len(winners[rival]) == len(best)]:
        text += f" {beat(by_all[0], ' also')} {listed(map(name, by_all))}."
    if by_some := [rival for rival in others if rival not in by_all]:
        alike = all(winners[rival] == winners[by_some[0]] for rival in by_some)
        who = beat(by_some[0]) if alike else "At least one of the best beats"
        text += f" {who} {listed(map(name, by_some))}."
    return text


def trade_off(
    best: Sequence[str], repeats: Repeats, values: pd.DataFrame, name: Callable[[str], str]
) -> str:
    """Why a tie stands, if one of `best` really scores higher than the one that ranks first."""
    first, *others = best
    for other in others:
        if repeats.leads.at[(other, first), "verdict"] == "better":
            return (
                f"{name(first)} ranks first, but {name(other)} has the higher "
                f"mean score{_reason([other], first, repeats, values)}."
            )
    return ""


def _reason(winners: Sequence[str], rival: str, repeats: Repeats, values: pd.DataFrame) -> str:
    """For batch mixing and for biology, the largest difference on the side that prevails.

    It is quoted from the whole data's scores, as the winners' mean. It counts only if the repeats
    find it clear, and in the same direction, for every winner.
    """
    signs = {"better": 1, "worse": -1}
    clear = pd.DataFrame(
        {own: repeats.differences(own, rival)["verdict"].map(signs) for own in winners}
    ).T
    gaps = (values.loc[list(winners)] - values.loc[rival])[clear.columns].round(DECIMALS)
    gaps = gaps.mean()[(np.sign(gaps) == clear).all() & (clear.nunique() == 1)]
    parts = gaps * repeats.weights[gaps.index]
    gains, costs = [], []
    for of_batch in _GAINS:
        own = [m for m in gaps.index if (repeats.families.of_metric[m] == "batch") == of_batch]
        side, counted = parts[own].sum(), gaps[own][parts[own] != 0]
        if side > 0:
            gains.append(f"{_GAINS[of_batch]} {_quoted(counted, counted.idxmax())}")
        elif side < 0:
            cost = "a small cost" if -counted.min() < _SMALL else "a cost"
            costs.append(f" at {cost} in {_COSTS[of_batch]} {_quoted(counted, counted.idxmin())}")
    return f", by {' and '.join(gains)}{''.join(costs)}" if gains else ""


def _quoted(gaps: pd.Series, metric: str) -> str:
    gap = gaps[metric]
    digits = f"{abs(gap):.2f}" if abs(gap) >= 0.01 else f"{abs(gap):.1g}"
    return f"({metric} {'+' if gap > 0 else '−'}{digits})"
